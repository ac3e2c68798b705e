"""The numbers of the rows that say how far each table's deal has got, and what its seats have seen.

A row holds one 16-bit value for each table. A comment such as "+ seat" marks the first of several rows.

The kernel moves the trump suit into slot 0, but here a set of cards has a row for each real suit. Within the
row each card has a field that counts its copies: one bit wide, or two for a double pack. So one set of cards
can be added to another, or subtracted from it.
"""

from cbsim.rules.actions import Decision

# Whose turn it is.
PHASE = 0  # the number of a phase before the play, or one of the values below
OUTSIDE = 1  # a bit for each seat at whose turn the table pauses
SEAT = 2  # the seat to move
DECISION = 3  # what that seat must decide, as an index of DECISIONS, or NOTHING while no seat is asked
ANSWER = 4  # the id of the action that the seat has chosen, or NOTHING
TURNS_BEFORE_PLAY = 5  # how many have been taken
TURN = 6  # how many turns of the play have been taken
LEGAL = 7  # + id // 16: a bit for each legal action
LEGAL_ROWS = 18  # enough for Pinochle's bids

# What the whole table has seen.
TRUMP = 25  # a bit for the trump suit, once there is one
DIRECTION = 26  # bit n is set if cards are passed to the seat n turns later
ROUND = 27
TURNED = 28  # + suit
TOTAL = 32  # + seat: its score in the match, in stakes
BAGS = 36  # + seat
CALLS = 40  # + seat: how many calls it has made
BID = 44  # + seat: its highest bid
CALLED = 48  # + seat: a bit for each of its calls that is not a number
MELD = 52  # + 4 * seat + suit
PLAYED = 68  # + 4 * seat + suit
VOIDS = 84  # + seat: a bit for each suit that it has failed to follow
WON = 88  # + seat
POINTS = 92  # + seat
TRICK = 96  # + suit
LED = 100  # a bit for the suit that was led
WINNING_CARD = 101  # + suit
WINNING = 105  # + seat: 1 if it played the card that is winning the trick

# What only one seat has seen, each + 4 * seat + suit.
DEALT = 109
HAND = 125  # after any exchange. Cards that it plays stay in this
GAVE = 141

# Worked out for the seat that is asked, when it is observed.
HELD = 157  # + suit
RECEIVED = 161  # + suit
SEAT_BIT = 165
DECISION_BIT = 166

PLAYED_BY = 167  # + turn: the seat that played that card
PROGRESS_ROWS = PLAYED_BY + 52

# Values that the rows hold.
NOTHING = -1
EMPTY, IN_PLAY, OVER = -1, -2, -3  # in the PHASE row of a table that is in no phase
DECISIONS = tuple(Decision)
LARGEST_COUNT = 127  # the most that fits in one of an observation's signed bytes
