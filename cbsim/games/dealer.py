"""Drawing batches of deals for a game, and turning the kernel's deals into states."""

from collections.abc import Callable

import numpy as np

from cbsim.core.actions import play_card
from cbsim.core.auction import Turn
from cbsim.core.cards import SEATS, Card
from cbsim.core.match import Standing
from cbsim.core.state import State
from cbsim.engine.batch import DealBatch, KernelDeal, RowValues
from cbsim.engine.buffers import copy_lanes
from cbsim.engine.dealing import Recipe, deal_cards, new_recipe
from cbsim.engine.exchanges import Exchanges, draw_given_cards
from cbsim.engine.layout import HAND, WORLD_ROWS
from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.parallel import BLOCK_SIZE
from cbsim.simd.llvm import LANES
from cbsim.simd.rng import Rng, rng_stream

# Drawing gives up when this many deals in a row are all rejected.
MOST_REJECTED = 100 * BLOCK_SIZE
SAMPLE_SIZE = 512

# The asking seat in each lane: one seat, or for None each in turn.
_ASKING_SEATS = {
    seat: (np.arange(LANES) % SEATS if seat is None else np.full(LANES, seat)).astype(np.int16)[None]
    for seat in (None, *range(SEATS))
}


def collect_deals(size: int, draw: Callable[[], DealBatch], rows: int = WORLD_ROWS) -> DealBatch:
    """Return so many worlds that have weight, drawing until there are enough. Only so many rows are kept."""
    drawn = draw()
    if drawn.weights.all():
        return drawn.first(size)
    kept = DealBatch.empty(size)
    # Padding is played too, so it starts as a copy of real deals.
    kept.rows[:, :rows] = drawn.rows[: len(kept.rows), :rows]
    found = rejected_in_a_row = 0
    while True:
        accepted = np.flatnonzero(drawn.weights)
        rejected_in_a_row = 0 if len(accepted) else rejected_in_a_row + len(drawn.weights)
        if rejected_in_a_row > MOST_REJECTED:
            raise InputError(
                "no deal fits these cards: each one is ruled out by a redeal rule or by what was shown."
            )
        copy_lanes(drawn.rows, accepted[: size - found], rows, kept.rows, found)
        found += len(accepted)
        if found >= size:
            return kept.first(size)
        drawn = draw()


def some_deal_is_kept(game: Game, recipe: Recipe, asking_seat: int, known_rows: RowValues) -> bool:
    """Return whether the game accepts any of a sample of the recipe's deals."""
    drawn = DealBatch.empty(SAMPLE_SIZE)
    drawn.write(known_rows)
    deal_cards(drawn.rows, recipe, rng_stream(0, "sample"), _ASKING_SEATS[asking_seat])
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
) -> DealBatch:
    """Return so many deals that follow the recipe and are not rejected, with the known rows written.

    With None as the asking seat, the deals cycle through the four. `reuse` is a finished batch of this game.
    The game can reject only `whole_hands`, which an ending does not have.
    """
    drawn = DealBatch.empty(size) if reuse is None else reuse.first(size)
    known_rows = known_rows or {}
    drawn.write(known_rows)

    def draw() -> DealBatch:
        deal_cards(drawn.rows, recipe, rng, _ASKING_SEATS[asking_seat])
        if exchanges:
            draw_given_cards(drawn.rows, exchanges, rng)
        if whole_hands:
            game.kernel.reject(drawn.rows)
        return drawn

    if exchanges:
        return collect_deals(size, draw, HAND)  # the cards given are among the moves
    batch = collect_deals(size, draw)
    if not np.may_share_memory(batch.rows, drawn.rows):  # some were rejected, so these are copies
        batch.write(known_rows)
    return batch


def fresh_recipe(game: Game) -> Recipe:
    """Return the recipe for deals of which nothing is known. Its spare card is the one turned up."""
    return new_recipe(
        game.rules.trick_rules.hand_size, pack=game.spec.pack, spare_from=game.rules.turned_from
    )


def draw_fresh_deals(game: Game, size: int, rng: Rng) -> DealBatch:
    return draw_deals(game, fresh_recipe(game), 0, size, rng)


def state_as_dealt(game: Game, deal: KernelDeal, standing: Standing | None = None) -> State:
    """Return one of the kernel's fresh deals at its first decision."""
    pack = game.spec.pack
    turned = None if game.rules.turned_from is None else pack.card_of(deal.spare)
    hands = tuple(map(pack.cards_in, deal.hands))  # which are in order
    return game.rules.begin(State(game.rules, hands, turned, standing or Standing()))


def random_states(game: Game, number: int, rng: Rng, standing: Standing | None = None) -> list[State]:
    batch = draw_fresh_deals(game, number, rng)
    return [state_as_dealt(game, batch.deal(index), standing) for index in range(number)]


def replay_until_play(game: Game, deal: KernelDeal, state: State) -> tuple[list[Turn], State]:
    """Return the turns that the kernel took before the play of a deal, and the state that they lead to."""
    turns = []
    while state.decision and not state.play:
        turns.append(Turn(state, game.kernel.decode(state, deal.moves)))
        state = state.apply(turns[-1].action)
    return turns, state


def cards_played(deal: KernelDeal, state: State) -> tuple[Card, ...]:
    """Return the cards that the kernel played in a deal, given its state at the opening lead."""
    if not state.play:
        return ()
    codes = deal.played[: SEATS * state.play.rules.hand_size]
    return tuple(state.play.ranking.card[code] for code in codes if code)


def kernel_turns(game: Game, deal: KernelDeal, standing: Standing | None = None) -> list[Turn]:
    """Return every turn of a deal that the kernel has played, by the plain rules."""
    turns, state = replay_until_play(game, deal, state_as_dealt(game, deal, standing))
    for card in cards_played(deal, state):
        turns.append(Turn(state, play_card(card)))
        state = state.apply(play_card(card))
    return turns
