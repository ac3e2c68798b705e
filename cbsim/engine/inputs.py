"""What the card network is told about each suit, and about the seat.

Inputs are scaled so that each spans about 0 to 24. Changing one makes trained weights meaningless, so
it needs a new weights format.
"""

from cbsim.cards import SEATS
from cbsim.engine.candidates import CANDIDATE
from cbsim.engine.deals import NIL, pick
from cbsim.engine.jit import inline
from cbsim.engine.lanes import (
    Lanes,
    Rows,
    above,
    count,
    each,
    least,
    load,
    lowest,
    most,
    store,
    up_to,
    where,
)
from cbsim.engine.network import MOST_PAIRS, OUTPUTS, SEAT_INPUT, SUIT_INPUT, YES, put_pair
from cbsim.engine.rules import CARD_POINTS, COUNTED_TRICKS, TRUMP, TrickRules
from cbsim.engine.sight import may_hold, partner_is_winning, threats, unseen, wants_no_tricks, winning_cards
from cbsim.engine.table import (
    AT_STAKE,
    BEST_LED,
    BEST_RUFF,
    CALL,
    GOAL,
    HELD,
    LED,
    POINTS,
    TAKEN,
    WINNING,
    counters_in,
    prize_in,
)

# By the game's aim: how many pairs of inputs there are for the seat, and for a suit.
PAIRS = (15, 13), (16, 13), (19, 15), (23, 18)

# Rows that follow the candidates.
STAKE = CANDIDATE + 4 * OUTPUTS  # + place
NEED = STAKE + SEATS  # + place
DUCKING = NEED + SEATS  # + place
THINKING_ROWS = DUCKING + SEATS


@inline
def _over(cards: Lanes, card: Lanes, limit: int) -> Lanes:
    """How many of the cards beat one card, up to a limit, which also stands for no card."""
    return least(count(cards & -(card + card) | (card == 0)), limit)


@inline
def _over_all(cards: Lanes, held: Lanes, limit: int) -> Lanes:
    """Likewise, for the highest card of a holding."""
    return least(count(cards & ~up_to(held) | (held == 0)), limit)


@inline
def _but_the_top(cards: Lanes) -> Lanes:
    return cards & up_to(cards) >> 1


@inline
def describe_suit(table: Rows, work: Rows, place: int, suit: int) -> None:
    held, others, rivals = load(table, HELD + suit), unseen(table, suit), threats(table, place, suit)
    candidates, row = CANDIDATE + OUTPUTS * suit, SUIT_INPUT + MOST_PAIRS * suit
    first, second, third = load(work, candidates + 1), load(work, candidates + 2), load(work, candidates + 3)
    but_top, over_top = _but_the_top(held), ~up_to(held)
    put_pair(work, row, 2 * count(held), 2 * count(others))
    put_pair(work, row + 1, (but_top == 0) & YES, 4 * count(held & ~up_to(others)))
    put_pair(work, row + 2, 4 * _over(rivals, first, 5), (_over(rivals, first, 5) == 0) & YES)
    put_pair(work, row + 3, 3 * _over(rivals, second, 7), 2 * _over(rivals, third, 10))
    put_pair(work, row + 4, 2 * count(others & above(lowest(held))), (first != 0) & YES)
    put_pair(work, row + 5, 4 * _over_all(others, held, 5), 3 * _over_all(others, but_top, 7))
    put_pair(work, row + 6, 3 * _over_all(others, _but_the_top(but_top), 8), (others == 0) & YES)
    ruffer = each(0)
    for step in range(1, SEATS):
        other = place + step & 3
        theirs = may_hold(table, other, suit)
        put_pair(work, row + 6 + step, 2 * count(theirs), (theirs == 0) & YES)
        if other > place:
            ruffer |= (theirs == 0) & (may_hold(table, other, TRUMP) != 0)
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
def _note_needs(table: Rows, rules: TrickRules, work: Rows, tricks_left: int) -> None:
    """What each side still needs, and what rests on it, while that is in doubt."""
    by_points = rules.aim == CARD_POINTS
    progress, reach, scale = (POINTS, 2 * tricks_left + 6, 1) if by_points else (TAKEN, tricks_left, 4)
    for other in range(SEATS):
        call = load(table, CALL + other)
        need = load(table, GOAL + other) - (load(table, progress + other) & (call != NIL))
        if rules.partners:
            need -= load(table, progress + (other ^ 2)) & (load(table, CALL + (other ^ 2)) != NIL)
        in_doubt = (need > 0) & (need <= reach)
        store(work, STAKE + other, 3 * call & in_doubt & (call != NIL))
        store(work, NEED + other, scale * need & in_doubt)


