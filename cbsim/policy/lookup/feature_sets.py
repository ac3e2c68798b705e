"""The inputs and sizes of the card networks, for each kind of game.

A game's kernel lists the sets that it may use in `card_features`. A weights file asks for one by name, so a
released set's inputs never change. Every input costs time in every playout, so the sets are kept small. The
names here end in 2. Those that end in 1 are the dense sets in `dense/chooser.py`, for weights of format 1.
"""

from dataclasses import replace

from cbsim.policy.lookup import seat_inputs as seat
from cbsim.policy.lookup import suit_inputs as suit
from cbsim.policy.lookup.chooser import Inputs, LookupCardFeatures

_TRUMPS = seat.trumps, seat.unseen_trumps, seat.top_trumps, seat.trump_voids
_SIDE_SUITS = seat.side_masters, seat.ruffing_chances, seat.shape
_SHORTFALLS = seat.own_shortfall, seat.left_shortfall, seat.across_shortfall, seat.right_shortfall
_THREATS = suit.over_candidates_1_and_2, suit.over_candidate_3_and_best, suit.contest
_HOLDING = suit.top_four, suit.length_and_rounds
_LED = seat.later_voids, seat.unseen_of_led

# Call Break: each seat needs tricks of its own, and the duty to beat tells much about the other hands.
SOLO_2 = LookupCardFeatures(
    "solo-2",
    lead=Inputs(
        (
            *(seat.tricks_left, *_TRUMPS, seat.trump_beaters, *_SIDE_SUITS),
            *(seat.own_bid, seat.left_bid, seat.across_bid, seat.right_bid, seat.spare_tricks),
        ),
        (
            *(*_HOLDING, suit.next_four, suit.length, suit.unseen, suit.length_and_over_top),
            *(suit.over_lowest, suit.over_candidate_2, suit.beaters, suit.ruffers, suit.led_by),
            suit.left_cards,
        ),
    ),
    follow=Inputs(
        (*_LED, seat.top_trumps, seat.winner_bid),
        (suit.top_four, suit.over_lowest, suit.beaters, suit.over_candidates_1_and_2, suit.contest),
    ),
    discard=Inputs(
        (
            seat.tricks_left,
            seat.own_bid,
            seat.side_masters,
            seat.unseen_trumps,
            seat.trump_voids,
            seat.winner,
        ),
        (suit.top_four, suit.length, suit.unseen, suit.over_lowest, suit.voids),
    ),
    usual_widths=(24, 24, 16, 8, 48, 16),
)

# Call Break with an overtrick limit, where too many tricks miss the bid. One set serves several such rules.
LIMIT_2 = LookupCardFeatures(
    "limit-2",
    lead=Inputs(
        (
            *(seat.tricks_left, seat.trumps, seat.unseen_trumps, seat.top_trumps, seat.exits_and_masters),
            *(seat.limit_and_duty, seat.own_room, seat.left_room, seat.across_room, seat.right_room),
            *(seat.spare_tricks, seat.height),
        ),
        (
            *(*_HOLDING, suit.next_four, suit.unseen, suit.under_highest, suit.under_lowest),
            *(suit.over_candidate_2, suit.beaters, suit.ruffers),
        ),
    ),
    follow=Inputs(
        (*_LED, seat.winner_safety, seat.winner_bid),
        (*_HOLDING, suit.under_lowest, suit.under_highest, *_THREATS),
    ),
    discard=Inputs(
        (
            seat.tricks_left,
            seat.limit_and_duty,
            seat.own_room,
            seat.trumps,
            seat.top_trumps,
            seat.exits_and_masters,
        ),
        (*_HOLDING, suit.under_lowest, suit.under_highest),
    ),
    usual_widths=(24, 32, 32, 32, 40, 16),
    ducking=True,
)

# Whist: each side takes all the tricks that it can.
PARTNERS_2 = LookupCardFeatures(
    "partners-2",
    lead=Inputs(
        (seat.tricks_left, *_TRUMPS, *_SIDE_SUITS, seat.own_side_tricks_needed),
        (
            *(*_HOLDING, suit.next_four, suit.length, suit.unseen, suit.length_and_over_top),
            *(suit.over_lowest, suit.voids, suit.ruffers, suit.led_by),
        ),
    ),
    follow=Inputs(
        (*_LED, seat.top_trumps, seat.trump_voids),
        (*_HOLDING, suit.next_four, suit.over_candidate_3, suit.led_by, *_THREATS),
    ),
    discard=Inputs(
        (seat.tricks_left, seat.trump_balance, seat.winner_safety),
        (suit.top_four, suit.length, suit.unseen, suit.over_lowest, suit.led_by),
    ),
    usual_widths=(24, 40, 32, 16, 48, 16),
)

# Euchre: one side has made trump in a short deal, perhaps alone.
MAKERS_2 = LookupCardFeatures(
    "makers-2",
    lead=Inputs(
        (seat.tricks_by_side, seat.declarer, *_TRUMPS, seat.trump_beaters, seat.side_masters, seat.shape),
        (suit.top_four, suit.length_and_over_top, suit.unseen, suit.over_lowest, suit.voids, suit.ruffers),
    ),
    follow=Inputs((*_LED, seat.winner_safety, seat.trump_voids, seat.shape), (*_HOLDING, *_THREATS)),
    discard=Inputs(
        (seat.tricks_by_side, seat.declarer, seat.top_trumps, seat.trump_balance, seat.side_masters),
        (suit.length_and_over_top, suit.unseen, suit.over_lowest, suit.voids),
    ),
    usual_widths=(32, 32, 32, 24, 40, 16),
)

