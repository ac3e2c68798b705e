"""The `strong` policy: up to four candidates in each suit, and what the network is told about them.

Inputs are scaled so that each spans about 0 to 24. Changing one makes trained weights meaningless, so
it needs a new weights format.
"""

from cbsim.cards import SEATS
from cbsim.engine.deals import SUIT_SHIFT, pick
from cbsim.engine.jit import inline
from cbsim.engine.lanes import (
    Lanes,
    Rows,
    above,
    anywhere,
    count,
    each,
    highest,
    least,
    load,
    lowest,
    most,
    store,
    where,
)
from cbsim.engine.network import MOST_PAIRS, OUTPUT, OUTPUTS, SEAT_INPUT, SUIT_INPUT, WORK_ROWS, put_pair
from cbsim.engine.rules import TRUMP
from cbsim.engine.table import (
    BEST_LED,
    BEST_RUFF,
    CALL,
    HELD,
    LED,
    LEGAL,
    TAKEN,
    WINNING,
    may_hold,
    unseen,
    winning_cards,
)

SEAT_PAIRS, SUIT_PAIRS = 15, 13
YES = 12  # the input for a fact that holds

# Rows that follow the network's own.
CANDIDATE = WORK_ROWS  # + OUTPUTS * suit + output: a card, or none
STAKE = CANDIDATE + 4 * OUTPUTS  # + place: its call, while that is still in doubt
NEED = STAKE + SEATS  # + place: the tricks that it still needs, likewise
THINKING_ROWS = NEED + SEATS


@inline
def _threats(table: Rows, place: int, suit: int) -> Lanes:
    """The cards of a suit that the seats still to play may hold."""
    cards = each(0)
    for later in range(place + 1, SEATS):
        cards |= may_hold(table, later, suit)
    return cards


@inline
def _top_step(cards: Lanes, threats: Lanes) -> Lanes:
    """The highest card, with all that are as good: no later seat can have one between them."""
    return cards & above(highest(threats & highest(cards) - 1))


@inline
def _over(cards: Lanes, card: Lanes, limit: int) -> Lanes:
    """How many of the cards beat one card, up to a limit, which also stands for no card."""
    return where(card == 0, limit, least(count(cards & above(card)), limit))


@inline
def find_candidates(table: Rows, work: Rows, place: int, suit: int) -> Lanes:
    """Offer the lowest card, the top two steps of winners, and the cheapest winner or else a third step.

    A card that loses the trick anyway, or that wins it no more surely than a lower one, is never
    offered, so the network cannot waste it. Leads are the top of their step, as is customary.
    """
    winners, low = winning_cards(table, place, suit), lowest(load(table, LEGAL + suit))
    threats, row = _threats(table, place, suit), CANDIDATE + OUTPUTS * suit
    offered = each(0)
    for output in range(1, OUTPUTS):
        step = _top_step(winners, threats)
        if output == OUTPUTS - 1:
            step = where((winners & low) == 0, lowest(winners), step)
        store(work, row + output, lowest(step) if place else highest(step))
        winners, low, offered = winners ^ step, low & ~step, offered - (step != 0)
    store(work, row, low)
    return offered - (low != 0)


@inline
def describe_suit(table: Rows, work: Rows, place: int, suit: int) -> None:
    held, others, threats = load(table, HELD + suit), unseen(table, suit), _threats(table, place, suit)
    candidates, row = CANDIDATE + OUTPUTS * suit, SUIT_INPUT + MOST_PAIRS * suit
    first, second, third = load(work, candidates + 1), load(work, candidates + 2), load(work, candidates + 3)
    top = highest(held)
    next_top = highest(held ^ top)
    put_pair(work, row, 2 * count(held), 2 * count(others))
    put_pair(work, row + 1, (held == top) & YES, 4 * count(held & above(highest(others))))
    put_pair(work, row + 2, 4 * _over(threats, first, 5), (_over(threats, first, 5) == 0) & YES)
    put_pair(work, row + 3, 3 * _over(threats, second, 7), 2 * _over(threats, third, 10))
    put_pair(work, row + 4, 2 * count(others & above(lowest(held))), (first != 0) & YES)
    put_pair(work, row + 5, 4 * _over(others, top, 5), 3 * _over(others, next_top, 7))
    put_pair(work, row + 6, 3 * _over(others, highest(held ^ top ^ next_top), 8), (others == 0) & YES)
    ruffer = each(0)
    for step in range(1, SEATS):
        other = place + step & 3
        theirs = may_hold(table, other, suit)
        put_pair(work, row + 6 + step, 2 * count(theirs), (theirs == 0) & YES)
        if other > place:
            ruffer |= (theirs == 0) & (may_hold(table, other, TRUMP) != 0)
    over_top = above(top)
    put_pair(
        work,
        row + 10,
        ((may_hold(table, place + 1 & 3, suit) & over_top) != 0) & YES,
        ((may_hold(table, place + 2 & 3, suit) & over_top) != 0) & YES,
    )
    put_pair(work, row + 11, ((may_hold(table, place + 3 & 3, suit) & over_top) != 0) & YES, ruffer & YES)
    is_led = load(table, LED) == suit if place else each(0)
    put_pair(work, row + 12, is_led & YES, 6 * least(count(held & ~above(lowest(others))), 3))


