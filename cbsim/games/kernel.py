"""`Kernel`: the base class for a game's compiled half, which bids, passes and scores 32 deals at once.

The kernel sees everything before the card play as a fixed list of *steps*. A step is one choice, such as a
bid or one card of a pass, and leaves a number called its *move*. A subclass lists its steps, supplies the
compiled functions for them and for scoring, and translates between moves and the plain rules' actions.
Dealing and the card play are shared by all games, in the packages `kernel` and `policy`.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Generic, NamedTuple

from cbsim.errors import InputError
from cbsim.kernel.batch import RowValues
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.layout import MOVE, SEATS
from cbsim.policy.features import CardFeatures
from cbsim.policy.observation import StepKind
from cbsim.rules.actions import Action, give_cards
from cbsim.rules.ranking import Ranking
from cbsim.rules.rules import RulesT, State


class TrainedOn(NamedTuple):
    """The shipped weights that suit some house rules."""

    name: str = "standard"  # of a file in the game's `weights` folder, without the .npz
    extra_tricks: float = 0  # to add to a hand's value, under scoring that the weights were not trained for
    shooter: str | None = None  # in a game with a moon, the name of the weights that go for it


def ranking_in(state: State) -> Ranking:
    """Return the ranking by which a card that is passed or discarded is encoded as a move."""
    return state.rules.ranking(state.trump or state.rules.spec.suit_in_slot_0)


class Kernel(ABC, Generic[RulesT]):
    """One game's compiled code, under one set of house rules.

    `Simulator` sends a batch through `reject`, `observe` for each step, `start_play`, the card play and
    `score`.
    """

    # The sets of inputs that its card networks may have. A weights file that names none has the first, and
    # training takes the last, so a house rule that needs its own inputs moves its set to the end.
    card_features: tuple[CardFeatures, ...]
    step_kinds: tuple[StepKind, ...] = ()
    steps: tuple[StepKind, ...] = ()  # the kind of each step, in order; at most 16
    trained_on = TrainedOn()
    default_playouts = 2_000_000  # for one piece of advice

    def __init__(self, rules: RulesT) -> None:
        if rules.seating.size != SEATS:
            raise InputError(
                f"these rules of {rules.spec.title} seat {rules.seating.size} players, "
                f"but cbsim can simulate only tables of {SEATS}."
            )
        self.rules = rules

    def steps_of(self, state: State) -> tuple[int, ...]:
        """Return the steps that make up the decision at hand, such as one for each card of a pass."""
        return ()

    def encode(self, state: State, action: Action) -> RowValues:
        """Return the rows that make the kernel take this action. The default handles passes and discards."""
        code = ranking_in(state).code
        return {
            MOVE + step: code[card] for step, card in zip(self.steps_of(state), action.cards, strict=False)
        }

    def decode(self, state: State, moves: Sequence[int]) -> Action:
        """Decode the kernel's action from its moves by step. The default handles passes and discards."""
        card = ranking_in(state).card
        return give_cards(self.rules.pack.in_order(card[moves[step]] for step in self.steps_of(state)))

    def reject(self, deals: Buffer) -> None:
        """Give no weight to deals that the rules or the known facts rule out. The default keeps them all."""

    def reject_before_exchanges(self, deals: Buffer) -> None:
        """Give no weight to deals that are ruled out once the cards that were passed are put back."""

    def observe(
        self, deals: Buffer, observations: Buffer, step: int, trump_tried: int, needs_inputs: bool
    ) -> None:
        """Describe one step to the seat that must take it, in the rows that `policy/observation.py` lists.

        A game with steps must implement this, and must not read a later step's move. It runs once for each
        trump suit that the mover could name, which `trump_tried` counts from 0. If every policy is `random`,
        `needs_inputs` is false, and it need write only the mover and the legal moves.
        """

    @abstractmethod
    def start_play(self, deals: Buffer) -> None:
        """After the last step, make any exchanges, and set trump, the leader and what each seat needs."""

    @abstractmethod
    def score(self, deals: Buffer) -> None:
        """Turn tricks and points into scores and events."""
