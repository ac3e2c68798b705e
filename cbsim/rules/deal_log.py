"""The log of one deal: how it started, and every action since.

A `State` is a deal at one moment. A `DealLog` is the whole story, and gives the state at any moment of it.
Anything that keeps, reads or writes a deal holds one: a record in a file, a deal followed at a real table, a
game against the computer, and the steps of a review.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from cbsim.rules.actions import HIDDEN_EXCHANGE, Action, ActionKind, Decision, play_card
from cbsim.rules.auction import Turn, replay_calls, take_unspoken_actions
from cbsim.rules.cards import Card, Hands, Melds, hands_with, without
from cbsim.rules.match import Standing
from cbsim.rules.rules import Rules, State, new_state
from cbsim.rules.scoring import DealResult


@dataclass(frozen=True)
class DealLog:
    """A deal's setup, the hands that are known, and the actions so far.

        log = DealLog.dealt(rules, hands).after_calls(["3", "2", "4", "3"]).after_cards(["AH", "4H"])
        log.state.to_move, log.turns[0].action, log.up_to(4).state

    A log never changes: each `after_` and `with_` method returns a new one. States are worked out when they
    are first asked for, so a log that is only written to a file never replays its cards.

    A hand that is not known is empty, and a pass or discard that was not seen is `HIDDEN_EXCHANGE`. Only
    `after_calls` checks that its actions are legal, since a card cannot be checked without the hand.
    """

    # This has the rules, the hands as dealt and the score of the match. It is the state at the deal's first
    # decision, unless the log begins in the middle of a deal.
    start: State
    actions: tuple[Action, ...] = ()
    # Two facts that the rules cannot work out while some hands are unknown. Both apply as the play begins.
    leader: int | None = None  # who led to the first trick, where that is whoever holds a certain card
    # By seat: the cards that came to it in a `HIDDEN_EXCHANGE`, or None to leave that to the actions.
    received: tuple[tuple[Card, ...] | None, ...] = ()
    # The meld that each seat showed at a real table, where players can overlook some. It is None for a seat
    # whose meld was not noted, and stops short while seats have yet to show theirs.
    meld: Melds = ()
    # Seats that swapped cards with the stock, by a rule which cbsim lacks. Their hands are logged as they
    # were afterwards, so their calls cannot be judged.
    swapped: tuple[int, ...] = ()
    # The state before each action and after the last, as far as they have been worked out.
    _states: list[State] = field(default_factory=list, init=False, compare=False, repr=False)

    @classmethod
    def dealt(
        cls,
        rules: Rules,
        hands: Hands | None = None,
        turned: Card | None = None,
        standing: Standing | None = None,
    ) -> Self:
        """Return the log of a deal in which nobody has acted yet. By default no hand is known."""
        return cls(new_state(rules, hands, turned, standing))

    # Reading the log

    @property
    def rules(self) -> Rules:
        return self.start.rules

    @property
    def state(self) -> State:
        """The deal after its last action."""
        return self.state_after(len(self.actions))

    def state_after(self, count: int) -> State:
        """Return the deal as it stood after its first `count` actions."""
        states = self._states
        if not states:
            states[:1] = [self._with_hidden_facts(self.start)]
        for index in range(len(states), count + 1):
            before = states[index - 1]
            after = before.apply(self.actions[index - 1])
            # Writing to a slice, unlike appending, is harmless if two threads replay one log at once.
            states[index : index + 1] = [after if before.play else self._with_hidden_facts(after)]
        return states[count]

    def _with_hidden_facts(self, state: State) -> State:
        """Add `leader` and `received` to a state, if it is the one at the opening lead."""
        if not state.play or state.play.cards:
            return state
        if self.leader is not None:
            state = replace(state, play=replace(state.play, to_play=self.leader))
        for seat, cards in enumerate(self.received):
            if cards is not None:
                state = replace(state, got=hands_with(seat, cards, state.got))
        return state

    @property
    def turns(self) -> list[Turn]:
        """Each action, with the state in which it was taken."""
        return [Turn(self.state_after(index), action) for index, action in enumerate(self.actions)]

    @property
    def played(self) -> tuple[Card, ...]:
        """The cards played to tricks, in order."""
        earlier = self.start.play.cards if self.start.play else ()
        return (*earlier, *(action.card for action in self.actions if action.kind is ActionKind.PLAY))

    @property
    def before_play(self) -> Self:
        """The log up to the opening lead, which is all of it if no card has been played."""
        count = sum(action.kind is not ActionKind.PLAY for action in self.actions)
        self.state_after(count)  # kept here, so that asking again does not replay the auction
        return self.up_to(count)

    def knows_hand(self, seat: int) -> bool:
        """Return whether all of a seat's cards are known, either as dealt or as the play began."""
        state = self.before_play.state
        return self.rules.trick_rules.hand_size in (len(state.dealt[seat]), len(state.hand(seat)))

    def knows_turn(self, turn: Turn) -> bool:
        """Return whether a turn can be judged: the log has both its action and the mover's whole hand."""
        state, seat, size = turn.state, turn.state.to_move, self.rules.trick_rules.hand_size
        if state.play:
            return len(state.hand(seat)) == size
        got_unknown_cards = state.decision is Decision.RETURN and not state.got[seat]
        return len(state.dealt[seat]) == size and not got_unknown_cards and not self._changed_unseen(seat)

    def _changed_unseen(self, seat: int) -> bool:
        """Return whether a seat exchanged unknown cards, so that its hand is known only as it was played."""
        return seat in self.swapped or any(
            action == HIDDEN_EXCHANGE and self.state_after(index).to_move == seat
            for index, action in enumerate(self.actions)
        )

    @property
    def known_turns(self) -> list[Turn]:
        """The turns that pass `knows_turn`."""
        return list(filter(self.knows_turn, self.turns))

    # The end of the deal

    @property
    def is_over(self) -> bool:
        """Whether the last card has been played, or the deal was thrown in or conceded."""
        return self.state.decision is None

    @property
    def as_scored(self) -> State:
        """The state of a deal that is over, with each seat holding the cards that it is scored on.

        Meld and honours are scored from the hands, which may not have been known at the start. So each seat
        is given the cards that it played or, if its meld was noted, just the ones that it showed.
        """
        state, seating = self.state, self.rules.seating
        hands = tuple(map(state.play.played_by, seating.seats)) if state.play else state.dealt
        for seat, shown in enumerate(self.meld):
            if shown is not None and not without(shown, hands[seat]):  # otherwise it was noted wrongly
                hands = hands_with(seat, shown, hands)
        return replace(state, dealt=hands, gave=seating.hands(), got=seating.hands())

    def result(self) -> DealResult:
        """Score a deal that is over, even if some hands were not known when it began."""
        return self.as_scored.result()

    # Moving through the deal

    def after(self, *actions: Action) -> Self:
        """Return the log with these actions added. The caller knows them to be legal."""
        return self._with_actions((*self.actions, *actions), self._states)

    def after_cards(self, cards: Iterable[Card]) -> Self:
        return self.after(*map(play_card, cards))

    def after_calls(self, names: Iterable[str]) -> Self:
        """Return the log with these calls, named as a user or a file names them. Refuse an illegal one."""
        return self._after_turns(*replay_calls(self.state, names))

    def after_unspoken_actions(self) -> Self:
        """Return the log with the actions that players take without a word, such as looking at the hand."""
        return self._after_turns(*take_unspoken_actions(self.state))

    def up_to(self, count: int) -> Self:
        """Return the log with only its first `count` actions. `up_to(-1)` takes back the last."""
        actions = self.actions[:count]
        return self._with_actions(actions, self._states[: len(actions) + 1])

    def _after_turns(self, turns: Sequence[Turn], last: State) -> Self:
        if not turns:
            return self
        states = [*self._states, *(turn.state for turn in turns[1:]), self._with_hidden_facts(last)]
        return self._with_actions((*self.actions, *(turn.action for turn in turns)), states)

    def _with_actions(self, actions: tuple[Action, ...], states_known: Sequence[State]) -> Self:
        log = replace(self, actions=actions)
        log._states.extend(states_known)
        return log

    # Adding what comes to light later

    def with_hand(self, seat: int, cards: Iterable[Card]) -> Self:
        """Return the log with the cards that a seat was dealt."""
        dealt = hands_with(seat, self.rules.pack.in_order(cards), self.start.dealt)
        return replace(self, start=replace(self.start, dealt=dealt))

    def with_cards(self, cards: Sequence[Card]) -> Self:
        """Return the log with these in place of all the cards that it has played.

        This serves a user who typed an x for a small card, since later cards can change what the x was.
        """
        pairs = enumerate(zip(self.played, cards, strict=False))
        same = next((index for index, (old, new) in pairs if old != new), min(len(self.played), len(cards)))
        return self.up_to(len(self.actions) - len(self.played) + same).after_cards(cards[same:])

    def with_leader(self, seat: int) -> Self:
        """Return the log with the seat that led to the first trick."""
        return replace(self, leader=seat)

    def with_received(self, seat: int, cards: Sequence[Card]) -> Self:
        """Return the log with the cards that a seat is known to hold from a partly hidden exchange."""
        before = self.received or self.rules.seating.each(None)
        return replace(self, received=(*before[:seat], tuple(cards), *before[seat + 1 :]))
