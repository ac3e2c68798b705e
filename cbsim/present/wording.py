"""Writing figures and hands as text. A figure shows only as many digits as its standard error supports."""

import math
from collections.abc import Mapping

from cbsim.games.game import Game
from cbsim.rules.cards import SUIT_NAMES, SUIT_SYMBOLS, SUITS, Hand
from cbsim.rules.rules import Rules
from cbsim.words import counted, listed

DEALS_FOR_TENTHS = 30_000  # with this many deals, a chance's standard error is under 0.3%


def suit_symbol(suit: str) -> str:
    return SUIT_SYMBOLS[suit][0]


def by_suit(hand: Hand) -> str:
    """Return a hand as ♠Q9753 ♥A4 ♦KQ7 ♣642."""
    holdings = " ".join(suit_symbol(suit) + (hand.ranks(suit) or "-") for suit in SUITS)
    return f"{holdings} ..." if hand.open_ended else holdings


def in_each_suit(suit_tricks: Mapping[str, float]) -> str:
    """Return what follows a total of tricks, as in ": 2.6 in spades and 1.0 in hearts", or "" for none."""
    suits = sorted(suit_tricks.items(), key=lambda item: -item[1])
    told = [f"{tricks:.1f} in {SUIT_NAMES[suit]}" for suit, tricks in suits if round(tricks, 1)]
    return f": {listed(told)}" if told else ""


def decimal_places(stderr: float, most: int = 3) -> int:
    """Return how many decimal places to show: as far as the first significant digit of the error."""
    if not math.isfinite(stderr):
        return 0
    if not stderr:
        return most
    return min(max(-math.floor(math.log10(stderr)), 0), most)


def with_error(mean: float, stderr: float, sign: str = "", most: int = 3) -> str:
    """Return a figure as 3.30 ± 0.02. `sign` is "+" to show one on a positive mean."""
    if not math.isfinite(stderr):
        return f"{mean:{sign}z.0f} ± ?"
    stderr = round(stderr, 9)  # anything smaller is only floating-point rounding
    digits = decimal_places(stderr, most)
    shown = max(stderr, 10.0**-digits) if stderr else 0
    return f"{mean:{sign}z.{digits}f} ± {shown:.{digits}f}"


def percent(chance: float, deals: float = 0) -> str:
    """Return a chance as a percentage, with tenths if it comes from enough deals.

    A chance that is not quite 0 or 1 is written as <1% or >99%, so that it does not look certain.
    """
    digits = 1 if deals >= DEALS_FOR_TENTHS else 0
    step = 10.0**-digits
    if 0 < 100 * chance <= step / 2:
        return f"<{step:.{digits}f}%"
    if 0 < 100 - 100 * chance <= step / 2:
        return f">{100 - step:.{digits}f}%"
    return f"{100 * chance:.{digits}f}%"


def made_heading(game: Game) -> str:
    """Return the heading for how often bids were made: advice's own, with "Made" in place of "Make"."""
    return game.text.made_heading.replace("Make", "Made")


def deals_in_matches(deals: int, matches: int) -> str:
    """Return "50 deals in 10 matches", or just "50 deals" if each match is one deal."""
    return counted(deals, "deal") + (f" in {counted(matches, 'match')}" if deals > matches else "")


def in_points(rules: Rules, units: int) -> str:
    """Return a score in points, from the whole units that it is kept in, such as Call Break's tenths."""
    return f"{units / rules.scoring.unit:g}"
