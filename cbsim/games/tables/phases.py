"""Phases: a game's turns before the play, in the order that its rules have them.

The kernel's steps suit policies, which may settle a whole auction at once. An outside player has to be asked
turn by turn. Arrays here are [group, lane], and an action is its id.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.games.kernel import Kernel
from cbsim.games.tables.actions import CODE_NUMBERS, ActionSpace, code_numbers
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.layout import MOVE
from cbsim.policy.observation import GIVABLE, LEGAL_MOVES, MOVER
from cbsim.rules.actions import Action, Decision

if TYPE_CHECKING:
    from cbsim.games.tables.batch import TableBatch

Values = NDArray[np.int16]
Mask = NDArray[np.bool_]
KernelT = TypeVar("KernelT", bound=Kernel[Any])


class Phase(ABC):
    """One turn, which arises at some tables and not at others."""

    decision: Decision
    repeats = False  # until it no longer arises

    @abstractmethod
    def movers(self, tables: "TableBatch") -> tuple[Values, Mask]:
        """Return whose turn it is, and where it arises. The next two methods follow a call of this."""

    @abstractmethod
    def policy_actions(self, tables: "TableBatch", lanes: Mask) -> Values:
        """Return what each mover's policy does, in at least these lanes."""

    @abstractmethod
    def allow(self, tables: "TableBatch", lanes: Mask) -> None:
        """Tell the tables which actions are legal in these lanes."""

    @abstractmethod
    def take(self, tables: "TableBatch", lanes: Mask, actions: Values) -> None:
        """Write actions in the deals of these lanes. The other lanes hold some id, but any."""


class StepPhase(Phase):
    """A turn that is one of the kernel's steps."""

    def __init__(self, decision: Decision, step: int) -> None:
        self.decision, self.step = decision, step

    def movers(self, tables: "TableBatch") -> tuple[Values, Mask]:
        observations = tables.observe(self.step)
        return observations[:, MOVER], observations[:, LEGAL_MOVES] != 0

    def _policy_moves(self, tables: "TableBatch", lanes: Mask) -> Values:
        return np.asarray(tables.policy_moves(lanes, range(self.step, self.step + 1))[0])


class CallPhase(StepPhase):
    """A step with numbered moves, which stand for these actions. They may differ by the suit turned up."""

    def __init__(
        self, decision: Decision, step: int, space: ActionSpace, *by_turned_suit: Sequence[Action | None]
    ) -> None:
        super().__init__(decision, step)
        self._ids = np.array([space.ids(actions) for actions in by_turned_suit])  # [suit, move]
        self._moves = np.full((len(self._ids), len(space.actions)), -1, np.int16)  # [suit, id]
        for moves, ids in zip(self._moves, self._ids, strict=True):
            moves[ids[ids >= 0]] = np.flatnonzero(ids >= 0)
        self._move_bits = np.where(self._moves >= 0, 1 << self._moves.clip(0), 0)[:, len(space.cards) :]

    def _suits(self, tables: "TableBatch") -> Values | int:
        return tables.turned_suits() if len(self._ids) > 1 else 0

    def policy_actions(self, tables: "TableBatch", lanes: Mask) -> Values:
        return np.asarray(self._ids[self._suits(tables), self._policy_moves(tables, lanes)])

    def allow(self, tables: "TableBatch", lanes: Mask) -> None:
        legal_moves = tables.observations[:, LEGAL_MOVES, :, None]
        tables.allow_calls(lanes, (legal_moves & self._move_bits[self._suits(tables)]) != 0)

    def take(self, tables: "TableBatch", lanes: Mask, actions: Values) -> None:
        np.copyto(tables.deals[:, MOVE + self.step], self._moves[self._suits(tables), actions], where=lanes)


class GivePhase(StepPhase):
    """A step that gives one card away. Those that the rules allow are in the observation's `legal_rows`."""

    def __init__(self, decision: Decision, step: int, legal_rows: int = GIVABLE) -> None:
        super().__init__(decision, step)
        self._legal_rows = legal_rows

    def policy_actions(self, tables: "TableBatch", lanes: Mask) -> Values:
        numbers = code_numbers(self._policy_moves(tables, lanes))
        return np.asarray(tables.space.card_codes.cards[CODE_NUMBERS * tables.suits_in_slot_0() + numbers])

    def allow(self, tables: "TableBatch", lanes: Mask) -> None:
        tables.allow_giving(lanes, self._legal_rows)

    def take(self, tables: "TableBatch", lanes: Mask, actions: Values) -> None:
        cards = len(tables.space.cards) * tables.suits_in_slot_0() + actions * lanes
        np.copyto(tables.deals[:, MOVE + self.step], tables.space.card_codes.codes[cards], where=lanes)


class Phases(Generic[KernelT]):
    """The last of a game's five interfaces. The default suits one whose steps, if any, each give a card."""

    def __init__(self, kernel: KernelT) -> None:
        self.kernel = kernel

    def calls(self) -> Sequence[Action]:
        """Return every action of this deal that is not a card."""
        return ()

    def in_order(self, space: ActionSpace) -> Sequence[Phase]:
        return [GivePhase(Decision(kind.name), step) for step, kind in enumerate(self.kernel.steps)]

    def prepare(self, tables: "TableBatch", lanes: Mask) -> None:
        """Take any steps that the policies keep to themselves, in lanes that have just been dealt."""

    def are_played(self, deals: Buffer) -> Mask | bool:
        """Return which deals go on to the play once their phases are over."""
        return True

    def meld(self, deals: Buffer) -> Buffer | None:
        """Return the cards that each seat lays out once the play is started, in rows of 4 * seat + slot."""
        return None
