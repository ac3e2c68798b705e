"""The names of the dense card networks' inputs, which `chooser.py` works out. Their order never changes.

Left, across and right are the seats one, two and three turns after the one to play. A card is *unseen* if it
is neither played nor in the hand. A *threat* is an unseen card that a seat still to play may hold, and a
*master* is a card that no unseen one beats. `candidates.py` says which cards are candidates 0 to 3.
"""

from enum import IntEnum, auto


class SuitInput(IntEnum):
    LENGTH = 0
    UNSEEN = auto()
    AT_MOST_ONE_CARD = auto()
    MASTERS = auto()
    THREATS_OVER_CANDIDATE_1 = auto()
    CANDIDATE_1_IS_SAFE = auto()
    THREATS_OVER_CANDIDATE_2 = auto()
    THREATS_OVER_CANDIDATE_3 = auto()
    UNSEEN_OVER_LOWEST = auto()
    HAS_CANDIDATE_1 = auto()
    UNSEEN_OVER_TOP = auto()
    UNSEEN_OVER_SECOND = auto()
    UNSEEN_OVER_THIRD = auto()
    NONE_UNSEEN = auto()
    LEFT_MAY_HOLD = auto()
    LEFT_IS_VOID = auto()
    ACROSS_MAY_HOLD = auto()
    ACROSS_IS_VOID = auto()
    RIGHT_MAY_HOLD = auto()
    RIGHT_IS_VOID = auto()
    LEFT_MAY_BEAT_TOP = auto()
    ACROSS_MAY_BEAT_TOP = auto()
    RIGHT_MAY_BEAT_TOP = auto()
    LATER_SEAT_MAY_RUFF = auto()
    IS_LED = auto()
    HELD_UNDER_ALL_UNSEEN = auto()
    # For ducking.
    UNSEEN_UNDER_LOWEST = auto()
    UNSEEN_UNDER_MIDDLE_CANDIDATE = auto()  # candidate 2, or else 3
    CAN_WIN = auto()
    LOWEST_WINS = auto()
    # For card points.
    CANDIDATE_1_POINTS = auto()
    CANDIDATE_2_POINTS = auto()
    CANDIDATE_3_POINTS = auto()
    CANDIDATE_0_POINTS = auto()
    BIG_COUNTER_RISK = auto()  # it is unseen, and more so for each card held that would capture it
    HOLDS_BIG_COUNTER = auto()


class SeatInput(IntEnum):
    BIAS = 0
    TRICKS_LEFT = auto()
    NEEDS_NOTHING = auto()
    NEEDS_ONE_TRICK = auto()
    # A seat's need is what its side still lacks of its goal. It and the bid are 0 once the goal is settled.
    OWN_NEED = auto()
    OWN_BID = auto()
    LEFT_NEED = auto()
    LEFT_BID = auto()
    ACROSS_NEED = auto()
    ACROSS_BID = auto()
    RIGHT_NEED = auto()
    RIGHT_BID = auto()
    TRUMPS = auto()
    UNSEEN_TRUMPS = auto()
    MASTER_TRUMPS = auto()
    NO_UNSEEN_TRUMPS = auto()
    LEFT_MAY_HOLD_TRUMPS = auto()
    ACROSS_MAY_HOLD_TRUMPS = auto()
    RIGHT_MAY_HOLD_TRUMPS = auto()
    UNSEEN_OVER_TOP_TRUMP = auto()
    SIDE_MASTERS = auto()
    SIDE_SECOND_BEST = auto()  # cards that just one unseen card beats
    RUFFING_CHANCES = auto()
    UNSEEN_OVER_SECOND_TRUMP = auto()
    UNSEEN_OF_SUIT_LED = auto()
    THREATS_OVER_BEST_LED = auto()
    LATER_SEAT_VOID_IN_SUIT_LED = auto()
    IS_RUFFED = auto()
    WINNER_NEED = auto()  # of the seat that is winning the trick, or of the leader before it has led
    WINNER_BID = auto()
    # For partnerships.
    PARTNER_IS_WINNING = auto()
    THREATS_OVER_BEST_RUFF = auto()
    # Whether each seat wants to lose tricks. In Hearts everyone does, so there these say instead who has
    # taken points, which shows whether anyone can still shoot the moon.
    OWN_DUCKS = auto()
    LEFT_DUCKS = auto()
    ACROSS_DUCKS = auto()
    RIGHT_DUCKS = auto()
    WINNER_DUCKS = auto()
    EXIT_CARDS = auto()  # cards that are sure to lose the lead
    # For card points.
    OWN_POINTS = auto()
    LEFT_POINTS = auto()
    ACROSS_POINTS = auto()
    RIGHT_POINTS = auto()
    POINTS_IN_TRICK = auto()
    UNSEEN_UNDER_LOWEST_CARDS = auto()  # over all suits: how easily the seat can be thrown in
    HOLDS_BIG_COUNTER = auto()
    BIG_COUNTER_UNSEEN = auto()
