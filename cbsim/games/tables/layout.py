"""The rows that say how far each table's deal has got, and what its seats have seen.

Cards here go by their own suits, and not by slots. Each card has a field in its suit's row, one bit wide or
in a double pack two, which counts its copies. So hands can be added and subtracted.
"""

from cbsim.rules.actions import Decision

# Whose turn it is.
PHASE = 0  # the number of a phase before the play, or one of the values below
OUTSIDE = 1  # a bit for each seat that the kernel stops for
SEAT = 2  # the one that it has stopped for
DECISION = 3  # that seat's, as an index of DECISIONS, or NOTHING while no seat is asked
ANSWER = 4  # the id of the action that the seat has chosen, or NOTHING
TURNS_BEFORE_PLAY = 5  # so far
TURN = 6  # in the play
LEGAL = 7  # + id // 16: a bit for each action
LEGAL_ROWS = 18  # enough for Pinochle's bids

# What the whole table has seen.
TRUMP = 25  # a bit for its suit, once there is one
DIRECTION = 26  # a bit for how many seats on a pass goes
ROUND = 27
TURNED = 28  # + suit
TOTAL = 32  # + seat: its score in the match, in stakes
BAGS = 36  # + seat
CALLS = 40  # + seat: how many it has made
BID = 44  # + seat: its last
CALLED = 48  # + seat: a bit for each of its calls that is not a number
MELD = 52  # + 4 * seat + suit
PLAYED = 68  # + 4 * seat + suit
VOIDS = 84  # + seat: a bit for each suit that it has failed to follow
WON = 88  # + seat
POINTS = 92  # + seat
TRICK = 96  # + suit
LED = 100  # a bit for its suit
WINNING_CARD = 101  # + suit
WINNING = 105  # + seat: 1 if that card is its own

# What only one seat has seen, each + 4 * seat + suit.
DEALT = 109
HAND = 125  # with the cards that it has played
GAVE = 141

# Worked out for the seat that is asked, when it is observed.
HELD = 157  # + suit
RECEIVED = 161  # + suit
SEAT_BIT = 165
DECISION_BIT = 166

PLAYED_BY = 167  # + turn: the seat
PROGRESS_ROWS = PLAYED_BY + 52

# Values that the rows hold.
NOTHING = -1
EMPTY, IN_PLAY, OVER = -1, -2, -3  # in place of a phase
DECISIONS = tuple(Decision)
LARGEST_COUNT = 127  # that an observation can show
