"""The rows of a deal: `deals[group, row, lane]`, with 32 deals to a group.

Only the kernel layers (`engine`, `policies` and `games`) know these numbers. The layers above use the named
arrays of `DealBatch`. "+ seat" means that the row is the first of four, one for each seat.
"""

# The world, which the sampler sets.
DEALT = 0  # + 4 * seat + suit: the hands as dealt
ME = 16  # the asking seat
WEIGHT = 17  # how many times the deal counts; 0 if it is rejected, or only pads the last group
LOT = 18  # fifteen random bits, for drawing lots between deals
SPARE = 19  # the code of a card drawn at random for the game's own use, such as turning it up
WORLD_ROWS = 20

# What else is known before the play. Zero is always a sound default.
POLICY = 20  # + seat: its policy's index in the lineup
FORCED_MOVE = 24  # one more than a move that the asking seat must make, whichever seat that is
TURNED = 25  # the code of the card turned up; if 0, the spare card is
TOTAL = 26  # + seat: its score in the match so far
BAGS = 30  # + seat: those carried into this deal
MOVE = 34  # + step: the move made at each step before the play
GAME_ROWS = 50  # the first of 18 rows that each game uses as it likes

# Set by the game's `start_play`. From here on, suits are in slots.
HAND = 68  # + 4 * seat + slot
IN_PLAY = 84  # + slot: the cards not known to be out of the deal
TRUMP_SUIT = 88
DEALER_TRUMP = 89  # a trump that the dealer is known to hold
LEADER = 90
ABSENT = 91  # one more than a seat that sits out
BID = 92  # + seat: the tricks that it undertook, or NIL_BID
GOAL = 96  # + seat: the tricks, or points, that its side needs
PASSED = 100  # + slot: the cards that any seat passed, where the rules have a `pass_distance`

# Set by the play.
TRICKS = 104  # + seat
POINTS = 108  # + seat
WINNERS = 112  # + slot: the cards with which the asking seat won a trick

# Set by the game's `score`.
SCORE = 116  # + seat: partners both have their side's
EVENTS = 120  # + seat: the bits that `core/scoring.py` describes
DISTRIBUTION_VALUE = 124  # + seat: its count for the game's `Distribution`
NEXT_BAGS = 128  # + seat: those carried out of this deal

WIN_CHANCE = 132  # the asking seat's chance of finishing first, out of `CERTAIN`
PLAYED = 133  # + turn: the code of every card in order; 0 for a seat that sits out
DEAL_ROWS = PLAYED + 52

# Values that the rows hold.
NIL_BID = 14  # one more than any number of tricks
LARGEST_ROW_TOTAL = 30_000  # match totals are clipped to this, so that they fit 16 bits
