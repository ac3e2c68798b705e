"""The address of an Analyse page: the fields of its URL, which hold one followed deal.

An address has a hand, the game and the score, and every move since the deal. The server keeps nothing between
requests, so the address is all that there is. This module writes one for any view, which is how the Play,
Review and Practise screens link to Analyse. `analysis.py` reads one.
"""

from dataclasses import replace

import msgspec

from cbsim.advice.search.settings import Settings
from cbsim.advice.show.command import match_flags
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, fewest_names
from cbsim.games.registry import DEFAULT_GAME, game_of
from cbsim.play.following.deal import FollowedDeal, Need
from cbsim.play.following.entries import EXCHANGED, after_moves, meld_as_move
from cbsim.rules.actions import AUCTION_DECISIONS, Decision
from cbsim.rules.cards import Hand, without
from cbsim.rules.match import Setup, Standing
from cbsim.rules.view import View, position_of

ADDRESS_FORMAT = 1


class Address(msgspec.Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """The query string of an Analyse page.

    Users keep these as bookmarks, so no field is ever renamed. A field with no comment is written like the
    flag of `advise` that has its name.
    """

    format: str = str(ADDRESS_FORMAT)
    game: str = DEFAULT_GAME
    rules: str = ""
    hand: str = ""  # as it was dealt
    seat: str = "1"
    direction: str = ""
    trump: str = ""  # only where it is set before the deal. A trump that a player names is a move
    scores: str = ""
    round: str = ""
    bags: str = ""
    objective: str = ""
    me: str = ""
    opponents: str = ""
    moves: str = ""  # everything entered after the hand, with spaces between, as `entries.py` spells it
    versus: str = ""


def rules_in_words(game: Game) -> str:
    """Return the house rules as --rules takes them, or an empty string if they are the game's default."""
    words = str(game.rules.house).replace(", ", " ")
    return "" if words == next(iter(game.spec.rulebook.presets)) else words


def opponents_in_words(settings: Settings) -> str:
    """Return the opponents as --opponents takes them, or an empty string for the default of unknown skill."""
    names = fewest_names(settings.opponents)
    return "" if names == [MIXED] else ",".join(names)


def address_of(view: View, settings: Settings, for_the_match: bool = False) -> Address:
    """Return the address at which Analyse shows what a seat sees. It need not be that seat's turn.

    Advice there is for the points of this deal, or with `for_the_match` for the chance of winning the match.
    """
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
    """Return the seat's hand as it was dealt, and the moves that lead from there to this view.

    The moves are found by following the deal, and answering from the view whatever it asks for next.
    """
    in_play = view.decision == Decision.CARD or bool(view.played)
    if in_play and not (view.passed and view.received):
        # Without both halves of an exchange the dealt hand cannot be rebuilt, so give the hand after it.
        view = replace(view, passed=(), received=())
    mine = [card for card, seat in zip(view.played, view.played_by, strict=True) if seat == view.seat]
    cards = without([*view.hand, *mine, *view.passed], view.received)
    hand = Hand(cards, open_ended=not cards, pack=game.rules.pack)  # a seat that may bid blind has seen none
    game = game.for_deal({"hand_size": len(hand), **setup})
    deal = FollowedDeal(game, standing, view.seat - 1).after_hand(hand)
    moves = []
    while move := _next_move_before_the_play(deal, view, in_play):
        moves.append(move)
        deal, _ = after_moves(deal, move)
    return hand, [*moves, *view.played]


def _next_move_before_the_play(deal: FollowedDeal, view: View, in_play: bool) -> str | None:
    """Return what the deal needs next, or None once it has reached the view or the opening lead."""
    state, rules = deal.state, deal.game.rules
    unknown_exchange = EXCHANGED if in_play else None
    if state is None:
        assert deal.hand
        was_picked_up = view.turned in deal.hand.cards and rules.turned_from == rules.seating.stock
        return EXCHANGED if was_picked_up and not deal.skips_exchange else view.turned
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
