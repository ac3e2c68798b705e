"""The one path by which deals go through the compiled stages: deal, call, play, score."""

from collections.abc import Callable

import numpy as np

from cbsim.cards import SEATS, Card
from cbsim.engine.dealing import Dealing, dealing, sample
from cbsim.engine.deals import (
    ME,
    POLICY,
    WEIGHT,
    WORTH,
    Deals,
    gather,
    hands_of,
    keep_first,
    new_deals,
    row_of,
)
from cbsim.engine.lanes import Rows
from cbsim.engine.llvm import LANES
from cbsim.engine.play import play
from cbsim.engine.policy import Lineup
from cbsim.engine.pool import BLOCK
from cbsim.errors import InputError
from cbsim.games.base import Game

# Drawing gives up when this many deals in a row are all thrown in.
PATIENCE = 100 * BLOCK


def seats_of(seat: int | None) -> Rows:
    """The asking seat in each lane: the one given, or each in turn."""
    return (np.arange(LANES) % SEATS if seat is None else np.full(LANES, seat)).astype(np.int16)[None]


def draw(
    game: Game,
    dealing: Dealing,
    seat: int | None,
    number: int,
    rng: Rows,
    screen: Callable[[Deals], None] | None = None,
) -> Deals:
    """So many deals that fit the recipe and that the game would not throw in, nor `screen` give no weight."""
    drawn, seats = new_deals(number), seats_of(seat)
    kept, found, in_vain = None, 0, 0
    while found < number:
        sample(drawn, dealing, rng, seats)
        game.screen(drawn)
        if screen:
            screen(drawn)
        standing = np.flatnonzero(row_of(drawn, WEIGHT))
        if kept is None:
            if len(standing) == len(drawn) * LANES:
                return keep_first(drawn, number)
            # Surplus lanes are played too, so they start as a copy of real deals.
            kept = new_deals(number)
            kept[:, :WORTH] = drawn[:, :WORTH]
        in_vain = 0 if len(standing) else in_vain + len(drawn) * LANES
        if in_vain > PATIENCE:
            raise InputError(
                "every deal that fits these cards would be dealt again. Try --rule redeal=never."
            )
        gather(drawn, standing[: number - found], WORTH, kept, found)
        found += len(standing)
    assert kept is not None
    return keep_first(kept, number)


def seat_policies(deals: Deals, mine: int, theirs: int) -> None:
    """Give the asking seat one of a lineup's policies, and the other seats another."""
    deals[:, POLICY : POLICY + SEATS] = np.where(deals[0, ME] == np.arange(SEATS)[:, None], mine, theirs)


def play_out(game: Game, deals: Deals, lineup: Lineup, rng: Rows, called: int = 0, played: int = 0) -> None:
    """Finish and score deals in which so many calls and cards are already written."""
    if called < SEATS:
        game.prepare(deals, lineup, rng, called)
    play(deals, game.trick_rules, lineup, rng, played, SEATS * game.trick_rules.tricks)
    game.settle(deals)


def random_hands(game: Game, number: int, rng: Rows) -> list[tuple[tuple[Card, ...], ...]]:
    """So many fresh deals, for the plain rules."""
    deals = draw(game, dealing(game.trick_rules.tricks), 0, number, rng)
    return [hands_of(deals, index) for index in range(number)]
