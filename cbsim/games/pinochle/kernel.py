"""Pinochle's compiled stages.

The steps are each seat's favourite trump, each seat's limit for the auction, the cards passed and the
cards returned. The auction then needs no steps of its own: a seat bids one more until it reaches its limit.
"""

from cbsim.cards import DEALER, SEATS
from cbsim.engine.deals import (
    CALL,
    CALLED,
    DEALT,
    EVENTS,
    FIRST_EVENT,
    GOAL,
    HAND,
    HAUL,
    LEADER,
    MADE,
    MOVE,
    NOTE,
    POINTS,
    SCORE,
    TRICKS,
    WEIGHT,
    WHOLE_SUIT,
    Deals,
    in_slot,
    pick,
    put_in,
    take_out,
)
from cbsim.engine.jit import inline, kernel
from cbsim.engine.lanes import Lanes, Rows, anywhere, count, each, least, load, most, scratch, store, where
from cbsim.engine.network import ONE, OUTPUTS, YES, put_pair
from cbsim.engine.rules import TRUMP
from cbsim.engine.slate import (
    CANDIDATE,
    CONTEXT,
    FREE,
    MARK,
    MOVER,
    OFFERED,
    OPINION,
    SEEN,
    lay_out,
    offer_cards,
    show_hand,
)

# Each is the bit of a first copy, with the second just below.
ACE, TEN, KING, QUEEN, JACK, NINE = (1 << bit for bit in range(12, 0, -2))
TWINS = (ACE | TEN | KING | QUEEN | JACK | NINE) >> 1
SUIT, COUNTERS = 3 * TWINS, 3 * (ACE | TEN | KING) >> 1
SPADES, DIAMONDS = 0, 2

RUN, PINOCHLE = (15, 150), (4, 30)  # single and double
AROUNDS = 10, 8, 6, 4  # aces to jacks; a double is ten times as much
SET, SETS = FIRST_EVENT, FIRST_EVENT << 1

FIRST_LIMIT, FIRST_PASS = SEATS, 2 * SEATS  # steps
LOWEST_RUNG, RUNG, RUNGS = 10, 2, 15  # a limit is so far above the seat's own meld
PARTNER_MARGIN, HIGHEST_BID = 6, 250

# Given: the auction so far, and one more than each meld that was shown.
HIGH, HOLDER, PASSED, TURN, MELD_SHOWN = range(NOTE, NOTE + 5)
# Worked out.
DECLARER, BID, LIMIT = range(MELD_SHOWN + SEATS, MELD_SHOWN + SEATS + 3)
MELD = LIMIT + SEATS


@inline
def _sets(cards: Lanes, wanted: int) -> tuple[Lanes, Lanes]:
    """How many times a suit has all these cards, and the ones that it uses."""
    once, twice = (cards & wanted) == wanted, (cards & wanted >> 1) == wanted >> 1
    return -(once + twice), once & wanted | twice & wanted >> 1


@inline
def _priced(times: Lanes, single: int, double: int, bonus: bool) -> Lanes:
    return where(times == 2, double if bonus else 2 * single, single * times)


@inline
def _meld(rows: Rows, hand: int, trump: Lanes, bonus: bool, used: Rows) -> Lanes:
    """A hand's meld. The cards that it uses are left in `used[slot]`."""
    trumps, everywhere = load(rows, hand + TRUMP), each(-1)
    runs, in_runs = _sets(trumps, ACE | TEN | KING | QUEEN | JACK)
    points = _priced(runs, RUN[0], RUN[1], bonus) - 4 * runs + count(trumps & 3 * NINE >> 1)
    for slot in range(4):
        marriages, married = _sets(load(rows, hand + slot), KING | QUEEN)
        points += marriages * (4 if slot == TRUMP else 2)
        everywhere &= load(rows, hand + slot)
        store(used, slot, married | in_runs | trumps & 3 * NINE >> 1 if slot == TRUMP else married)
    around = each(0)
    for rank in range(4):
        times, cards = _sets(everywhere, KING >> 2 * (rank - 1) if rank else ACE)
        points, around = points + _priced(times, AROUNDS[rank], 10 * AROUNDS[rank], bonus), around | cards
    queens, jacks = pick(rows, hand, trump ^ SPADES), pick(rows, hand, trump ^ DIAMONDS)
    pinochles, pair = _sets(queens & 3 * QUEEN >> 1 | jacks & 3 * JACK >> 1, QUEEN | JACK)
    for slot in range(4):
        own = ((trump ^ slot) == SPADES) & 3 * QUEEN >> 1 | ((trump ^ slot) == DIAMONDS) & 3 * JACK >> 1
        store(used, slot, load(used, slot) | around | pair & own)
    return points + _priced(pinochles, PINOCHLE[0], PINOCHLE[1], bonus)


