"""The rows of a deal: `deals[group, row, lane]`, with 32 deals to a group.

Only the kernel layers (`engine`, `policies` and `games`) know these numbers. The layers above use the named
arrays of `DealBatch`. "+ seat" means that the row is the first of four, one for each seat.
"""

# The table that the kernel is compiled for. Code above the kernel asks `Rules.seating`, and `Kernel` refuses
# rules that seat any other number.
SEATS = 4
DEALER = SEATS - 1
ACROSS = 2  # `seat ^ ACROSS` sits opposite, and is the partner in a game that has partners
STOCK = SEATS  # stands in for a seat as the holder of the cards that are not dealt

# The world, which the sampler sets.
DEALT = 0  # + 4 * seat + suit: the hands as dealt
ME = 16  # the asking seat
WEIGHT = 17  # how many times the deal counts; 0 if it is rejected, or only pads the last group
LOT = 18  # fifteen random bits, for drawing lots between deals
SPARE = 19  # the code of a card drawn at random for the game's own use, such as turning it up
STYLE = 20  # + seat: random bits, which pick its style if its policy has several
NOISE = 24  # random bits, from which the styles' errors follow
WORLD_ROWS = 25

# What else is known before the play. Zero is always a sound default.
POLICY = 25  # + seat: its policy's index in the lineup
FORCED_MOVE = 29  # one more than a move that the asking seat must make, whichever seat that is
TURNED = 30  # the code of the card turned up; if 0, the spare card is
TOTAL = 31  # + seat: its score in the match so far
BAGS = 35  # + seat: those carried into this deal
MOVE = 39  # + step: the move made at each step before the play
GAME_ROWS = 55  # the first of 18 rows that each game uses as it likes
REDEAL_SCORE = GAME_ROWS  # + seat, in a game with a `redeal_event`: its score if the cards are dealt again
PREFERENCES = 73  # the first of 8 rows that say which card each x in the play was: see `small_cards.py`

# Set by the game's `start_play`. From here on, suits are in slots.
HAND = 81  # + 4 * seat + slot
IN_PLAY = 97  # + slot: the cards not known to be out of the deal
TRUMP_SUIT = 101
DEALER_TRUMP = 102  # a trump that the dealer is known to hold
LEADER = 103
ABSENT = 104  # a bit for each seat that sits out
BID = 105  # + seat: the tricks that it undertook, or NIL_BID
GOAL = 109  # + seat: the tricks, or points, that its side needs
PASSED = 113  # + slot: the cards that any seat passed, where the rules have a `pass_distance`

# Set by the play.
TRICKS = 117  # + seat
POINTS = 121  # + seat
WINNERS = 125  # + slot: the cards with which the asking seat won a trick
BONUS_TAKER = 129  # one more than the seat that took the bonus card, where the rules have one

# Set by the game's `score`.
SCORE = 130  # + seat: partners both have their side's
EVENTS = 134  # + seat: the bits that `rules/scoring.py` describes
DISTRIBUTION_VALUE = 138  # + seat: its count for the game's `Distribution`
NEXT_BAGS = 142  # + seat: those carried out of this deal

WIN_CHANCE = 146  # the asking seat's chance of finishing first, out of `CERTAIN`
PLAYED = 147  # + turn: the code of every card in order; 0 for a seat that sits out
DEAL_ROWS = PLAYED + 52

# Values that the rows hold.
NIL_BID = 14  # one more than any number of tricks
LARGEST_ROW_TOTAL = 30_000  # match totals are clipped to this, so that they fit 16 bits
