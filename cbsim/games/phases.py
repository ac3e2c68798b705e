"""A game's phases: its turns before the play, taken one at a time at many tables.

The kernel's *steps* suit its own policies, and need not be the turns of the plain rules. Pinochle's kernel
settles a whole auction at once, and Euchre's takes the discard before the defenders' calls. A user's bot or a
learner in `Env` must be asked each turn in the rules' order, so a game lists those turns here as *phases*.
Most are just one of the kernel's steps, and get their mover and their legal moves from it.

The `tables` package runs the phases. Arrays here are [group, lane], as in the kernel, with one lane for each
table. An action is given as its id in an `ActionSpace`.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Any, Generic, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from cbsim.games.kernel import Kernel
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.layout import MOVE, SPARE
from cbsim.policy.observation import GIVABLE, LEGAL_MOVES, MOVER
from cbsim.rules.actions import Action, Decision, names_of, play_card
from cbsim.rules.cards import SUIT_SHIFT
from cbsim.rules.rules import Rules

Values = NDArray[np.int16]
Mask = NDArray[np.bool_]
KernelT = TypeVar("KernelT", bound=Kernel[Any])


class ActionSpace:
    """Every action of a game, numbered from 0: the pack's cards, and then the calls.

    A card has one id, whether it is played or given away. "Calls" are all the other actions.
    """

    def __init__(self, rules: Rules, calls: Iterable[Action]) -> None:
        self.cards = tuple(rules.pack.bit)
        self.calls = tuple(dict.fromkeys(calls))
        self.actions = (*map(play_card, self.cards), *self.calls)
        self.names = names_of(self.actions)
        self.id_of = {action: number for number, action in enumerate(self.actions)}
        self.id_named = {name: number for number, name in enumerate(self.names)}

    def ids(self, actions: Iterable[Action | None]) -> Values:
        """Return the id of each action, with -1 for one that these rules never allow."""
        return np.array([-1 if each is None else self.id_of.get(each, -1) for each in actions], np.int16)


class Tables(Protocol):
    """What a phase can read and do at the tables that it is run on."""

    deals: Buffer  # the kernel's rows
    observations: Buffer  # as the last call of `observe` left them

    @property
    def space(self) -> ActionSpace: ...

    def observe(self, step: int) -> Buffer:
        """Have the kernel work out who takes this step and what they may do, and return `observations`."""

    def policy_moves(self, lanes: Mask, steps: range) -> Values:
        """Return the moves that the policies would make in these lanes, as [step, group, lane]."""

    def write(self, row: int, lanes: Mask, values: Values) -> None:
        """Write the values in one of the deals' rows, in these lanes."""

    def allow_calls(self, lanes: Mask, calls: Mask) -> None:
        """Set the legal actions in these lanes, from a mask of [one of those lanes, call] or just [call]."""

    def allow_giving(self, lanes: Mask, first_row: int) -> None:
        """Set the legal actions in these lanes to the hand that starts at this row of `observations`."""

    def ids_of_cards(self, codes: Values) -> Values:
        """Return the ids of cards that are given as the kernel's codes, which depend on each lane's trump."""

    def codes_of_cards(self, ids: Values) -> Values:
        """Return the kernel's codes of cards that are given as ids."""


class Phase(ABC):
    """One turn before the play. It may arise at some tables and not at others."""

    decision: Decision
    repeats = False  # whether it is taken again and again, until it no longer arises

    @abstractmethod
    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        """Return whose turn it is, and where it arises. This is called before `policy_actions` or `allow`."""

    @abstractmethod
    def policy_actions(self, tables: Tables, lanes: Mask) -> Values:
        """Return what each mover's policy does. Only the values in these lanes are used."""

    @abstractmethod
    def allow(self, tables: Tables, lanes: Mask) -> None:
        """Tell the tables which actions are legal in these lanes."""

    @abstractmethod
    def take(self, tables: Tables, lanes: Mask, actions: Values) -> None:
        """Write the actions into the deals of these lanes. In the other lanes `actions` means nothing."""


