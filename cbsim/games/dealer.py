"""Drawing batches of deals that a game accepts.

`kernel/dealing.py` shuffles by a `Recipe`, which says what is known of the cards. The game may then reject
some deals, by giving them a weight of 0, as when its rules call for a redeal. This draws until there are
enough.
"""

from collections.abc import Callable

import numpy as np

from cbsim.errors import NoDealFits
from cbsim.expressions.questions import Condition
from cbsim.games.game import Game
from cbsim.kernel.batch import DealBatch, RowValues
from cbsim.kernel.buffers import copy_lanes
from cbsim.kernel.dealing import Recipe, deal_cards, new_recipe
from cbsim.kernel.exchanges import Exchanges, draw_given_cards
from cbsim.kernel.layout import HAND, SEATS, WORLD_ROWS
from cbsim.kernel.simd.llvm import LANES
from cbsim.kernel.simd.rng import Rng, rng_stream
from cbsim.plumbing.parallel import BLOCK_SIZE
from cbsim.words import quoted

# Drawing gives up when this many deals in a row are all rejected.
MOST_REJECTED = 100 * BLOCK_SIZE
PATIENCE = 30  # with a condition, it goes on for this many times the usual wait for a deal that fits
SAMPLE_SIZE = 512  # the deals that `some_deal_is_kept` tries

# The asking seat in each lane: one seat, or for None each in turn.
_ASKING_SEATS = {
    seat: (np.arange(LANES) % SEATS if seat is None else np.full(LANES, seat)).astype(np.int16)[None]
    for seat in (None, *range(SEATS))
}


def collect_deals(
    size: int, draw: Callable[[], DealBatch], rows: int = WORLD_ROWS, condition: Condition | None = None
) -> DealBatch:
    """Call `draw` until it has given `size` deals that are not rejected, and return those.

    If any were rejected, the rest are copied, and only their first `rows` rows are kept. `condition` is any
    that `draw` rejects deals by.
    """
    drawn = draw()
    if drawn.weights.all():
        return drawn.first(size)
    kept = DealBatch.empty(size)
    # The spare lanes that fill out the last group are played too, so they start as copies of real deals.
    kept.rows[:, :rows] = drawn.rows[: len(kept.rows), :rows]
    found = rejected_in_a_row = 0
    while True:
        accepted = np.flatnonzero(drawn.weights)
        rejected_in_a_row = 0 if len(accepted) else rejected_in_a_row + len(drawn.weights)
        if condition and rejected_in_a_row > MOST_REJECTED + PATIENCE / condition.kept:
            raise NoDealFits(
                f"a search of {rejected_in_a_row:,} deals found none that fits {quoted(condition.text)} "
                "and that the rules and the position allow.",
                "where",
            )
        if not condition and rejected_in_a_row > MOST_REJECTED:
            raise NoDealFits(
                "no deal fits these cards: each one is ruled out by a redeal rule or by what was shown."
            )
        copy_lanes(drawn.rows, accepted[: size - found], rows, kept.rows, found)
        found += len(accepted)
        if found >= size:
            return kept.first(size)
        drawn = draw()


def deal_once(batch: DealBatch, recipe: Recipe, asking_seat: int | None, rng: Rng) -> DealBatch:
    """Fill a batch with new deals, and return it. With None as the asking seat, they take each in turn."""
    deal_cards(batch.rows, recipe, rng, _ASKING_SEATS[asking_seat])
    return batch


def some_deal_is_kept(game: Game, recipe: Recipe, asking_seat: int, known_rows: RowValues) -> bool:
    """Return whether the game accepts any of a sample of the recipe's deals."""
    drawn = DealBatch.empty(SAMPLE_SIZE)
    drawn.write(known_rows)
    deal_once(drawn, recipe, asking_seat, rng_stream(0, "sample"))
    game.kernel.reject(drawn.rows)
    return bool(drawn.weights.any())


def draw_deals(
    game: Game,
    recipe: Recipe,
    asking_seat: int | None,
    size: int,
    rng: Rng,
    known_rows: RowValues | None = None,
    reuse: DealBatch | None = None,
    exchanges: Exchanges | None = None,
    whole_hands: bool = True,
    condition: Condition | None = None,
) -> DealBatch:
    """Return `size` deals that follow the recipe and are not rejected, with the known rows written.

    With None as the asking seat, the deals take each seat in turn. `reuse` is a finished batch of this game,
    whose memory may be overwritten. Turn off `whole_hands` for the last few tricks of a deal, to which the
    game's reasons for rejecting do not apply. Of a `condition`, only the part on the cards is applied.
    """
    at_once = max(size, min(round(size / condition.kept), BLOCK_SIZE)) if condition else size
    drawn = reuse.first(size) if reuse and at_once == size else DealBatch.empty(at_once)
    known_rows = known_rows or {}
    drawn.write(known_rows)

    def draw() -> DealBatch:
        deal_once(drawn, recipe, asking_seat, rng)
        if condition:
            condition.on_recipe.apply(drawn)
        if exchanges:
            draw_given_cards(drawn.rows, exchanges, rng)
        if whole_hands:
            game.kernel.reject(drawn.rows)
        return drawn

    if exchanges:  # keep the rows of moves too, which hold the cards given
        return collect_deals(size, draw, HAND, condition)
    batch = collect_deals(size, draw, condition=condition)
    if not np.may_share_memory(batch.rows, drawn.rows):  # some were rejected, so these are copies
        batch.write(known_rows)
    return batch


def fresh_recipe(game: Game) -> Recipe:
    """Return the recipe for deals of which nothing is known. It also draws any card that is turned up."""
    return new_recipe(
        game.rules.trick_rules.hand_size, pack=game.rules.pack, spare_from=game.rules.turned_from
    )


def draw_fresh_deals(game: Game, size: int, rng: Rng) -> DealBatch:
    return draw_deals(game, fresh_recipe(game), 0, size, rng)
