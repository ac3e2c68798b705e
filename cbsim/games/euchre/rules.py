"""Euchre.

Four players in two partnerships hold five cards each from a pack of 24, nine to ace, and one more card is
turned up. The jack of trump, the right bower, is highest. The other jack of its colour, the left bower, is
next, and counts as a trump.

From the first seat, each may pass or order the turned card's suit as trump. The dealer then takes that card,
and discards one of the other five face down. If all pass, each may pass again or name another suit. Eight
passes throw the deal in. The maker may go alone, and its partner then sits out.

The first seat in play leads. Follow suit if able. Makers score 1 for three or four tricks, 2 for all five (a
march), and 4 for all five alone. With fewer they are euchred, and the defenders score 2. The first side to 10
wins.

Some tables let one defender go alone against a lone maker, for 4 if it euchres it. The defenders then call in
turn from the maker's left, before the dealer picks up.
"""

from collections.abc import Mapping
from dataclasses import replace

from cbsim.errors import AgainstTheRules, InputError
from cbsim.phrases import phrase
from cbsim.rules.actions import (
    DEFEND_ALONE,
    HIDDEN_EXCHANGE,
    PASS,
    Action,
    ActionKind,
    Decision,
    action_named,
    name_trump,
    ways_to_give,
)
from cbsim.rules.cards import (
    SUIT_NAMES,
    SUITS,
    Pack,
    suit_of,
)
from cbsim.rules.house_rules import HouseRules, Rulebook, switch_rule, target_rule
from cbsim.rules.match import Match, MatchOdds, Setup
from cbsim.rules.ranking import Ranking, cached_ranking
from cbsim.rules.rules import GameSpec, Rules, State
from cbsim.rules.scoring import ATTEMPTED, FIRST_GAME_EVENT, MADE, DealResult, Distribution, Scoring
from cbsim.rules.seating import Seating
from cbsim.rules.trick_rules import TrickRules

HAND_SIZE, TRICKS_TO_MAKE = 5, 3
SEATING = Seating(4, partners=True)
MOST_CALLS = 2 * SEATING.size  # two rounds
DEALERS_PARTNER = SEATING.across(SEATING.dealer)
MADE_SCORE, MARCH_SCORE, LONE_MARCH_SCORE, EUCHRE_SCORE, LONE_EUCHRE_SCORE = 1, 2, 4, 2, 4
MARCH, WAS_EUCHRED, EUCHRED_THEM = FIRST_GAME_EVENT, FIRST_GAME_EVENT << 1, FIRST_GAME_EVENT << 2
# A suit's index in `SUITS`, XOR this, is the other suit of its colour. The left bower's suit is thus slot 3.
SAME_COLOUR = 3
FIRST_ROUND_CALLS = PASS, Action(ActionKind.ORDER), Action(ActionKind.ORDER, alone=True)
DEFENDERS_CALLS = PASS, DEFEND_ALONE

RULEBOOK = Rulebook(
    (
        switch_rule("stick-the-dealer", "The dealer must name a suit if all else pass"),
        switch_rule("discard-turned", "The dealer may discard the card just picked up"),
        switch_rule("canadian-loner", "The dealer's partner who orders must go alone"),
        switch_rule("defend-alone", "One defender may go alone against a lone maker, for 4"),
        switch_rule("need-trump", "A maker must hold a card of the suit, not counting the left bower"),
        target_rule(10, 100),
    ),
    presets={"standard": {}, "app": {"stick-the-dealer": "on"}},
)


