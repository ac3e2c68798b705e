"""How a game puts a choice before the card play to a policy.

Each such choice is a *step*: a bid, a call, or one card of a pass. Its answer is a *move*, which is either a
number from a short list, such as a bid, or the code of one card to give away.

For each step, the game's `observe` fills in an *observation*: who is to move, the legal moves, what that seat
can see, and `basic`'s *values*, such as its count of the hand's tricks. A network may then replace the values
with its own, and `steps.py` turns them into a move. A policy is given only the observation, so it has no way
to see another hand.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

from cbsim.kernel.buffers import Buffer, new_buffer
from cbsim.kernel.simd.lanes import Lanes, Operand, Rows, highest, load, lowest, splat, store, where
from cbsim.kernel.simd.tracing import traced
from cbsim.policy.features import StepFeatures
from cbsim.policy.network import OUTPUTS
from cbsim.rules.cards import SUIT_SHIFT

# The rows of an observation. "+ slot" marks four rows, one for each suit, with the trump suit under
# consideration first.
MOVER = 0  # the seat that is to choose
LEGAL_MOVES = 1  # a bit for each move or candidate; none in a deal where this step does not arise
OWN_HAND = 2  # + slot: the mover's hand
GIVABLE = 6  # + slot: the cards that it might give away
SUIT_CONTEXT = 10  # + slot: the game's two inputs about that suit
SEAT_CONTEXT = 14  # the first of eight rows, for the game's inputs about the seat
# Values are in fixed point, with ONE for 1.
VALUE = 22  # + VALUES_PER_TRUMP * trump tried + output, for numbered moves; + candidate, for cards
GIVE_CANDIDATE = 38  # + OUTPUTS * slot + output: a card's code, or 0
POINTLESS_MOVES = 54  # a bit for each legal move that only `random` would make, since it is sure to lose
# The last rows are written by strategies.
WANTED = 55  # + slot: the cards among which a rule has the mover choose one to give, if any rule fired
# In reading a move that was seen: a bit for each move of the policy that a rule would have turned into the
# one seen, and a bit for the one seen if a rule would have turned it into another.
OVERRULED = 59
OBSERVATION_ROWS = 60

VALUES_PER_TRUMP = 2
MOST_SEAT_CONTEXT = 16
GIVE_CANDIDATES = 4 * OUTPUTS
EVERY_MOVE = -1  # as the legal moves of a step that gives a card, until `write_give_candidates` narrows them


class MoveScore(NamedTuple):
    """How one move is scored: `slope` times one of the values, less `cost`. The best legal move is made."""

    value: int  # which of the observation's values, counting from the row VALUE
    slope: int = 1
    cost: float = 0
    per_trick: float = 0  # how much one trick adds to the value, which is what boldness acts on


SCORES_ZERO = MoveScore(0, slope=0)  # for a pass, which is made if every other move's value is negative


def nearest_number(numbers: Iterable[int]) -> tuple[MoveScore, ...]:
    """Return the scores for moves such as bids, so that the best is the number nearest to the first value.

    Minimising (n - value)**2 is the same as maximising n * value - n**2 / 2.
    """
    return tuple(MoveScore(0, number, number * number / 2, per_trick=1) for number in numbers)


@dataclass(frozen=True)
class StepKind:
    """One kind of choice before the card play, such as a bid or a pass. Each kind has its own network.

    For numbered moves, the network's first two outputs are each summed over the suits, to give two values.
    For a card to give away, each candidate card has an output, which is its value.
    """

    name: str  # of its network, in a weights file
    features: tuple[StepFeatures, ...]  # the sets that its network may have, oldest first
    moves: tuple[MoveScore, ...] = ()  # none, if the move is a card to give away
    trumps_tried: int = 1  # the hand is observed once for each trump suit that the mover could choose
    best_may_be_barred: bool = False  # a rule may forbid the best move, as Oh Hell's hook does
    is_optional: bool = False  # weights may lack its network, and then take `basic`'s values

    def __hash__(self) -> int:
        return hash(self.name)  # hashing every input at each step would be slow

    @property
    def gives_card(self) -> bool:
        return not self.moves

    @property
    def move_scores(self) -> tuple[MoveScore, ...]:
        return self.moves or tuple(map(MoveScore, range(GIVE_CANDIDATES)))


def new_observations(groups: int) -> Buffer:
    observations = new_buffer(groups, OBSERVATION_ROWS)
    observations[:, WANTED:OVERRULED] = 0
    return observations


@traced
def begin_observation(observation: Rows, mover: Operand, legal_moves: Operand) -> None:
    store(observation, MOVER, mover)
    store(observation, LEGAL_MOVES, legal_moves)
    store(observation, POINTLESS_MOVES, 0)
    store(observation, OVERRULED, 0)


@traced
def choosable_cards(observation: Rows, slot: int) -> Lanes:
    """Return the cards of a suit among which the mover chooses one to give."""
    wanted = [load(observation, WANTED + each) for each in range(4)]
    any_wanted = (wanted[0] | wanted[1] | wanted[2] | wanted[3]) != 0
    return where(any_wanted, load(observation, WANTED + slot), load(observation, GIVABLE + slot))


@traced
def write_give_candidates(observation: Rows) -> None:
    """Write the cards that a policy may choose to give: each suit's highest, its lowest, and the next two.

    The next two are counted from the top. LEGAL_MOVES is narrowed to the candidates that exist.
    """
    legal = splat(0)
    for slot in range(4):
        cards = choosable_cards(observation, slot)
        for output in range(OUTPUTS):
            index = OUTPUTS * slot + output
            card = lowest(cards) if output == 1 else highest(cards)
            store(observation, GIVE_CANDIDATE + index, (card | (slot << SUIT_SHIFT)) & (card != 0))
            cards ^= card
            legal |= (card != 0) & (1 << index)
    store(observation, LEGAL_MOVES, legal & load(observation, LEGAL_MOVES))