class StepPhase(Phase):
    """A turn that is one of the kernel's steps."""

    def __init__(self, decision: Decision, step: int) -> None:
        self.decision, self.step = decision, step

    def movers(self, tables: Tables) -> tuple[Values, Mask]:
        observations = tables.observe(self.step)
        return observations[:, MOVER], observations[:, LEGAL_MOVES] != 0

    def _policy_moves(self, tables: Tables, lanes: Mask) -> Values:
        return np.asarray(tables.policy_moves(lanes, range(self.step, self.step + 1))[0])


class CallPhase(StepPhase):
    """A step whose moves are numbered, and stand for a list of calls.

    Give one list, or one for each suit if the calls depend on the suit that was turned up.
    """

    def __init__(
        self, decision: Decision, step: int, space: ActionSpace, *by_turned_suit: Sequence[Action | None]
    ) -> None:
        super().__init__(decision, step)
        self._ids = np.array([space.ids(actions) for actions in by_turned_suit])  # [suit, move]
        self._moves = np.full((len(self._ids), len(space.actions)), -1, np.int16)  # [suit, id]
        for moves, ids in zip(self._moves, self._ids, strict=True):
            moves[ids[ids >= 0]] = np.flatnonzero(ids >= 0)
        self._move_bits = np.where(self._moves >= 0, 1 << self._moves.clip(0), 0)[:, len(space.cards) :]

    def _of_turned_suit(self, tables: Tables, by_suit: Values, index: Values) -> Values:
        """Return `by_suit[the suit turned up, index]` in each lane."""
        if len(by_suit) > 1:
            index = index + by_suit.shape[1] * (tables.deals[:, SPARE] >> SUIT_SHIFT)
        return by_suit.take(index)

    def policy_actions(self, tables: Tables, lanes: Mask) -> Values:
        return self._of_turned_suit(tables, self._ids, self._policy_moves(tables, lanes))

    def allow(self, tables: Tables, lanes: Mask) -> None:
        legal_moves, bits = tables.observations[:, LEGAL_MOVES][lanes], self._move_bits
        if len(bits) > 1:
            bits = bits.take(tables.deals[:, SPARE][lanes] >> SUIT_SHIFT, axis=0)
        tables.allow_calls(lanes, (legal_moves[:, None] & bits) != 0)

    def take(self, tables: Tables, lanes: Mask, actions: Values) -> None:
        tables.write(MOVE + self.step, lanes, self._of_turned_suit(tables, self._moves, actions))


class GivePhase(StepPhase):
    """A step that passes or discards one card. The observation has the legal cards from `legal_rows` on."""

    def __init__(self, decision: Decision, step: int, legal_rows: int = GIVABLE) -> None:
        super().__init__(decision, step)
        self._legal_rows = legal_rows

    def policy_actions(self, tables: Tables, lanes: Mask) -> Values:
        return tables.ids_of_cards(self._policy_moves(tables, lanes))

    def allow(self, tables: Tables, lanes: Mask) -> None:
        tables.allow_giving(lanes, self._legal_rows)

    def take(self, tables: Tables, lanes: Mask, actions: Values) -> None:
        tables.write(MOVE + self.step, lanes, tables.codes_of_cards(actions * lanes))


class Phases(Generic[KernelT]):
    """A game's list of phases. This default suits a game whose steps, if it has any, each give a card."""

    def __init__(self, kernel: KernelT) -> None:
        self.kernel = kernel

    def calls(self) -> Sequence[Action]:
        """Return every action of this deal that is not a card. Trained bots depend on their order."""
        return ()

    def in_order(self, space: ActionSpace) -> Sequence[Phase]:
        """Return the phases, in the order in which the plain rules take those turns."""
        return [GivePhase(Decision(kind.name), step) for step, kind in enumerate(self.kernel.steps)]

    def prepare(self, tables: Tables, lanes: Mask) -> None:
        """In lanes that have just been dealt, take any steps that are a policy's plan rather than a turn."""

    def are_played(self, deals: Buffer) -> Mask | bool:
        """Return which deals go on to the play after their phases, and are not thrown in or conceded."""
        return True

    def meld(self, deals: Buffer) -> Buffer | None:
        """Return the cards that each seat lays out as the play starts, in rows of 4 * seat + slot."""
        return None