class EuchreRules(Rules):
    spec = GameSpec(
        "euchre",
        "Euchre",
        RULEBOOK,
        decisions=(Decision.CALL, Decision.DISCARD),
        parts=("calls", "turned", "discarded"),
    )
    players, pack, turned_from = SEATING.size, Pack("9TJQKA"), SEATING.stock
    scoring = Scoring(
        stake=0.5,
        strong_loses=0.004,
        events=("march", "euchred", "euchres"),
        distribution=Distribution("side_tricks", HAND_SIZE),
    )
    trick_rules = TrickRules(HAND_SIZE, partners=True)

    def __init__(self, house: HouseRules, setup: Setup) -> None:
        super().__init__(house, setup)
        target = int(house["target"])
        self.match = Match(target + 1, MatchOdds(floor=1.04, growth=1.6, deal=0.32), target)
        self.sticks_the_dealer = house.is_on("stick-the-dealer")
        self.may_discard_turned = house.is_on("discard-turned")
        self.canadian_loner = house.is_on("canadian-loner")
        self.may_defend_alone = house.is_on("defend-alone")
        self.needs_trump = house.is_on("need-trump")

    def ranking(self, trump: str) -> Ranking:
        left_bower = "J" + SUITS[SUITS.index(trump) ^ SAME_COLOUR]
        trumps = ("J" + trump, left_bower, *(rank + trump for rank in "AKQT9"))
        return cached_ranking(self.pack, trump, trumps)

    def begin(self, state: State) -> State:
        return replace(state, phase=Decision.CALL)

    def legal_actions(self, state: State) -> tuple[Action, ...]:
        if state.decision is Decision.DISCARD:
            return ways_to_give(
                state.held(SEATING.dealer) if self.may_discard_turned else state.dealt[SEATING.dealer], 1
            )
        if state.decision is not Decision.CALL:
            return super().legal_actions(state)
        if state.trump:  # the defenders are answering a lone maker
            return calls_of_round(state)
        makes = tuple(call for call in calls_of_round(state)[1:] if not self._rule_against(state, call))
        is_stuck = self.sticks_the_dealer and len(state.calls) == MOST_CALLS - 1
        # Under need-trump a stuck dealer with no suit to name passes, as one whose hand is unknown might.
        may_have_no_suit = self.needs_trump and not (makes and _hand_is_as_dealt(state))
        return makes if is_stuck and not may_have_no_suit else (PASS, *makes)

    def _rule_against(self, state: State, call: Action) -> str | None:
        """Return why the mover may not make trump with this call, if a house rule says so."""
        assert state.turned
        if self.canadian_loner and len(state.calls) == DEALERS_PARTNER and not call.alone:
            return phrase(
                "under {}, the dealer's partner orders only alone", self.house.setting("canadian-loner")
            )
        suit = call.suit or suit_of(state.turned)
        if (
            self.needs_trump
            and _hand_is_as_dealt(state)
            and suit not in map(suit_of, state.dealt[state.mover])
        ):
            return phrase(
                "under {}, it had to hold one of the {}", self.house.setting("need-trump"), SUIT_NAMES[suit]
            )
        return None

    def apply(self, state: State, action: Action) -> State:
        if state.decision is Decision.DISCARD:
            return self._discard(state, action)
        if state.decision is Decision.CALL:
            return self._defend(state, action) if state.trump else self._call(state, action)
        return super().apply(state, action)

    def _call(self, state: State, call: Action) -> State:
        assert state.turned
        turned = state.turned
        state = replace(state, calls=(*state.calls, call), mover=SEATING.after(state.mover))
        if call == PASS:
            return state if len(state.calls) < MOST_CALLS else replace(state, phase=None)
        state = replace(state, trump=call.suit or suit_of(turned))
        return state if call.alone and self.may_defend_alone else self._end_auction(state)

    def _defend(self, state: State, call: Action) -> State:
        partner_has_yet_to_call = state.calls[-1] != PASS
        state = replace(state, calls=(*state.calls, call), mover=SEATING.across(state.mover))
        return state if call == PASS and partner_has_yet_to_call else self._end_auction(state)

    def _end_auction(self, state: State) -> State:
        assert state.turned
        if dealer_picks_up(state):
            return replace(
                state,
                phase=Decision.DISCARD,
                mover=SEATING.dealer,
                got=SEATING.hands({SEATING.dealer: [state.turned]}),
            )
        return self._start_play(state)

    def _discard(self, state: State, discard: Action) -> State:
        if state.turned in discard.cards and not self.may_discard_turned:
            raise AgainstTheRules(
                f"the dealer keeps {state.turned}, and discards one of the other five.", "discarded"
            )
        if discard == HIDDEN_EXCHANGE:  # the dealer's hand, if known at all, is given as it was afterwards
            return self._start_play(replace(state, got=SEATING.hands()))
        return self._start_play(state.after_giving(discard.cards))

    def _start_play(self, state: State) -> State:
        assert state.trump
        absent = _seats_sitting_out(state)
        leader = next(seat for seat in SEATING.seats if seat not in absent)
        return state.start_play(state.trump, leader, absent)

    def result(self, state: State) -> DealResult:
        if not state.play:
            return DealResult(SEATING.each(0), SEATING.each(0))
        outcomes = [
            self._outcome(state, seat, tricks)
            for seat, tricks in enumerate(SEATING.side_totals(state.play.won))
        ]
        return DealResult(*zip(*outcomes, strict=True))

    def _outcome(self, state: State, seat: int, side_tricks: int) -> tuple[int, int]:
        """Return a seat's score and events."""
        march = MARCH if side_tricks == HAND_SIZE else 0
        if SEATING.are_opponents(seat, maker_of(state)):
            score = LONE_EUCHRE_SCORE if DEFEND_ALONE in state.calls else EUCHRE_SCORE
            return (score, EUCHRED_THEM | march) if side_tricks >= TRICKS_TO_MAKE else (0, 0)
        if side_tricks < TRICKS_TO_MAKE:
            return 0, ATTEMPTED | WAS_EUCHRED
        if not march:
            return MADE_SCORE, ATTEMPTED | MADE
        return LONE_MARCH_SCORE if making_call(state).alone else MARCH_SCORE, ATTEMPTED | MADE | MARCH

    # Reading a user's account of the auction

    def reason_against(self, state: State, name: str) -> str | None:
        if name == str(PASS):  # which is refused only for a stuck dealer
            rule = self.house.setting("stick-the-dealer")
            return phrase("under {}, the dealer is stuck and must name a suit", rule)
        call = action_named(self.synonyms(state).get(name, name), calls_of_round(state)[1:])
        return call and self._rule_against(state, call)

    def unspoken_action(self, state: State) -> Action | None:
        """Defenders who do not go alone seldom say so, so assume that they passed."""
        return PASS if state.decision is Decision.CALL and state.trump else None

    def synonyms(self, state: State) -> Mapping[str, str]:
        """In the first round, to name the turned card's suit is to order it. A bare "alone" may defend."""
        if state.trump:
            return dict.fromkeys(("defend", "order-alone"), str(DEFEND_ALONE))
        if not state.turned or len(state.calls) >= SEATING.size:
            return {}
        return {suit_of(state.turned) + alone: f"order{alone}" for alone in ("", "-alone")}

    def check_hands(self, state: State) -> None:
        if not state.trump:
            return
        for seat in range(SEATING.dealer):
            if self.may_discard_turned and state.turned in state.dealt[seat]:
                raise InputError(f"{state.turned} was turned up, so it cannot be with seat {seat + 1}.")
        maker = maker_of(state)
        dealt = {*state.dealt[maker], *state.gave[maker]} - {state.turned}
        if self.needs_trump and len(dealt) == HAND_SIZE and state.trump not in map(suit_of, dealt):
            fault = f"seat {maker + 1} made {SUIT_NAMES[state.trump]} trump, but was dealt none"
            raise AgainstTheRules(phrase("{}, which {} forbids.", fault, self.house.setting("need-trump")))