@inline
def describe_seat(table: Rows, rules: TrickRules, work: Rows, place: int, tricks_left: int) -> None:
    _note_needs(table, rules, work, tricks_left)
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
    put_pair(work, row + 7, 5 * count(trumps & ~up_to(their_trumps)), (their_trumps == 0) & YES)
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
        4 * _over_all(their_trumps, trumps, 5),
    )

    masters, seconds, shortness = each(0), each(0), each(0)
    led_out, led_over, led_void = each(0), each(0), each(0)
    for suit in range(4):
        held, others = load(table, HELD + suit), unseen(table, suit)
        if suit != TRUMP:
            masters += count(held & ~up_to(others))
            seconds += count(held & ~up_to(_but_the_top(others)))
            shortness += most(least(count(others) - 1, 3) - count(held), 0)
        if place:
            is_led = load(table, LED) == suit
            led_out |= others & is_led
            led_over |= threats(table, place, suit) & above(load(table, BEST_LED)) & is_led
            for later in range(place + 1, SEATS):
                led_void |= (may_hold(table, later, suit) == 0) & is_led
    put_pair(work, row + 10, 4 * masters, 4 * (seconds - masters))
    put_pair(work, row + 11, 4 * shortness, 3 * _over_all(their_trumps, _but_the_top(trumps), 7))
    put_pair(work, row + 12, 2 * count(led_out), 6 * least(count(led_over), 3))
    put_pair(work, row + 13, led_void & YES, (load(table, BEST_RUFF) != 0) & YES)
    winning = load(table, WINNING) if place else each(0)
    put_pair(work, row + 14, pick(work, NEED, winning), pick(work, STAKE, winning))


@inline
def _under(cards: Lanes, card: Lanes) -> Lanes:
    return 3 * least(count(cards & card - 1), 8) & (card != 0)


@inline
def _dearness(rules: TrickRules, suit: int, card: Lanes) -> Lanes:
    return (((card & counters_in(rules, suit)) != 0) & YES) + (((card & prize_in(rules, suit)) != 0) & YES)


@inline
def describe_suit_further(table: Rows, rules: TrickRules, work: Rows, place: int, suit: int) -> None:
    """How surely the candidates lose, and what they are worth."""
    held, others, winners = (
        load(table, HELD + suit),
        unseen(table, suit),
        winning_cards(table, rules, place, suit),
    )
    candidates, row = CANDIDATE + OUTPUTS * suit, SUIT_INPUT + MOST_PAIRS * suit
    high, upper, lower = load(work, candidates + 1), load(work, candidates + 2), load(work, candidates + 3)
    put_pair(work, row + 13, _under(others, lowest(held)), _under(others, upper | lower & (upper == 0)))
    put_pair(work, row + 14, (winners != 0) & YES, ((winners & lowest(held)) != 0) & YES)
    if rules.aim == CARD_POINTS:
        prize = prize_in(rules, suit)
        put_pair(work, row + 15, _dearness(rules, suit, high), _dearness(rules, suit, upper))
        put_pair(
            work, row + 16, _dearness(rules, suit, lower), _dearness(rules, suit, load(work, candidates))
        )
        put_pair(
            work,
            row + 17,
            where((others & prize) != 0, 8 + 8 * count(held & -prize), 0),
            ((held & prize) != 0) & YES,
        )


@inline
def describe_seat_further(table: Rows, rules: TrickRules, work: Rows, place: int) -> None:
    """Partner's prospects, who wants to lose tricks, and where the points are."""
    row, over_ruff = SEAT_INPUT, _over(threats(table, place, TRUMP), load(table, BEST_RUFF), 5)
    put_pair(work, row + 15, partner_is_winning(table, rules, place) & YES, 4 * over_ruff)
    if rules.aim < COUNTED_TRICKS:
        return
    exits, exposure, prize_held, prize_out = each(0), each(0), each(0), each(0)
    for suit in range(4):
        held, others = load(table, HELD + suit), unseen(table, suit)
        exits += count(held & lowest(others) - 1) & (others != 0)
        exposure += _under(others, lowest(held))
        prize_held, prize_out = (
            prize_held | held & prize_in(rules, suit),
            prize_out | others & prize_in(rules, suit),
        )
    for other in range(SEATS):
        # Where low wins everyone ducks, and it is more use to know who has spoilt the others' moon.
        marked = load(table, POINTS + other) != 0 if rules.low_wins else wants_no_tricks(table, rules, other)
        store(work, DUCKING + other, marked & YES)
    winning = load(table, WINNING) if place else each(0)
    put_pair(work, row + 16, load(work, DUCKING + place), load(work, DUCKING + (place + 1 & 3)))
    put_pair(work, row + 17, load(work, DUCKING + (place + 2 & 3)), load(work, DUCKING + (place + 3 & 3)))
    put_pair(work, row + 18, pick(work, DUCKING, winning), 3 * exits)
    if rules.aim == CARD_POINTS:
        put_pair(work, row + 19, load(table, POINTS + place), load(table, POINTS + (place + 1 & 3)))
        put_pair(work, row + 20, load(table, POINTS + (place + 2 & 3)), load(table, POINTS + (place + 3 & 3)))
        put_pair(work, row + 21, least(4 * load(table, AT_STAKE), 16 + load(table, AT_STAKE)), exposure >> 1)
        put_pair(work, row + 22, (prize_held != 0) & YES, (prize_out != 0) & YES)
