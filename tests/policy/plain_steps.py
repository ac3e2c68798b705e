"""The step networks' inputs, worked out slowly from a plain state, as an oracle for the kernel's.

Each game's function yields a `Seen` for every step of the decision at hand, and every trump tried. `moves`
has the kernel's moves, for what a plain action does not show, such as the order of the cards in a pass.
"""

from typing import NamedTuple

from cbsim.games.euchre.rules import dealer_picks_up, maker_of, making_call
from cbsim.games.pinochle.meld import cards_shown
from cbsim.rules.actions import NILS, Decision
from cbsim.rules.cards import SUITS, suit_of, without
from tests.policy.plain_cards import YES, by_slot, shifted_bags
from tests.policy.plain_lookups import clipped, facts, two_counts

ACE, KING, QUEEN, JACK = 12, 11, 10, 9


class Seen(NamedTuple):
    step: int
    trump_tried: int
    held: list  # by slot
    seat: dict  # the game's own inputs
    suits: tuple = ({},) * 4
    givable: tuple = ((),) * 4

    def seat_inputs(self):
        trumps, *side = self.held
        return self.seat | {
            "BIAS": 16,
            "TRUMPS_SHORT_OF_FOUR": 4 * max(4 - len(trumps), 0),
            "TRUMPS": 3 * len(trumps),
            "TOP_THREE_TRUMPS": 6 * sum(card >= QUEEN for card in trumps),
            "NEXT_FOUR_TRUMPS": 4 * sum(QUEEN - 4 <= card < QUEEN for card in trumps),
            "SIDE_ACES": 6 * sum(ACE in suit for suit in side),
            "SIDE_KINGS": 6 * sum(KING in suit for suit in side),
            "SIDE_SHORTNESS": 4 * sum(max(3 - len(suit), 0) for suit in side),
            "SHORTEST_SIDE_SUIT": 4 * min(map(len, side)),
            "LONGEST_SIDE_SUIT": 2 * max(map(len, side)),
        }

    def lookup_suit_inputs(self, slot):
        held, flags = self.held[slot], self.suits[slot].values()
        return {
            "top_four": facts(*(card in held for card in range(JACK, ACE + 1))),
            "next_four": facts(*(card in held for card in range(JACK - 4, JACK))),
            "small_cards": two_counts(sum(card < 3 for card in held), sum(card in (3, 4) for card in held)),
            "length": len(held),
            "top_two_and_guards": two_counts(
                facts(KING in held, ACE in held), sum(card < KING for card in held)
            ),
            "suit_facts": facts(*flags),
        }

    def lookup_seat_inputs(self, names):
        """A name such as "A/3+B/12" or "A|B" says how an input is made from the game's own."""
        _, *side = self.held
        shortest, *longer = sorted(map(len, side))
        inputs = {f"trump_{name}": value for name, value in self.lookup_suit_inputs(0).items()} | {
            "side_honours": two_counts(*(sum(rank in suit for suit in side) for rank in (ACE, KING))),
            "shortness": two_counts(shortest, sum(max(3 - length, 0) for length in longer)),
        }
        for name in set(names) - set(inputs):
            if "/" not in name:
                inputs[name] = facts(*(self.seat[flag] for flag in name.split("|")))
            else:
                terms = (term.split("/") for term in name.split("+"))
                inputs[name] = clipped(sum(self.seat[own] // int(unit) for own, unit in terms))
        return inputs

    def suit_inputs(self, slot):
        held, givable = self.held[slot], self.givable[slot]
        ranks = "ACE", "KING", "QUEEN", "JACK", "TEN", "NINE", "EIGHT", "SEVEN"
        lengths = "ONE", "TWO", "THREE", "FOUR", "FIVE"
        return self.suits[slot] | {
            **{f"HAS_{rank}": YES * (ACE - below in held) for below, rank in enumerate(ranks)},
            "SIX_AND_FIVE": 4 * sum(card in (4, 3) for card in held),
            "LENGTH": 3 * len(held),
            "IS_VOID": YES * (not held),
            **{f"AT_MOST_{name}": YES * (len(held) <= most) for most, name in enumerate(lengths, 1)},
            "HIGHEST_GIVABLE": 2 * max(givable, default=0),
            "LOWEST_GIVABLE": 2 * min(givable, default=0),
        }


def bid_inputs(state, tricks):
    """`tricks` is `basic`'s count, in 1024ths."""
    inputs = {"BIDS_FIRST": YES * (not state.calls), "COUNTED_TRICKS": max(tricks // 256, 0)}
    for back, name in enumerate(["RIGHT", "ACROSS", "LEFT"], 1):
        bid = state.calls[-back] if back <= len(state.calls) else None
        inputs[f"{name}_BID"] = 3 * bid.amount if bid else 0
        inputs[f"{name}_HAS_BID"] = YES * ((bid is not None) + (bid in NILS))
    return inputs


def counted_tricks(held):
    trumps, *side = held
    guarded = [(ACE, 10), (KING, 9), (QUEEN, 6), (JACK, 3)]
    tenths = sum(
        worth for guards, (card, worth) in enumerate(guarded) if card in trumps and len(trumps) > guards
    )
    tenths += 9 * max(len(trumps) - 3, 0)
    for suit in side:
        tenths += 9 * (ACE in suit and len(suit) <= 7)
        tenths += 6 * (KING in suit and 2 <= len(suit) <= 5)
        tenths += 2 * (QUEEN in suit and 3 <= len(suit) <= 4)
    small_trumps = min(len(trumps), 3) - sum(card >= KING for card in trumps)
    tenths += 6 * min(sum(max(3 - len(suit), 0) for suit in side), small_trumps)
    return (tenths - 3) * (1024 // 10)


def callbreak(state, moves):
    held = by_slot(state.rules.ranking("S"), state.held(state.mover))
    yield Seen(state.mover, 0, held, bid_inputs(state, counted_tricks(held)))


def spades(state, moves):
    (seen,) = callbreak(state, moves)
    trumps, *side = seen.held
    dangers = sum(card >= JACK for card in trumps) + max(len(trumps) - 3, 0)
    for suit in side:
        dangers += max(sum(card >= JACK for card in suit) - sum(card <= 5 for card in suit) // 2, 0)
    right, partner, left = (back <= len(state.calls) and state.calls[-back] in NILS for back in (1, 2, 3))
    inputs = {
        "NIL_DANGERS": 4 * dangers,
        "PARTNER_BID_NIL": YES * partner,
        "OWN_BAGS": shifted_bags(state, state.mover),
        "OPPONENTS_BAGS": shifted_bags(state, state.mover ^ 1),
        "RIGHT_BID_NIL": YES * right,
        "LEFT_BID_NIL": YES * left,
    }
    yield seen._replace(seat=seen.seat | inputs)


def ohhell_without_trumps(state):
    held = by_slot(state.rules.ranking("S"), state.held(state.mover))
    guarded = list(enumerate([(ACE, 22), (KING, 18), (QUEEN, 13), (JACK, 8)]))
    honours = sum(
        worth for suit in held for guards, (card, worth) in guarded if card in suit and len(suit) > guards
    )
    return held, honours + sum(8 * len(suit[4:]) for suit in held)


def ohhell_with_trumps(state):
    ranking, size = state.rules.ranking(suit_of(state.turned)), state.rules.trick_rules.hand_size
    trumps, *side = by_slot(ranking, state.held(state.mover))
    (turned,), *_ = by_slot(ranking, [state.turned])
    trumps = [card + (card < turned) for card in trumps]
    twentieths = sum(11 + 4 * (card >= JACK) + 4 * (card >= KING) for card in trumps)
    twentieths += sum((6 + size) * (ACE in suit) + size * (KING in suit) for suit in side)
    return [trumps, *side], twentieths


def ohhell(state, moves):
    size = state.rules.trick_rules.hand_size
    held, twentieths = ohhell_with_trumps(state) if state.turned else ohhell_without_trumps(state)
    unbid = size - sum(bid.amount for bid in state.calls)
    inputs = bid_inputs(state, twentieths * (1024 // 20)) | {
        "HAND_SIZE": 2 * size,
        "INVERSE_HAND_SIZE": 24 // size,
        "TRICKS_UNBID": 2 * max(unbid, 0),
        "TRICKS_OVERBID": 6 * min(max(-unbid, 0), 4),
        "CARDS_SHORT_OF_SIX": 4 * max(6 - size, 0),
        "ALL_TRICKS_ARE_BID": YES * (unbid <= 0),
    }
    yield Seen(state.mover, 0, held, inputs)


def hearts(state, moves):
    ranking, first = state.rules.ranking("H"), 3 * state.mover
    suits = [{"IS_SPADES": YES * (suit == "S"), "IS_CLUBS": YES * (suit == "C")} for suit in "HSCD"]
    for chosen in range(3):
        passed = [ranking.card[move] for move in moves[first : first + chosen]]
        held = by_slot(ranking, without(state.held(state.mover), passed))
        inputs = {
            "PASSES_LEFT": YES * (state.rules.direction == "left"),
            "PASSES_RIGHT": YES * (state.rules.direction == "right"),
            "CARDS_CHOSEN": YES * chosen,
            "SPADES_UNDER_QUEEN": 4 * sum(card < QUEEN for card in held[1]),
            "HAS_QUEEN_OF_SPADES": YES * (QUEEN in held[1]),
            "SPADES_OVER_QUEEN": 8 * sum(card > QUEEN for card in held[1]),
        }
        yield Seen(first + chosen, 0, held, inputs, suits, givable=held)


def euchre_points(held):
    trumps, *side = held
    points = sum({12: 6, 11: 5, 10: 4}.get(card, 3) for card in trumps)
    return points + sum(2 * (ACE in suit) + (not suit and len(trumps) > 1) for suit in side)


def euchre(state, moves):
    if state.decision is Decision.DISCARD:
        yield euchre_discard(state)
        return
    seat, turned, first_round = state.mover, state.turned, len(state.calls) < 4
    if state.trump:
        yield euchre_defence(state)
        return
    for trump_tried, turned_slot in enumerate([0] if first_round else [1, 2, 3]):
        ranking = state.rules.ranking(SUITS[SUITS.index(suit_of(turned)) ^ turned_slot])
        held = by_slot(ranking, [*state.held(seat), *[turned] * (first_round and seat == 3)])
        for_the_dealer = (3 if turned[0] == "J" else 2) * first_round
        points = euchre_points(held) + for_the_dealer * [-1, 1, -1, 0][seat]
        yield Seen(len(state.calls), trump_tried, held, *euchre_call_inputs(state, turned_slot, points))


def euchre_call_inputs(state, turned_slot, points):
    turned, places = state.turned, ("IS_FIRST_SEAT", "IS_SECOND_SEAT", "IS_THIRD_SEAT", "IS_DEALER")
    (turned_rank,), *_ = by_slot(state.rules.ranking(suit_of(turned)), [turned])
    inputs = {
        **{name: YES * (state.mover == place) for place, name in enumerate(places)},
        "JACK_IS_TURNED": YES * (turned[0] == "J"),
        "TURNED_RANK": 3 * (turned_rank - 6),
        "TRUMP_IS_NEXT": YES * (turned_slot == 3),
        "BASIC_POINTS": 3 + points,
    }
    suits = [
        {"IS_TRUMPS_COLOUR": YES * (slot == 3), "IS_TURNED_SUIT": YES * (slot == turned_slot)}
        for slot in range(4)
    ]
    return inputs, suits


def euchre_defence(state):
    seat, maker = state.mover, maker_of(state)
    picked_up = [state.turned] * (seat == 3 and dealer_picks_up(state))
    held = by_slot(state.rules.ranking(state.trump), [*state.held(seat), *picked_up])
    turned_slot = SUITS.index(suit_of(state.turned)) ^ SUITS.index(state.trump)
    inputs, suits = euchre_call_inputs(state, turned_slot, euchre_points(held))
    step = 9 if seat == (maker + 1) % 4 else 10
    return Seen(step, 0, held, inputs | {"PLAYS_BEFORE_MAKER": YES * (seat < maker)}, suits)


def euchre_discard(state):
    ranking, maker, alone = state.rules.ranking(state.trump), maker_of(state), making_call(state).alone
    held = by_slot(ranking, state.held(3))
    makers = "FIRST_SEAT", "PARTNER", "THIRD_SEAT", "DEALER"
    inputs = {
        **{f"{name}_ORDERED": YES * (maker == seat) for seat, name in enumerate(makers)},
        "DEALER_IS_ALONE": YES * (alone and maker == 3),
        "OPPONENT_IS_ALONE": YES * (alone and maker != 3),
        "UNUSED": 0,
        "BASIC_POINTS": euchre_points(held),
    }
    suits = [{"IS_TRUMPS_COLOUR": YES * (slot == 3), "UNUSED": 0} for slot in range(4)]
    givable = held if state.rules.may_discard_turned else by_slot(ranking, state.dealt[3])
    return Seen(8, 0, held, inputs, suits, givable)


def pinochle_hand(state, step, trump_tried, cards, trump):
    suits = [SUITS[SUITS.index(trump) ^ slot] for slot in range(4)]
    inputs = {
        "MELD": min(state.rules.meld_points(cards, trump) // state.rules.scale, 48),
        "RUN_CARDS_OVER_TWO": 6 * max(sum(rank + trump in cards for rank in "ATKQJ") - 2, 0),
        "ACES": 4 * sum(card[0] == "A" for card in cards),
        "SEAT": 6 * state.mover,
        "TRUMP_IS_A_PINOCHLE_SUIT": YES * (trump in "SD"),
    }
    about_suits = [{"IS_SPADES": YES * (suit == "S"), "IS_DIAMONDS": YES * (suit == "D")} for suit in suits]
    return Seen(step, trump_tried, by_slot(state.rules.ranking(trump), cards), inputs, about_suits)


def pinochle(state, moves):
    rules, seat, cards = state.rules, state.mover, state.held(state.mover)
    if state.decision in (Decision.BID, Decision.TRUMP):
        for trump_tried, trump in enumerate(SUITS):
            yield pinochle_hand(state, seat, trump_tried, cards, trump)
        yield pinochle_hand(state, 4 + seat, 0, cards, SUITS[moves[seat]])
        return
    ranking, returning = rules.ranking(state.trump), state.decision is Decision.RETURN
    for given in range(rules.pass_size):
        step = 8 + rules.pass_size * returning + given
        seen = pinochle_hand(state, step, 0, cards, state.trump)
        seen.seat["CARDS_TO_GIVE"] = 8 * (rules.pass_size - given)
        seen.seat["CONTRACT"] = min(rules.auction(state.calls).contract // rules.scale // 2, 48)
        outside_meld = without(cards, cards_shown(cards, state.trump)) if returning else ()
        yield seen._replace(givable=by_slot(ranking, set(outside_meld or cards)))
        cards = without(cards, [ranking.card[moves[step]]])