def calls_of_round(state: State) -> tuple[Action, ...]:
    """Return this round's calls: a pass, and then each way to make trump with partner and alone."""
    assert state.turned
    if state.trump:
        return DEFENDERS_CALLS
    return FIRST_ROUND_CALLS if len(state.calls) < SEATING.size else second_round_calls(suit_of(state.turned))


def second_round_calls(turned_suit: str) -> tuple[Action, ...]:
    other_suits = [SUITS[SUITS.index(turned_suit) ^ slot] for slot in (1, 2, 3)]
    return PASS, *(name_trump(suit, alone) for suit in other_suits for alone in (False, True))


def _hand_is_as_dealt(state: State) -> bool:
    """Return whether the mover's five cards are known, and are not a dealer's after picking up."""
    hand = state.dealt[state.mover]
    return len(hand) == HAND_SIZE and state.turned not in hand


# The functions from here on need a state in which trump has been made.


def making_call(state: State) -> Action:
    return next(call for call in state.calls if call != PASS)


def maker_of(state: State) -> int:
    return state.calls.index(making_call(state)) % SEATING.size


def lone_defender(state: State) -> int | None:
    if state.calls[-1] != DEFEND_ALONE:
        return None
    return SEATING.after(maker_of(state), -1 if state.calls[-2] == PASS else 1)


def _seats_sitting_out(state: State) -> tuple[int, ...]:
    alone = [maker_of(state) if making_call(state).alone else None, lone_defender(state)]
    return tuple(SEATING.across(seat) for seat in alone if seat is not None)


def dealer_picks_up(state: State) -> bool:
    """Return whether the turned card was ordered up, and the dealer is left in to take it."""
    return making_call(state).kind is ActionKind.ORDER and SEATING.dealer not in _seats_sitting_out(state)
