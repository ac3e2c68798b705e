"""The `basic` policy: rules of thumb."""

from cbsim.cards import SEATS
from cbsim.engine.deals import SUIT_SHIFT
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
    prefer,
    up_to,
    where,
)
from cbsim.engine.rules import COUNTED_TRICKS, TRUMP, TrickRules
from cbsim.engine.sight import may_hold, partner_is_winning, threats, unseen, wants_no_tricks, winning_cards
from cbsim.engine.table import BEST_LED, BEST_RUFF, HELD, LED, LEGAL, counters_in, prize_in

# How keen `basic` is on each kind of play. Only the order matters, and the gaps leave room for
# lengths to settle ties.
CASH_WINNER, DRAW_TRUMPS, FORCE_OUT, LONG_TRUMP, PLAY_LOW, LAST_RESORT = 200, 160, 140, 120, 100, 40
BARES_GUARD, FEEDS_RUFF, THROWS_WINNER = 20, 40, 45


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
    higher = count(others & ~up_to(held))
    return (higher > 0) & (higher < 3) & (count(held) == higher + 1)


@inline
def _lead(table: Rows, suit: int) -> tuple[Lanes, Lanes]:
    """The card to lead if this suit is led, and how keen we are."""
    held, legal, others = load(table, HELD + suit), load(table, LEGAL + suit), unseen(table, suit)
    masters = legal & ~up_to(others)
    if suit == TRUMP:
        long = 2 * count(held) > count(others)
        keen = where(masters != 0, where(long, DRAW_TRUMPS, PLAY_LOW - BARES_GUARD), LAST_RESORT)
        return prefer(highest(masters), lowest(legal)), most(keen, long & (count(held) > 3) & LONG_TRUMP)
    # With two cards just under the master, one drives it out and the other wins.
    seconds = legal & ~up_to(others & up_to(others) >> 1)
    feared = _ruff_feared(table, 0, suit)
    cash, force = (masters != 0) & ~feared, (count(seconds) > 1) & ~feared
    # A short suit is soon void, which small trumps can use.
    shortness = where(load(table, HELD + TRUMP) != 0, -count(held), count(held))
    low = PLAY_LOW + shortness - (_needs_guards(held, others) & BARES_GUARD) - (feared & FEEDS_RUFF)
    keen = where(cash, CASH_WINNER - count(others), where(force, FORCE_OUT, low))
    return where(cash | force, highest(legal), lowest(legal)), keen


@inline
def _partner_has_it(table: Rows, rules: TrickRules, place: int) -> Lanes:
    """Where partner wants the trick, and has ruffed it or played a card that no later seat can top."""
    if not rules.partners or place < 2:
        return each(0)
    higher = each(0)
    for suit in range(4):
        higher |= threats(table, place, suit) & above(load(table, BEST_LED)) & (load(table, LED) == suit)
    safe = (higher == 0) | (load(table, BEST_RUFF) != 0)
    return partner_is_winning(table, rules, place) & safe & ~wants_no_tricks(table, rules, place - 2)


@inline
def _follow(table: Rows, rules: TrickRules, place: int, suit: int, ours: Lanes) -> tuple[Lanes, Lanes]:
    """The card to play to a trick if it comes from this suit, and how keen we are."""
    held, legal, others = load(table, HELD + suit), load(table, LEGAL + suit), unseen(table, suit)
    winners, masters = winning_cards(table, rules, place, suit) & ~ours, ~up_to(others)
    gifts = legal & counters_in(rules, suit) & ~masters & ours
    card = lowest(prefer(winners | gifts, legal))
    if place < SEATS - 1:
        # Rise with a master when following suit, unless it would be ruffed. Ruff low.
        rise = (load(table, LED) == suit) & ~_ruff_feared(table, place, suit)
        card = prefer(lowest(winners & masters & rise), card)
    if suit == TRUMP:
        return card, where(winners != 0, CASH_WINNER, LAST_RESORT)
    discard = PLAY_LOW - count(others & ~above(card)) - (_needs_guards(held, others) & BARES_GUARD)
    return card, discard - (((card & masters) != 0) & (others != 0) & THROWS_WINNER)


@inline
def _duck(table: Rows, rules: TrickRules, place: int, suit: int) -> tuple[Lanes, Lanes]:
    """For a seat that wants no tricks: lead the safest card, and shed the most dangerous that loses."""
    legal, others, prize = load(table, LEGAL + suit), unseen(table, suit), prize_in(rules, suit)
    exposed = legal & -prize & (((others | legal) & prize) != 0)  # the prize, and cards that might take it
    if place == 0:
        card = lowest(legal)
        keen = PLAY_LOW - 4 * count(others & card - 1) + 8 * least(count(others & above(card)), 3)
        return card, keen - ((exposed != 0) & BARES_GUARD)
    losers = legal & ~winning_cards(table, rules, place, suit)
    safe = prefer(legal & ~prize, legal)
    card = prefer(
        prefer(losers & prize, highest(losers)), highest(safe) if place == SEATS - 1 else lowest(safe)
    )
    keen = where((card & exposed) != 0, CASH_WINNER, PLAY_LOW + count(card - 1))
    return card, where(losers != 0, keen, LAST_RESORT)


@inline
def basic_card(table: Rows, rules: TrickRules, place: int) -> Lanes:
    """A casual player: cashes winners while they live, wins cheaply, ruffs low and keeps guards."""
    code = keenest = each(0)
    ours = _partner_has_it(table, rules, place)
    ducking = wants_no_tricks(table, rules, place) if rules.aim >= COUNTED_TRICKS else each(0)
    for suit in range(4):
        card, keen = _follow(table, rules, place, suit, ours) if place else _lead(table, suit)
        if anywhere(ducking):
            low, eager = _duck(table, rules, place, suit)
            card, keen = where(ducking, low, card), where(ducking, eager, keen)
        better = (keen > keenest) & (load(table, LEGAL + suit) != 0)
        code, keenest = where(better, card | suit << SUIT_SHIFT, code), where(better, keen, keenest)
    return code
