"""The address of a position on the page: a hand, its setting, and the moves that have been told since."""

from dataclasses import replace

import msgspec

from cbsim.advice.search.settings import Settings
from cbsim.advice.show.command import match_flags
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, fewest_names
from cbsim.games.registry import DEFAULT_GAME, game_of
from cbsim.play.followed_deal import FollowedDeal, Need
from cbsim.play.moves import EXCHANGED, after_line, meld_as_move
from cbsim.rules.actions import AUCTION_DECISIONS, Decision
from cbsim.rules.cards import STOCK, Hand, without
from cbsim.rules.match import Setup, Standing
from cbsim.rules.view import View, position_of


class Address(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The query of an Analyse page.

    Users keep these as bookmarks, so no field is ever renamed. Most are flags of `advise`.
    """

    format: str = "1"
    game: str = DEFAULT_GAME
    rules: str = ""
    hand: str = ""  # as dealt
    seat: str = "1"
    direction: str = ""
    trump: str = ""  # where it is set before the deal
    scores: str = ""
    round: str = ""
    bags: str = ""
    objective: str = ""
    me: str = ""
    opponents: str = ""
    moves: str = ""  # split by spaces
    versus: str = ""


def rules_in_words(game: Game) -> str:
    """Return the house rules as --rules takes them, or nothing if they are the usual ones."""
    words = str(game.rules.house).replace(", ", " ")
    return "" if words == next(iter(game.spec.rulebook.presets)) else words


def opponents_in_words(settings: Settings) -> str:
    """Return the opponents as briefly as --opponents takes them, or nothing if they are strangers."""
    names = fewest_names(settings.opponents)
    return "" if names == [MIXED] else ",".join(names)


def address_of(view: View, settings: Settings, for_the_match: bool = False) -> Address:
    """Return the address of what a seat sees, on anyone's turn. By default the deal counts by itself."""
    game = game_of(view)
    position = position_of(game.rules, view)
    if for_the_match:
        settings = replace(settings, objective="win")
    setup = {name: getattr(position, name) for name in game.rules.public_setup}
    hand, moves = _hand_and_moves(game, view, setup, position.standing)
    decision = Decision(view.decision or Decision.CARD)
    return Address(
        game=view.game,
        rules=rules_in_words(game),
        hand=str(hand),
        seat=str(view.seat),
        **setup,
        me=settings.me or "",
        opponents=opponents_in_words(settings),
        moves=" ".join(moves),
        **dict(match_flags(game.rules, position, decision, settings)),
    )


def _hand_and_moves(game: Game, view: View, setup: Setup, standing: Standing) -> tuple[Hand, list[str]]:
    """Return the seat's hand as dealt, and the moves that lead from it to this view."""
    in_play = view.decision == Decision.CARD or bool(view.played)
    if in_play and not (view.passed and view.received):
        view = replace(view, passed=(), received=())  # half of an exchange cannot be undone
    mine = [card for card, seat in zip(view.played, view.played_by, strict=True) if seat == view.seat]
    cards = without([*view.hand, *mine, *view.passed], view.received)
    hand = Hand(cards, open_ended=not cards, pack=game.spec.pack)  # a seat that may bid blind has seen none
    game = game.for_deal({"hand_size": len(hand), **setup})
    deal = FollowedDeal(game, standing, view.seat - 1).after_hand(hand)
    moves = []
    while move := _move_before_the_cards(deal, view, in_play):
        moves.append(move)
        deal, _ = after_line(deal, move)
    return hand, [*moves, *view.played]


def _move_before_the_cards(deal: FollowedDeal, view: View, in_play: bool) -> str | None:
    state, unknown_exchange = deal.state, EXCHANGED if in_play else None
    if state is None:
        assert deal.hand
        is_picked_up = view.turned in deal.hand.cards and deal.game.rules.turned_from == STOCK
        return EXCHANGED if is_picked_up and not deal.is_exchanged else view.turned
    if deal.need is Need.RECEIVED:
        return "".join(view.received) or unknown_exchange
    if deal.need is Need.LEADER:
        return str(view.played_by[0]) if view.played else None
    if deal.need is Need.MELD:
        return meld_as_move(view.meld[len(deal.melds)] if view.meld else None)
    if state.play or not state.decision:
        return None
    if state.decision in AUCTION_DECISIONS or len(state.calls) < len(view.calls):
        return next(iter(view.calls[len(state.calls) :]), None)
    return view.trump if state.decision is Decision.TRUMP else "".join(view.passed) or unknown_exchange