@inline
def _mark(slate: Rows, trump: Lanes) -> None:
    for slot in range(4):
        put_pair(slate, MARK + slot, ((trump ^ slot) == SPADES) & YES, ((trump ^ slot) == DIAMONDS) & YES)


@kernel
def present_hand(deals: Deals, slates: Deals, step: int, view: int, bonus: bool, thinking: bool) -> None:
    seat, used = step % SEATS, scratch(4)
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        store(slate, MOVER, seat)
        store(slate, OFFERED, 0b1111 if step < FIRST_LIMIT else (1 << RUNGS) - 1)
        if not thinking:
            continue
        trump = each(view) if step < FIRST_LIMIT else load(deal, MOVE + seat)
        show_hand(slate, deal, seat, trump)
        meld, trumps, aces = _meld(slate, SEEN, trump, bonus, used), load(slate, SEEN + TRUMP), each(0)
        for slot in range(4):
            aces += count(load(slate, SEEN + slot) & 3 * ACE >> 1)
        in_run = count(trumps & (ACE | TEN | KING | QUEEN | JACK))
        _mark(slate, trump)
        put_pair(slate, CONTEXT, least(meld, 48), 6 * most(in_run - 2, 0))
        if step < FIRST_LIMIT:  # `basic` likes length, meld and the makings of a run
            store(slate, OPINION + 2 * view, least(3 * count(trumps) + 2 * in_run + meld, 60) * (ONE // 4))
        else:
            put_pair(slate, CONTEXT + 1, 4 * aces, 6 * seat)
            store(slate, OPINION, (2 * count(trumps) + 2 * aces + ((in_run == 4) & 4) - 16) * (ONE // RUNG))


@kernel
def hold_auction(deals: Deals, minimum: int, bonus: bool) -> None:
    """Finish the auction from where the notes say that it stands."""
    hand, used = scratch(FREE), scratch(4)
    for group in range(len(deals)):
        deal = deals[group]
        for seat in range(SEATS):
            trump = load(deal, MOVE + seat)
            show_hand(hand, deal, seat, trump)
            limit = (
                _meld(hand, SEEN, trump, bonus, used)
                + LOWEST_RUNG
                + RUNG * load(deal, MOVE + FIRST_LIMIT + seat)
            )
            store(deal, LIMIT + seat, least(limit, HIGHEST_BID))
        high, holder, passed = load(deal, HIGH), load(deal, HOLDER), load(deal, PASSED)
        seat = int(deal[TURN, 0])  # the same in every lane
        while anywhere(count(passed) < SEATS - 1):
            acts = (count(passed) < SEATS - 1) & ((passed & 1 << seat) == 0)
            bid = where(high == 0, minimum, high + 1)
            bids = acts & (
                load(deal, LIMIT + seat) >= bid + ((high != 0) & (holder == (seat ^ 2)) & PARTNER_MARGIN)
            )
            high, holder = where(bids, bid, high), where(bids, seat, holder)
            passed, seat = passed | acts & ~bids & 1 << seat, (seat + 1) % SEATS
        store(deal, DECLARER, where(high == 0, DEALER, holder))
        store(deal, BID, where(high == 0, minimum, high))


@inline
def _exchange(deal: Rows, rows: Rows, hand: int, seat: Lanes, until: int, passed: int) -> None:
    """Make a seat's share of the passes before a step, on its hand in these rows."""
    declarer = load(deal, DECLARER)
    for step in range(FIRST_PASS, until):
        taker = declarer if step < FIRST_PASS + passed else declarer ^ 2
        for slot in range(4):
            card, held = in_slot(load(deal, MOVE + step), slot), load(rows, hand + slot)
            held = take_out(held, card & (seat == (taker ^ 2)), TWINS)
            store(rows, hand + slot, put_in(held, card & (seat == taker), TWINS))


@inline
def _keenness(slot: int, card: Lanes, returning: bool) -> Lanes:
    """`basic` passes the declarer trumps, then aces, then its lowest cards. It returns just the reverse."""
    height = count(card - 1)
    if returning:
        return -height - 30 * (slot == TRUMP) - ((card == ACE) & 10)
    return 30 + height if slot == TRUMP else where(card == ACE, 20, -height)


@kernel
def present_pick(deals: Deals, slates: Deals, step: int, passed: int, bonus: bool) -> None:
    returning, used = step >= FIRST_PASS + passed, scratch(4)
    for group in range(len(deals)):
        deal, slate = deals[group], slates[group]
        declarer = load(deal, DECLARER)
        mover, trump, spare = declarer if returning else declarer ^ 2, pick(deal, MOVE, declarer), each(0)
        store(slate, MOVER, mover)
        store(slate, OFFERED, 1)
        for slot in range(4):
            held = each(0)
            for seat in range(SEATS):
                held |= pick(deal, DEALT + 4 * seat, trump ^ slot) & (mover == seat)
            store(slate, SEEN + slot, held)
        _exchange(deal, slate, SEEN, mover, step, passed)
        meld = _meld(slate, SEEN, trump, bonus, used)
        for slot in range(4):
            store(slate, FREE + slot, load(slate, SEEN + slot) & ~load(used, slot))
            spare |= load(slate, FREE + slot)
        for slot in range(4):  # the declarer keeps its meld whole if it can
            free = where((spare != 0) & -int(returning), load(slate, FREE + slot), load(slate, SEEN + slot))
            store(slate, FREE + slot, (free | free << 1) & TWINS << 1)
        offer_cards(slate)
        for index in range(4 * OUTPUTS):
            card = load(slate, CANDIDATE + index) & WHOLE_SUIT
            store(slate, OPINION + index, _keenness(index // OUTPUTS, card, returning) * (ONE // 4))
        _mark(slate, trump)
        picked = (step - FIRST_PASS) % passed
        put_pair(slate, CONTEXT, least(meld, 48), 8 * (passed - picked))
        put_pair(
            slate,
            CONTEXT + 1,
            ((trump == SPADES) | (trump == DIAMONDS)) & YES,
            least(load(deal, BID) >> 1, 48),
        )


@kernel
def screen(deals: Deals, bonus: bool) -> None:
    """Throw out the deals in which a seat would have shown more meld than it did."""
    hand, used = scratch(FREE), scratch(4)
    for group in range(len(deals)):
        deal = deals[group]
        trump = pick(deal, MOVE, where(load(deal, HIGH) == 0, DEALER, load(deal, HOLDER)))
        for seat in range(SEATS):
            shown = load(deal, MELD_SHOWN + seat)
            show_hand(hand, deal, seat, trump)
            fits = (shown == 0) | (shown == _meld(hand, SEEN, trump, bonus, used) + 1)
            store(deal, WEIGHT, load(deal, WEIGHT) & fits)


@kernel
def arrange(deals: Deals, passed: int, bonus: bool) -> None:
    used = scratch(4)
    for group in range(len(deals)):
        deal = deals[group]
        declarer = load(deal, DECLARER)
        trump, needed = pick(deal, MOVE, declarer), load(deal, BID)
        lay_out(deal, trump, SUIT)
        store(deal, LEADER, declarer)
        for seat in range(SEATS):
            _exchange(deal, deal, HAND + 4 * seat, each(seat), FIRST_PASS + 2 * passed, passed)
            shown = load(deal, MELD_SHOWN + seat)
            meld = where(shown != 0, shown - 1, _meld(deal, HAND + 4 * seat, trump, bonus, used))
            store(deal, MELD + seat, meld)
            needed -= meld & (((declarer ^ seat) & 1) == 0)
        for seat in range(SEATS):
            declaring = ((declarer ^ seat) & 1) == 0
            store(deal, CALL + seat, (declarer == seat) & 5)  # what marks it out to the card network
            store(deal, GOAL + seat, where(declaring, needed, 26 - needed))


@kernel
def settle(deals: Deals) -> None:
    for group in range(len(deals)):
        deal = deals[group]
        declarer, bid, made = load(deal, DECLARER), load(deal, BID), each(0)
        for seat in range(SEATS):
            won = (load(deal, TRICKS + seat) | load(deal, TRICKS + (seat ^ 2))) != 0
            meld = load(deal, MELD + seat) + load(deal, MELD + (seat ^ 2))
            haul = load(deal, POINTS + seat) + load(deal, POINTS + (seat ^ 2)) + (meld & won)
            made |= (declarer == seat) & (haul >= bid)
            store(deal, HAUL + seat, haul)
        for seat in range(SEATS):
            declaring = ((declarer ^ seat) & 1) == 0
            store(deal, SCORE + seat, where(declaring & ~made, -bid, load(deal, HAUL + seat)))
            store(deal, EVENTS + seat, where(declaring, CALLED | where(made, MADE, SET), ~made & SETS))
