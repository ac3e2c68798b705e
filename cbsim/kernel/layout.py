"""Which row holds which fact about a deal.

Deals are stored as `deals[group, row, lane]`, with 32 deals to a group and 16 bits to a value. Only `kernel`,
`policy`, `games` and `tables` know these row numbers. The layers above use the named arrays of `DealBatch`.

Cards are encoded in three ways:

- Some cards of one suit are bits, with the ace at bit 12. So a hand takes four rows.
- A single card is a *code*: its bit, with the number of its suit above that.
- Once trumps are known, suits are renumbered so that trumps come first. A suit's new number is its *slot*,
  which is its usual number XOR the trump suit's. Slot 0 is trumps, and 1 to 3 are the side suits.

A *step* is one choice before the card play, such as a bid or one card of a pass. Its result is a *move*: a
small number, or a card's code.

Below, "+ seat" marks the first of four rows, one for each seat. "+ slot" and "+ step" are alike.
"""

# The table that the kernel is compiled for. Code above the kernel asks `Rules.seating`, and `Kernel` refuses
# rules that seat any other number.
SEATS = 4
DEALER = SEATS - 1
ACROSS = 2  # `seat ^ ACROSS` sits opposite, and is the partner in a game that has partners
STOCK = SEATS  # stands in for a seat as the holder of the cards that are not dealt

# Set by dealing: the hidden cards, and the luck that goes with them.
DEALT = 0  # + 4 * seat + suit: the hands as dealt
ME = 16  # the asking seat, which is the one that advice is for
WEIGHT = 17  # how many times the deal counts; 0 if it is rejected, or only pads the last group
RANDOM_KEY = 18  # fifteen random bits, for any random decision about the deal, such as keeping it
SPARE = 19  # the code of a random card, which stands for the turned card or for an unseen discard
STYLE = 20  # + seat: random bits that pick its style of play, if its policy has several
NOISE = 24  # random bits that decide when players make their styles' errors
WORLD_ROWS = 25

# What else is known before the play. Any of these may be left at 0.
POLICY = 25  # + seat: its policy's index in the `Lineup`, which lists the policies at the table
# 1 more than a bid that the asking seat must make, or 0. When that seat differs from deal to deal, so does
# its step, and the bid cannot be written in one MOVE row.
FORCED_MOVE = 29
TURNED = 30  # the code of the card turned up; or 0, to use SPARE for it
TOTAL = 31  # + seat: its score in the match so far
BAGS = 35  # + seat: the bags (Spades' overtricks) carried into this deal
MOVE = 39  # + step: the move made at each step before the play
GAME_ROWS = 55  # the first of 18 rows that each game uses as it likes
REDEAL_SCORE = GAME_ROWS  # + seat, in a game with a `redeal_event`: its score if the cards are dealt again
# In a game with a moon: a bit for each seat that goes for it. Unless the bit SHOOTERS_DECIDED is set too,
# others may choose to: see `policy/moon.py`.
SHOOTERS = GAME_ROWS + 1
SHOOTERS_AT_PASS, SHOOTERS_IN_PLAY = GAME_ROWS + 2, GAME_ROWS + 3  # the same, once they have chosen
PREFERENCES = 73  # the first of 8 rows that say which card each x in the play was: see `small_cards.py`

# Set by the game's `start_play`. From here on, suits are numbered by slot, with trumps first.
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
BONUS_TAKER = 129  # the seat that took the bonus card (Hearts' jack of diamonds), plus 1; or 0

# Set by the game's `score`.
SCORE = 130  # + seat: partners both have their side's
EVENTS = 134  # + seat: the bits that `rules/scoring.py` describes
DISTRIBUTION_VALUE = 138  # + seat: the number in advice's histogram, such as its side's tricks
NEXT_BAGS = 142  # + seat: the bags carried out of this deal

WIN_CHANCE = 146  # the asking seat's chance of winning the match, out of `CERTAIN`
PLAYED = 147  # + turn: the code of every card in order; 0 for a seat that sits out
DEAL_ROWS = PLAYED + 52

# Values that the rows hold.
NIL_BID = 14  # one more than any number of tricks
SHOOTERS_DECIDED = 1 << SEATS
LARGEST_ROW_TOTAL = 30_000  # match totals are clipped to this, so that they fit 16 bits
