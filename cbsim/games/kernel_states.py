"""Turning the kernel's deals into states and turns of the plain rules."""

from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.kernel.batch import KernelDeal
from cbsim.kernel.simd.rng import Rng
from cbsim.rules.actions import play_card
from cbsim.rules.auction import Turn
from cbsim.rules.cards import Card
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.state import State


def state_as_dealt(game: Game, deal: KernelDeal, standing: Standing | None = None) -> State:
    """Return one of the kernel's fresh deals at its first decision."""
    pack = game.rules.pack
    turned = None if game.rules.turned_from is None else pack.card_of(deal.spare)
    hands = tuple(map(pack.cards_in, deal.hands))  # which are in order
    return game.rules.begin(State(game.rules, hands, turned, standing or Standing.start(game.rules.seating)))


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
    codes = deal.played[: state.rules.seating.size * state.play.rules.hand_size]
    return tuple(state.play.ranking.card[code] for code in codes if code)


def kernel_turns(game: Game, deal: KernelDeal, standing: Standing | None = None) -> list[Turn]:
    """Return every turn of a deal that the kernel has played, by the plain rules."""
    turns, state = replay_until_play(game, deal, state_as_dealt(game, deal, standing))
    for card in cards_played(deal, state):
        turns.append(Turn(state, play_card(card)))
        state = state.apply(play_card(card))
    return turns


def kernel_log(game: Game, deal: KernelDeal, standing: Standing | None = None) -> DealLog:
    """Return the log of a deal that the kernel has played to its end."""
    log = DealLog(state_as_dealt(game, deal, standing))
    while log.state.decision and not log.state.play:
        log = log.after(game.kernel.decode(log.state, deal.moves))
    return log.after_cards(cards_played(deal, log.state))
