"""`Inference`: what a user's position implies about a game's hidden cards, and which actions to search.

Advice deals many **worlds**, which are complete deals that fit what the asking seat has seen, and plays each
one out in the kernel. `positions/` does the work that all games share, and asks a game's `Inference` about
the rest, such as cards that were passed out of sight.

The kernel makes each choice before the play in one or more numbered **steps**, and keeps a deal's facts in
numbered **rows**. `games/kernel.py` and `kernel/layout.py` describe both.
"""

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
from cbsim.rules.cards import SUITS, Card, Hands, hands_with, merge_hands
from cbsim.rules.match import Setup
from cbsim.rules.position import Position
from cbsim.rules.rules import RulesT, State
from cbsim.words import counted

# For each world, how far an action scores below the best alternative, as its seat's policy sees it. A large
# gap means that the seat would hardly have taken the action with those cards.
ActionGaps = NDArray[np.int16]


class Constraints(NamedTuple):
    """What is known of where the cards lie, apart from what the cards played reveal."""

    known: Hands  # by seat: cards that it was dealt or, once the play has begun, that it began the play with
    denied: Mapping[int, Sequence[Card]] = {}  # for any seat: cards that it cannot have
    out: tuple[Card, ...] = ()  # cards that are in no hand, and not in the undealt stock either
    # The seat, or `seating.stock`, from which each world draws one spare card, such as an unseen discard.
    spare_from: int | None = None

    @property
    def denied_by_seat(self) -> tuple[frozenset[Card], ...]:
        return tuple(frozenset(self.denied.get(seat, ())) for seat in range(len(self.known)))


class PlayoutPlan(NamedTuple):
    """Instructions by which the kernel takes up a deal from a position, and plays it out."""

    known_rows: RowValues  # facts that are the same in every world, such as the calls so far
    # Steps that were taken in the open, each with its seat. Other seats' steps are evidence about their
    # hands, so they weight the worlds.
    observed: Mapping[int, int] = {}
    # Passes and discards that have been made out of sight. Worlds are drawn as the hands were afterwards,
    # and each world has its own guess at which cards moved.
    exchanges: tuple[Exchange, ...] = ()
    shared: tuple[int, ...] = ()  # steps that our action cannot affect, simulated once in each world
    continuation: tuple[int, ...] = ()  # steps that are simulated afresh after each of our actions
    ending: Ending = WHOLE_DEAL  # where the play starts, if the earlier tricks are not given
    small_cards: SmallCards | None = None  # if some of the cards played were given as x
    # Sentences on any guess that needed the user's seat or round. `Inference.filled_in` gives the others.
    assumed: tuple[str, ...] = ()


class Inference(Generic[RulesT]):
    """The defaults suit a game in which nothing happens out of sight.

    Any method may raise `InputError` for a position that is impossible. Their main callers are:

    - `positions/replay.py`: `filled_in`, `setup`, `actions_after_calls`, `observed_steps` and `plan`.
    - `positions/question.py`: `asking_seat` and `actions_to_evaluate`.
    - `positions/consistency.py` and `ending.py`: `constraints`. An ending uses only the `known_rows` and
      `assumed` of its plan.
    - `advice/worlds/`: `latent_steps` and `action_gaps`.
    """

    tries_every_seat = False  # if no seat is given, advice averages over all of them
    # Whether to advise the lowest of the bids that are too close to separate, since it can be raised later.
    ties_go_to_lowest_bid = False

    def __init__(self, rules: RulesT, kernel: Kernel[Any]) -> None:
        self.rules = rules
        self.seating = rules.seating
        self.kernel = kernel

    def filled_in(self, position: Position) -> tuple[Position, Sequence[str]]:
        """Fill in what a user may leave out, such as the passes before their own turn.

        Return the position from which to replay the deal, and a sentence on each guess worth checking.
        """
        return position, ()

    def setup(self, position: Position) -> Setup:
        """Return the setup of the deal that the position is from."""
        return position.public_parts

    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        """Return the actions between the calls and the position, such as naming trump or passing cards.

        `state` is the deal after the calls. A pass or discard that was not seen is a `HIDDEN_EXCHANGE`.
        """
        return ()

    def asking_seat(self, position: Position, state: State) -> int | None:
        """Return the seat that asks about a decision before the play, or None if it does not matter."""
        return state.to_move

    def public_constraints(self, state: State) -> Constraints:
        """Return what every seat knows. The default is where the turned card lies."""
        source = self.rules.turned_from
        if state.turned is None or source is None:
            return Constraints(self.seating.hands())
        if source == self.seating.stock:
            return Constraints(self.seating.hands(), out=(state.turned,))
        return Constraints(self.seating.hands({source: [state.turned]}))

    def constraints(self, position: Position, state: State) -> Constraints:
        """Return what the asking seat knows, apart from its own hand."""
        return self.public_constraints(state)

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        """Return how the kernel should take up the deal from this position.

        In the `usual` plan every step so far is `observed`, and every later one is in the `continuation`.
        """
        return usual

    def observed_steps(self, state: State) -> tuple[int, ...]:
        """Return the kernel's steps that the whole table sees when the seat to move acts in this state."""
        return () if state.decision in EXCHANGE_DECISIONS else self.kernel.steps_of(state)

    def latent_steps(self, state: State, seats: Collection[int]) -> tuple[int, ...]:
        """Return the private choices behind these seats' calls, such as how high each was willing to bid.

        Each world simulates those steps, so that `action_gaps` can compare them with the actual calls.
        """
        return ()

    def action_gaps(
        self, state: State, seats: Collection[int], batch: DealBatch
    ) -> Iterable[tuple[int, ActionGaps]]:
        """Yield each of these seats that has `latent_steps`, with how badly its calls fit each world."""
        return ()

    def actions_to_evaluate(
        self, position: Position, state: State, legal: Sequence[Action]
    ) -> Sequence[Action]:
        """Return the actions that advice evaluates, unless the user lists some."""
        return legal

    def actions_for_quick_search(
        self, state: State, legal: Sequence[Action], favourite: Action, for_match: bool
    ) -> Sequence[Action]:
        """Return the actions before the play that the `search` player tries beside `strong`'s favourite.

        The default leaves out any pass of cards that differs from the favourite by more than one card.
        `for_match` says that the player aims to win the match, and not just to score well in this deal.
        """
        return [action for action in legal if len({*action.cards} - {*favourite.cards}) <= 1]


def with_stated_cards(state: State, position: Position) -> State:
    """Return the state with each seat dealt the cards that it has played, or is said to hold."""
    played = tuple(state.play.played_by(seat) if state.play else () for seat in state.rules.seating.seats)
    return replace(
        state, dealt=merge_hands(hands_with(position.me, position.hand.cards, position.known), played)
    )


def exchange_in(
    kernel: Kernel[Any], state: State, position: Position, giver: int, taker: int, cards: Sequence[Card]
) -> Exchange:
    """Describe a pass of cards to the kernel. `cards` is empty if the asking seat did not see them.

    The phase of `state` says which pass is meant, in a game that has more than one.
    """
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
    """Refuse a position in which the cards passed or received are not `size` in number."""
    for verb, cards in ("passed", position.passed), ("received", position.received):
        if cards and len(cards) != size:
            cause = f"a pass is of {size}" if size else "these rules have no pass"
            raise AgainstTheRules(f"{counted(len(cards), 'card')} cannot have been {verb}: {cause}.", verb)