# Spades: partners add their bids, overtricks are bags, and a seat may bid nil.
BAGS_AND_NILS_2 = LookupCardFeatures(
    "bags-2",
    lead=Inputs(
        (
            *(seat.tricks_left, *_TRUMPS, seat.side_masters, seat.exits_and_masters, *_SHORTFALLS),
            *(seat.own_side_tricks_needed, seat.own_side_slack, seat.left_side_slack),
            *(seat.own_side_bags, seat.left_side_bags),
        ),
        (
            *(*_HOLDING, suit.bottom_four, suit.length, suit.unseen, suit.length_and_over_top),
            *(suit.over_candidate_2, suit.voids, suit.ruffers, suit.led_by),
        ),
    ),
    follow=Inputs(
        (*_LED, seat.own_side_slack, seat.own_side_bags, seat.own_shortfall, seat.across_shortfall),
        (*_HOLDING, suit.bottom_four, *_THREATS),
    ),
    discard=Inputs(
        (
            *(seat.tricks_left, seat.trump_balance, seat.live_nils, seat.winner_safety),
            *(seat.own_side_tricks_needed, seat.left_side_slack),
        ),
        (*_HOLDING, suit.bottom_four, suit.under_highest),
    ),
    usual_widths=(24, 32, 32, 24, 32, 16),
    ducking=True,
)

# Oh Hell: each seat wants exactly the tricks that it bid, in deals of any size.
EXACT_2 = LookupCardFeatures(
    "exact-2",
    lead=Inputs(
        (
            *(seat.tricks_left, seat.hand_size, *_TRUMPS, seat.side_masters, seat.exits_and_masters),
            *(*_SHORTFALLS, seat.spare_tricks, seat.height),
        ),
        (
            *(*_HOLDING, suit.next_four, suit.bottom_four, suit.unseen, suit.under_highest),
            *(suit.under_lowest, suit.over_candidate_2, suit.voids, suit.ruffers),
        ),
    ),
    follow=Inputs(
        (*_LED, seat.winner_safety, seat.winner_bid, seat.left_shortfall),
        (*_HOLDING, suit.under_lowest, suit.under_highest, *_THREATS),
    ),
    discard=Inputs(
        (
            *(seat.tricks_left, seat.own_shortfall, seat.spare_tricks),
            *(seat.trump_balance, seat.top_trumps, seat.exits_and_masters),
        ),
        (*_HOLDING, suit.under_lowest, suit.under_highest),
    ),
    usual_widths=(32, 40, 40, 32, 40, 16),
    ducking=True,
)

# Hearts: points are penalties, unless one seat takes them all, and cards are passed first.
PENALTIES_2 = LookupCardFeatures(
    "penalties-2",
    lead=Inputs(
        (
            *(seat.tricks_left, *_TRUMPS, seat.exits_and_masters, seat.danger, seat.losers, seat.shape),
            *(seat.point_takers, seat.own_points, seat.big_counter_holder, seat.pass_distance),
        ),
        (
            *(*_HOLDING, suit.bottom_four, suit.length, suit.unseen, suit.under_lowest, suit.under_highest),
            *(suit.over_candidate_2, suit.voids, suit.big_counter, suit.risky_candidates, suit.cards_given),
        ),
    ),
    follow=Inputs(
        (*_LED, seat.winner, seat.exits_and_masters, seat.danger, seat.top_trumps),
        (*_HOLDING, suit.bottom_four, suit.under_highest, *_THREATS, suit.big_counter, suit.risky_candidates),
    ),
    discard=Inputs(
        (seat.tricks_left, seat.point_takers, seat.trick_points, seat.big_counter_holder, seat.losers),
        (*_HOLDING, suit.bottom_four, suit.under_highest, suit.big_counter, suit.risky_candidates),
    ),
    usual_widths=(24, 32, 32, 32, 40, 16),
    ducking=True,
    recalls_pass=True,
)

# Hearts with the jack of diamonds, which is worth taking.
_BONUS = suit.bonus_card, suit.bonus_candidates, suit.over_bonus_card
BONUS_2 = replace(
    PENALTIES_2,
    name="bonus-2",
    lead=Inputs((*PENALTIES_2.lead.seat, seat.bonus_card_place), (*PENALTIES_2.lead.suit, *_BONUS)),
    follow=Inputs(PENALTIES_2.follow.seat, (*PENALTIES_2.follow.suit, *_BONUS)),
    discard=Inputs(
        (*PENALTIES_2.discard.seat, seat.bonus_card_place), (*PENALTIES_2.discard.suit, *_BONUS[:2])
    ),
    has_bonus_card=True,
)

# Pinochle: the declaring side needs enough card points to make its contract.
COUNTERS_2 = LookupCardFeatures(
    "counters-2",
    lead=Inputs(
        (
            *(seat.tricks_left, *_TRUMPS, seat.trump_beaters, *_SIDE_SUITS, seat.declarer),
            *(seat.tricks_by_side, seat.own_side_points_needed, seat.left_side_points_needed),
        ),
        (
            *(*_HOLDING, suit.next_four, suit.length, suit.unseen, suit.over_candidate_2, suit.beaters),
            *(suit.ruffers, suit.voids, suit.counter_candidates, suit.led_by),
        ),
    ),
    follow=Inputs((seat.unseen_of_led, seat.trump_balance), (*_HOLDING, *_THREATS, suit.counter_candidates)),
    discard=Inputs(
        (seat.tricks_left, seat.declarer, seat.winner_safety, seat.later_voids),
        (*_HOLDING, suit.counter_candidates),
    ),
    usual_widths=(32, 32, 32, 16, 48, 16),
    ducking=True,
)
