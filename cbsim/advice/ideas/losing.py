"""Ideas for a seat that does not want tricks: in Hearts, on a nil, or with enough for an exact bid."""

from cbsim.advice.ideas.evidence import Evidence
from cbsim.advice.ideas.idea import Claim, Idea
from cbsim.advice.ideas.leading import SHORT_SUIT
from cbsim.advice.ideas.spot import FAIR_SHARE, SMALL_SHARE, USUALLY, CardSpot, Spot
from cbsim.rules.cards import Card

LIKELY_TO_WIN = 0.3  # a card that would take this trick less often is as good as a duck


def queen_of(spot: Spot) -> Card | None:
    """Return the one card that costs many points, which is Hearts' queen of spades."""
    rules = spot.rules
    return rules.ranking(rules.spec.suit_in_slot_0).card.get(rules.trick_rules.big_counter)


def less_harm(spot: Spot) -> tuple[Evidence, ...]:
    """Return the evidence that a seat has avoided what it does not want."""
    measures = spot.measures
    if queen_of(spot):
        return measures.takes_the_queen().reversed(), measures.points().reversed()
    return measures.tricks([0]).reversed(), *([measures.made()] if spot.rules.trick_rules.exact_bids else [])


def drive_out_queen(spot: CardSpot) -> Claim | None:
    queen = queen_of(spot)
    if spot.play.trick or not queen or queen not in spot.out_above(spot.card):
        return None
    if any(spot.height[card] > spot.height[queen] for card in spot.kept):
        return None
    sentences = f"Drive out {queen}. You have no higher spade, so whoever holds it may have to take it."
    rival = spot.rival_in_another_suit()
    evidence = *less_harm(spot), spot.measures.queen_falls_on_her_suit(queen)
    return spot.claim(Idea.DRIVE_OUT_QUEEN, sentences, rival, *evidence, share=SMALL_SHARE)


def unload(spot: CardSpot) -> Claim | None:
    """Get rid of a card that might win a trick later, while it can do little harm."""
    card, play, is_queen = spot.card, spot.play, spot.card == queen_of(spot)

    def is_less_dangerous(other: Card) -> bool:
        return is_queen or not spot.is_high(other) or len(spot.out_above(other)) > len(spot.out_above(card))

    if spot.chance_of_trick([0]) >= USUALLY:
        return _win_with_a_high_card(spot)
    if not play.trick or play.would_win(card):
        return None
    if not spot.is_discard:
        why = f"It goes safely under {play.winning_card(play.trick)}, and you keep your lower cards."
        rival = spot.rival_card(lambda other: is_queen or spot.height[other] < spot.height[card])
    elif is_queen or spot.is_high(card):
        why = "You cannot follow suit, so it is safe to throw it now."
        rival = spot.rival_card(lambda other: not play.would_win(other) and is_less_dangerous(other))
    else:
        return None
    return spot.claim(Idea.UNLOAD, f"Get rid of {card}. {why}", rival, *less_harm(spot))


def _win_with_a_high_card(spot: CardSpot) -> Claim | None:
    """Take a trick that does little harm, or that an exact bid needs, with a card that is hard to lose."""
    if not spot.is_high(spot.card):
        return None
    is_lead, card = not spot.play.trick, spot.card
    rival = spot.rival_card(
        lambda other: (
            spot.height[other] < spot.height[card]
            if spot.suit_of[other] == spot.suit
            else is_lead and not spot.is_high(other)
        )
    )
    sentences = f"Get rid of {card}. It is better to win this trick with it than a later one."
    return spot.claim(Idea.UNLOAD, sentences, rival, *less_harm(spot))


def stay_under(spot: CardSpot) -> Claim | None:
    play = spot.play
    if not play.trick or spot.chance_of_trick([0]) >= LIKELY_TO_WIN:
        return None
    rival = spot.rival_card(lambda card: play.would_win(card) and play.price(card) > play.price(spot.card))
    if not rival:
        return None
    queen, harm = queen_of(spot), "which you do not want"
    if (call := spot.call_of(0)) and spot.play.won[spot.seat_at(0)] < call.amount:
        harm = "but you should get the tricks that you need without it"
    elif queen in (rival.card, *play.trick):
        harm = f"and {queen} would then be yours"
    elif queen and not spot.is_last and queen in spot.still_out(spot.suit):
        harm = f"and {queen} may fall on it"
    return spot.claim(Idea.DUCK, f"Duck. {rival.card} could win this trick, {harm}.", rival, *less_harm(spot))


def make_void_to_discard(spot: CardSpot) -> Claim | None:
    # Where every trick is unwanted, and not only those with points, a lead has first to lose.
    is_free_to_choose = spot.is_discard or (not spot.play.trick and spot.rules.trick_rules.low_wins)
    if not is_free_to_choose or len(spot.kept) >= SHORT_SUIT:
        return None
    if spot.play.is_trump(spot.card) or len(spot.still_out(spot.suit)) < spot.rules.seating.size + 1:
        return None
    rival = spot.rival_in_another_suit()
    sentences = f"Make a void. Once your {spot.suit_name} are gone, you can throw dangerous cards on them."
    share = FAIR_SHARE if spot.kept else SMALL_SHARE  # a void that is still a card away must show more
    return spot.claim(Idea.MAKE_VOID, sentences, rival, spot.measures.discards(spot.suit), share=share)


def get_off_lead(spot: CardSpot) -> Claim | None:
    wins = spot.chance_of_trick([0])
    if spot.play.trick or wins >= USUALLY:
        return None
    rival = spot.rival_card(lambda card: spot.is_high(card) or spot.is_master(card))
    if not rival or spot.chance_of_trick([0], rival) <= wins:
        return None
    sentences = f"Get off lead. {spot.card} is likelier to lose this trick than {rival.card} is."
    return spot.claim(Idea.EXIT, sentences, rival, *less_harm(spot))


def lead_away_a_trump(spot: CardSpot) -> Claim | None:
    """Lead a trump that would otherwise win a trick later, by a ruff or as the last one."""
    if spot.play.trick or not spot.play.is_trump(spot.card) or spot.is_master(spot.card):
        return None
    sentences = f"Get rid of {spot.card} while a higher trump can still beat it. Later it may have to win."
    rival = spot.rival_card(lambda card: not spot.play.is_trump(card))
    return spot.claim(Idea.UNLOAD, sentences, rival, *less_harm(spot))


def stay_under_in_the_suit(spot: CardSpot) -> Claim | None:
    """A seat that could have won the trick by following is ducking, whichever card it then gets rid of."""
    return None if spot.is_discard or spot.card == queen_of(spot) else stay_under(spot)


WAYS_TO_LOSE = (
    drive_out_queen,
    stay_under_in_the_suit,
    unload,
    stay_under,
    make_void_to_discard,
    get_off_lead,
    lead_away_a_trump,
)
