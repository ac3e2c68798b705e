"""Turning deals that the kernel dealt or played into the plain rules' `State` and `DealLog`."""

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.kernel.batch import KernelDeal
from cbsim.kernel.simd.rng import Rng
from cbsim.rules.cards import Card
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.rules import State, new_state


def state_as_dealt(game: Game, deal: KernelDeal, standing: Standing | None = None) -> State:
    """Return one of the kernel's fresh deals at its first decision."""
    pack = game.rules.pack
    turned = None if game.rules.turned_from is None else pack.card_of(deal.spare)
    return new_state(game.rules, tuple(map(pack.cards_in, deal.hands)), turned, standing)


def random_states(game: Game, number: int, rng: Rng, standing: Standing | None = None) -> list[State]:
    """Return this many new deals, each at its first decision."""
    batch = draw_fresh_deals(game, number, rng)
    return [state_as_dealt(game, batch.deal(index), standing) for index in range(number)]


def cards_played(deal: KernelDeal, state: State) -> tuple[Card, ...]:
    """Return the cards that the kernel played in a deal, given its state at the opening lead."""
    if not state.play:
        return ()
    codes = deal.played[: state.rules.seating.size * state.play.rules.hand_size]
    return tuple(state.play.ranking.card[code] for code in codes if code)


def kernel_log(game: Game, deal: KernelDeal, standing: Standing | None = None) -> DealLog:
    """Return the log of a deal that the kernel has played to its end."""
    log = DealLog(state_as_dealt(game, deal, standing))
    while log.state.decision and not log.state.play:
        log = log.after(game.kernel.decode(log.state, deal.moves))
    return log.after_cards(cards_played(deal, log.state))
