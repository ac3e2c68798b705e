"""The one path by which deals go through the compiled stages: deal, choose, play, score."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine import choosing
from cbsim.engine import deals as rows
from cbsim.engine.dealing import NO_SPARE, Dealing, dealing, sample
from cbsim.engine.deals import Deals, gather, keep_first, new_deals, row_of
from cbsim.engine.lanes import Rows
from cbsim.engine.llvm import LANES
from cbsim.engine.play import play
from cbsim.engine.policy import CHOOSER, RANDOM, Lineup
from cbsim.engine.pool import BLOCK
from cbsim.engine.slate import SLATE_ROWS
from cbsim.errors import InputError
from cbsim.games.base import Game
from cbsim.games.deal import Deal
from cbsim.games.match import Standing

# Drawing gives up when this many deals in a row are all thrown in.
PATIENCE = 100 * BLOCK

# The asking seat in each lane: one seat, or each in turn.
_SEATS = {
    seat: (np.arange(LANES) % SEATS if seat is None else np.full(LANES, seat)).astype(np.int16)[None]
    for seat in (None, *range(SEATS))
}


def collect(number: int, source: Callable[[], Deals]) -> Deals:
    """So many worlds that have weight, from as many of the source's buffers as it takes."""
    kept, found, in_vain = None, 0, 0
    while found < number:
        drawn = source()
        if kept is None:
            if drawn[:, rows.WEIGHT].all():
                return keep_first(drawn, number)
            # Surplus lanes are played too, so they start as a copy of real deals.
            kept = new_deals(number)
            kept[:, : rows.WORLD_ROWS] = drawn[: len(kept), : rows.WORLD_ROWS]
        standing = np.flatnonzero(row_of(drawn, rows.WEIGHT))
        in_vain = 0 if len(standing) else in_vain + len(drawn) * LANES
        if in_vain > PATIENCE:
            raise InputError(
                "no deal fits: all that could would be dealt again, or would have shown more meld."
            )
        gather(drawn, standing[: number - found], rows.WORLD_ROWS, kept, found)
        found += len(standing)
    assert kept is not None
    return keep_first(kept, number)


def draw(
    game: Game,
    dealing: Dealing,
    seat: int | None,
    number: int,
    rng: Rows,
    given: Mapping[int, int] = {},
    into: Deals | None = None,
) -> Deals:
    """So many deals that fit the recipe and that the game lets stand, with the given rows written.

    They may be drawn `into` a buffer that the same game has finished with.
    """
    drawn = new_deals(number) if into is None else into[: -(-number // LANES)]
    rows.write(drawn, given)

    def screened() -> Deals:
        sample(drawn, dealing, rng, _SEATS[seat])
        game.screen(drawn)
        return drawn

    deals = collect(number, screened)
    rows.write(deals, given)
    return deals


def fresh_dealing(game: Game) -> Dealing:
    """For deals of which nothing is known. Draw them for seat 0."""
    return dealing(game.trick_rules.tricks, pack=game.pack, spare=game.turns_up)


def seat_policies(deals: Deals, mine: int, theirs: int) -> None:
    """Give the asking seat one of a lineup's policies, and the other seats another."""
    asking = deals[0, rows.ME] == np.arange(SEATS)[:, None]
    deals[:, rows.POLICY : rows.POLICY + SEATS] = np.where(asking, mine, theirs)


def new_slates(deals: Deals) -> Deals:
    return rows.new_rows(len(deals), SLATE_ROWS)


def _posed(game: Game, deals: Deals, lineup: Lineup, steps: Iterable[int]) -> Iterator[tuple[int, Deals]]:
    """Each step in turn, with slates that hold the movers' opinions of it."""
    slates, thinking = None, bool((lineup.settings[:, CHOOSER] != RANDOM).any())
    for step in steps:
        slates, model = new_slates(deals) if slates is None else slates, game.models[game.steps[step]]
        for view in range(model.views if thinking else 1):
            game.present(deals, slates, step, view, thinking)
            if len(lineup.networks):
                choosing.think(deals, slates, lineup, SEATS + game.steps[step], view, not model.menu)
        yield step, slates


def take_steps(game: Game, deals: Deals, lineup: Lineup, rng: Rows, steps: Iterable[int]) -> None:
    for step, slates in _posed(game, deals, lineup, steps):
        choosing.choose(deals, slates, lineup, choosing.menu_of(game.models[game.steps[step]]), rng, step)


def doubt_steps(
    game: Game, deals: Deals, lineup: Lineup, steps: Iterable[int]
) -> Iterator[NDArray[np.int16]]:
    """For steps already written: in each deal, how far that move scores below the mover's best other."""
    for step, slates in _posed(game, deals, lineup, steps):
        gaps = np.empty((len(deals), LANES), np.int16)
        choosing.doubt(deals, slates, lineup, choosing.menu_of(game.models[game.steps[step]]), step, gaps)
        yield gaps.reshape(-1)


def play_cards(game: Game, deals: Deals, lineup: Lineup, rng: Rows, scripted: int = 0) -> None:
    """Finish and score arranged deals in which so many turns are already written."""
    play(deals, game.trick_rules, lineup, rng, scripted, SEATS * game.trick_rules.tricks)
    game.settle(deals)


def play_out(game: Game, deals: Deals, lineup: Lineup, rng: Rows, steps: Iterable[int] | None = None) -> None:
    """Take these steps, or all, and then play and score the deals."""
    take_steps(game, deals, lineup, rng, range(len(game.steps)) if steps is None else steps)
    game.arrange(deals)
    play_cards(game, deals, lineup, rng)


def as_dealt(game: Game, written: Sequence[int], standing: Standing | None = None) -> Deal:
    """One of the kernel's fresh deals, for the plain rules."""
    turned = None if game.turns_up == NO_SPARE else rows.card_of(written[rows.SPARE], game.pack)
    return game.start(rows.hands_of(written, game.pack), turned, standing)


def as_played(game: Game, written: Sequence[int], deal: Deal) -> tuple[Deal, tuple[str, ...]]:
    """The deal after the kernel's moves before the play, and the cards that it then played."""
    while deal.decision and not deal.play:
        deal = game.apply(deal, game.option_in(deal, written))
    codes = written[rows.PLAYED : rows.PLAYED + SEATS * game.trick_rules.tricks]
    return deal, tuple(deal.play.ranking.card[code] for code in codes if code) if deal.play else ()


def random_deals(game: Game, number: int, rng: Rows, standing: Standing | None = None) -> list[Deal]:
    deals = draw(game, fresh_dealing(game), 0, number, rng)
    return [as_dealt(game, rows.one_deal(deals, index), standing) for index in range(number)]
