"""The third of a game's five interfaces: what a position implies, and what is worth searching in it."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, Generic, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.errors import AgainstTheRules
from cbsim.games.kernel import Kernel, ranking_in
from cbsim.kernel.batch import DealBatch, RowValues
from cbsim.kernel.ending import WHOLE_DEAL, Ending
from cbsim.kernel.exchanges import Exchange
from cbsim.kernel.layout import MOVE
from cbsim.kernel.small_cards import SmallCards
from cbsim.rules.actions import EXCHANGE_DECISIONS, Action
from cbsim.rules.cards import NO_CARDS, SEATS, STOCK, SUITS, Card, Hands, hands_with, merge_hands
from cbsim.rules.match import Setup
from cbsim.rules.position import Position
from cbsim.rules.rules import RulesT
from cbsim.rules.state import State
from cbsim.words import counted

# For each lane, how far an action scores below the best other one in the eyes of its seat's policy.
ActionGaps = NDArray[np.int16]


class Constraints(NamedTuple):
    """What is known of where the cards lie, beyond what the play shows."""

    # By seat: cards that it was dealt, or once the play has begun, that it began with.
    known: Hands = NO_CARDS
    denied: Hands = NO_CARDS  # by seat: cards that it cannot have
    out: tuple[Card, ...] = ()  # in no hand, and not in the stock
    spare_from: int | None = None  # the seat, or STOCK, from which the kernel needs a card drawn


class PlayoutPlan(NamedTuple):
    """How the kernel takes up a deal from a position: rows for every world, and what to do with steps.

    - `observed`: they were taken in the open, so other seats' weight the worlds. Each has its seat.
    - `exchanges`: cards changed hands in them out of sight. Worlds are drawn as they were afterwards, and
      each names its own cards.
    - `shared`: none of our actions affects them, so each world simulates them once, before ours.
    - `continuation`: they are simulated after each of our actions.
    """

    known_rows: RowValues
    observed: Mapping[int, int] = {}
    exchanges: tuple[Exchange, ...] = ()
    shared: tuple[int, ...] = ()
    continuation: tuple[int, ...] = ()
    ending: Ending = WHOLE_DEAL
    small_cards: SmallCards | None = None  # if some cards played were given as x
    assumed: tuple[str, ...] = ()  # sentences on what the position left open, and how that was filled in


class Inference(Generic[RulesT]):
    """The defaults suit a game in which nothing happens out of sight. Methods refuse impossible positions.

    `positions/replay.py` calls `setup`, `calls`, `actions_after_calls`, `observed_steps` and `plan`.
    `positions/question.py` calls `asking_seat` and `actions_to_evaluate`.
    `advice/worlds/likelihood.py` calls `latent_steps` and `action_gaps`.
    `positions/consistency.py` and `ending.py` call `constraints`. An ending keeps just the plan's
    `known_rows` and `assumed`.
    """

    tries_every_seat = False  # advice that is given no seat puts the hand in each seat in turn
    ties_go_to_lowest_bid = False  # as they should where a bid can be raised later

    def __init__(self, rules: RulesT, kernel: Kernel[Any]) -> None:
        self.rules = rules
        self.kernel = kernel

    def setup(self, position: Position) -> Setup:
        """Return the setup of the deal that the position is from."""
        return position.public_parts

    def calls(self, position: Position) -> Sequence[str]:
        """Return the position's calls, with any that go without saying."""
        return position.calls

    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        """Return the actions that lead on to the position from `state`, in which its calls have been made.

        Cards that were given away out of sight are a `HIDDEN_EXCHANGE`.
        """
        return ()

    def asking_seat(self, position: Position, state: State) -> int | None:
        """Return the seat that asks about a decision before the play, or None if it does not matter."""
        return state.to_move

    def public_constraints(self, state: State) -> Constraints:
        """Return what every seat knows. The default is where the turned card lies."""
        source = self.rules.turned_from
        if state.turned is None or source is None:
            return Constraints()
        return (
            Constraints(out=(state.turned,))
            if source == STOCK
            else Constraints(hands_with(source, [state.turned]))
        )

    def constraints(self, position: Position, state: State) -> Constraints:
        """Return what the asking seat knows, apart from its own hand."""
        return self.public_constraints(state)

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """Amend the usual plan, in which other seats' known actions are observed and later steps continue."""
        return usual

    def observed_steps(self, state: State) -> tuple[int, ...]:
        """Return the steps whose moves the whole table learns from the action that is taken in this state."""
        return () if state.decision in EXCHANGE_DECISIONS else self.kernel.steps_of(state)

    def latent_steps(self, state: State, seats: Collection[int]) -> tuple[int, ...]:
        """Return steps that lie behind these seats' calls. Each world takes them, for `action_gaps`."""
        return ()

    def action_gaps(
        self, state: State, seats: Collection[int], batch: DealBatch
    ) -> Iterable[tuple[int, ActionGaps]]:
        """Return each of these seats whose calls are not simply observed steps, with their gaps."""
        return ()

    def actions_to_evaluate(
        self, position: Position, state: State, legal: Sequence[Action]
    ) -> Sequence[Action]:
        """Return the actions that advice evaluates, unless it is told which."""
        return legal

    def actions_for_quick_search(
        self, state: State, legal: Sequence[Action], favourite: Action, for_match: bool
    ) -> Sequence[Action]:
        """Return the actions before the play that the `search` player tries beside `strong`'s favourite.

        The default leaves out passes that differ from it by more than one card.
        """
        return [action for action in legal if len({*action.cards} - {*favourite.cards}) <= 1]


def with_stated_cards(state: State, position: Position) -> State:
    """Return the state with each seat dealt the cards that it has played, or is said to hold."""
    played = tuple(state.play.played_by(seat) if state.play else () for seat in range(SEATS))
    return replace(
        state, dealt=merge_hands(hands_with(position.me, position.hand.cards, position.known), played)
    )


def exchange_in(
    kernel: Kernel[Any], state: State, position: Position, giver: int, taker: int, cards: Sequence[Card]
) -> Exchange:
    """Return the exchange that this state decides, with its cards if the asking seat saw them."""
    state = replace(state, mover=giver, play=None)
    steps, ranking = kernel.steps_of(state), ranking_in(state)
    return Exchange(
        tuple(MOVE + step for step in steps),
        giver,
        taker,
        steps_read=() if cards and giver == position.me else steps,
        codes=tuple(ranking.code[card] for card in ranking.pack.in_order(cards)),
        trump=SUITS.index(ranking.trump),
    )


def check_pass_size(position: Position, size: int) -> None:
    for verb, cards in ("passed", position.passed), ("received", position.received):
        if cards and len(cards) != size:
            cause = f"a pass is of {size}" if size else "these rules have no pass"
            raise AgainstTheRules(f"{counted(len(cards), 'card')} cannot have been {verb}: {cause}.")