@inline
def describe_seat(table: Rows, work: Rows, place: int, tricks_left: int) -> None:
    for other in range(SEATS):
        need = load(table, CALL + other) - load(table, TAKEN + other)
        in_doubt = (need > 0) & (need <= tricks_left)
        store(work, STAKE + other, 3 * load(table, CALL + other) & in_doubt)
        store(work, NEED + other, 4 * need & in_doubt)
    row, need = SEAT_INPUT, load(work, NEED + place)
    put_pair(work, row, 16, 2 * tricks_left)  # a constant input gives each unit its bias
    put_pair(work, row + 1, (need == 0) & YES, (need == 4) & YES)
    for step in range(SEATS):
        put_pair(
            work,
            row + 2 + step,
            load(work, NEED + (place + step & 3)),
            load(work, STAKE + (place + step & 3)),
        )

    trumps, their_trumps = load(table, HELD + TRUMP), unseen(table, TRUMP)
    put_pair(work, row + 6, 3 * count(trumps), 2 * count(their_trumps))
    put_pair(work, row + 7, 5 * count(trumps & above(highest(their_trumps))), (their_trumps == 0) & YES)
    put_pair(
        work,
        row + 8,
        2 * count(may_hold(table, place + 1 & 3, TRUMP)),
        2 * count(may_hold(table, place + 2 & 3, TRUMP)),
    )
    put_pair(
        work,
        row + 9,
        2 * count(may_hold(table, place + 3 & 3, TRUMP)),
        4 * _over(their_trumps, highest(trumps), 5),
    )

    masters, seconds, shortness = each(0), each(0), each(0)
    led_out, led_over, led_void = each(0), each(0), each(0)
    for suit in range(4):
        held, others = load(table, HELD + suit), unseen(table, suit)
        if suit != TRUMP:
            top_other = highest(others)
            masters += count(held & above(top_other))
            seconds += count(held & above(highest(others ^ top_other)))
            shortness += most(least(count(others) - 1, 3) - count(held), 0)
        if place:
            is_led = load(table, LED) == suit
            led_out |= others & is_led
            led_over |= _threats(table, place, suit) & above(load(table, BEST_LED)) & is_led
            for later in range(place + 1, SEATS):
                led_void |= (may_hold(table, later, suit) == 0) & is_led
    put_pair(work, row + 10, 4 * masters, 4 * (seconds - masters))
    put_pair(work, row + 11, 4 * shortness, 3 * _over(their_trumps, highest(trumps ^ highest(trumps)), 7))
    put_pair(work, row + 12, 2 * count(led_out), 6 * least(count(led_over), 3))
    put_pair(work, row + 13, led_void & YES, (load(table, BEST_RUFF) != 0) & YES)
    winning = load(table, WINNING) if place else each(0)
    put_pair(work, row + 14, pick(work, NEED, winning), pick(work, STAKE, winning))


@inline
def look(table: Rows, work: Rows, place: int, tricks_left: int, to_play: Lanes) -> int:
    """Find the candidates and describe them. Returns a bit for each suit in which some lane has a choice."""
    offered = each(0)
    for suit in range(4):
        offered += find_candidates(table, work, place, suit)
    suits = 0
    for suit in range(4):
        if anywhere(to_play & (offered > 1) & (load(table, LEGAL + suit) != 0)):
            describe_suit(table, work, place, suit)
            suits |= 1 << suit
    if suits:
        describe_seat(table, work, place, tricks_left)
    return suits


@inline
def best_candidate(work: Rows) -> Lanes:
    """A lane with one candidate takes it whatever its output, so suits that were skipped do no harm."""
    code, best = each(0), each(-0x8000)
    for index in range(4 * OUTPUTS):
        card, output = load(work, CANDIDATE + index), load(work, OUTPUT + index)
        better = (card != 0) & (output >= best)
        code, best = where(better, card | index // OUTPUTS << SUIT_SHIFT, code), where(better, output, best)
    return code
