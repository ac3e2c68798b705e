"""The `random` and `basic` policies. Each returns the code of a legal card."""

from cbsim.cards import SEATS
from cbsim.engine.deals import SUIT_SHIFT, pick
from cbsim.engine.jit import inline
from cbsim.engine.lanes import Lanes, Rows, above, count, each, highest, load, lowest, most, prefer, where
from cbsim.engine.rng import random_below
from cbsim.engine.rules import TRUMP
from cbsim.engine.table import HELD, LED, LEGAL, may_hold, unseen, winning_cards

# How keen `basic` is on each kind of play. Only the order matters, and the gaps leave room for
# lengths to settle ties.
CASH_WINNER, DRAW_TRUMPS, FORCE_OUT, LONG_TRUMP, PLAY_LOW, LAST_RESORT = 200, 160, 140, 120, 100, 40
BARES_GUARD, FEEDS_RUFF, THROWS_WINNER = 20, 40, 45


@inline
def random_card(table: Rows, rng: Rows) -> Lanes:
    """A uniform pick: find its suit, then bisect for its rank."""
    upto_0 = count(load(table, LEGAL))
    upto_1 = upto_0 + count(load(table, LEGAL + 1))
    upto_2 = upto_1 + count(load(table, LEGAL + 2))
    nth = random_below(rng, upto_2 + count(load(table, LEGAL + 3)))
    in_0, in_1, in_2 = nth < upto_0, nth < upto_1, nth < upto_2
    suit = 3 + in_0 + in_1 + in_2
    nth -= where(in_0, 0, where(in_1, upto_0, where(in_2, upto_1, upto_2)))
    cards, card = pick(table, LEGAL, suit), each(1)
    for halving in range(4):
        higher = card << (8 >> halving)
        card = where(count(cards & higher - 1) > nth, card, higher)
    return suit << SUIT_SHIFT | card


@inline
def _ruff_feared(table: Rows, place: int, suit: int) -> Lanes:
    """Where a later seat has shown out of a side suit, or must be out of it, and may have a trump."""
    if suit == TRUMP:
        return each(0)
    feared = (count(unseen(table, suit)) < SEATS - 1 - place) & (unseen(table, TRUMP) != 0)
    for later in range(place + 1, SEATS):
        feared |= (may_hold(table, later, suit) == 0) & (may_hold(table, later, TRUMP) != 0)
    return feared


@inline
def _needs_guards(held: Lanes, others: Lanes) -> Lanes:
    """Where the top card, like Kx or Qxx, has just enough small ones to outlast those above it."""
    higher = count(others & above(highest(held)))
    return (higher > 0) & (higher < 3) & (count(held) == higher + 1)


@inline
def _lead(table: Rows, suit: int) -> tuple[Lanes, Lanes]:
    """The card to lead if this suit is led, and how keen we are."""
    held, legal, others = load(table, HELD + suit), load(table, LEGAL + suit), unseen(table, suit)
    top_other = highest(others)
    masters = legal & above(top_other)
    if suit == TRUMP:
        long = 2 * count(held) > count(others)
        keen = where(masters != 0, where(long, DRAW_TRUMPS, PLAY_LOW - BARES_GUARD), LAST_RESORT)
        return prefer(highest(masters), lowest(legal)), most(keen, long & (count(held) > 3) & LONG_TRUMP)
    # With two cards just under the master, one drives it out and the other wins.
    seconds = legal & above(highest(others ^ top_other))
    feared = _ruff_feared(table, 0, suit)
    cash, force = (masters != 0) & ~feared, (count(seconds) > 1) & ~feared
    # A short suit is soon void, which small trumps can use.
    shortness = where(load(table, HELD + TRUMP) != 0, -count(held), count(held))
    low = PLAY_LOW + shortness - (_needs_guards(held, others) & BARES_GUARD) - (feared & FEEDS_RUFF)
    keen = where(cash, CASH_WINNER - count(others), where(force, FORCE_OUT, low))
    return where(cash | force, highest(legal), lowest(legal)), keen


@inline
def _follow(table: Rows, place: int, suit: int) -> tuple[Lanes, Lanes]:
    """The card to play to a trick if it comes from this suit, and how keen we are."""
    held, others = load(table, HELD + suit), unseen(table, suit)
    winners, masters = winning_cards(table, place, suit), above(highest(others))
    card = prefer(lowest(winners), lowest(load(table, LEGAL + suit)))
    if place < SEATS - 1:
        # Rise with a master when following suit, unless it would be ruffed. Ruff low.
        rise = (load(table, LED) == suit) & ~_ruff_feared(table, place, suit)
        card = prefer(lowest(winners & masters & rise), card)
    if suit == TRUMP:
        return card, where(winners != 0, CASH_WINNER, LAST_RESORT)
    discard = PLAY_LOW - count(others & ~above(card)) - (_needs_guards(held, others) & BARES_GUARD)
    return card, discard - (((card & masters) != 0) & (others != 0) & THROWS_WINNER)


@inline
def basic_card(table: Rows, place: int) -> Lanes:
    """A casual player: cashes winners while they live, wins cheaply, ruffs low and keeps guards."""
    code = keenest = each(0)
    for suit in range(4):
        card, keen = _follow(table, place, suit) if place else _lead(table, suit)
        better = (keen > keenest) & (load(table, LEGAL + suit) != 0)
        code, keenest = where(better, card | suit << SUIT_SHIFT, code), where(better, keen, keenest)
    return code
