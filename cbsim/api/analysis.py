"""The position at an address: the deal so far, and the question that it asks."""

import functools
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from cbsim.api.address import Address
from cbsim.api.advise import Request, request_about
from cbsim.api.followed_deal import FollowedDeal
from cbsim.api.moves import after_line, needs_every_card
from cbsim.core.actions import AUCTION_DECISIONS
from cbsim.core.cards import Hand
from cbsim.core.numbers import read_count
from cbsim.errors import InputError
from cbsim.files import check_format
from cbsim.formats.position import read_position
from cbsim.games.game import Game
from cbsim.games.registry import load_game
from cbsim.games.remedies import suggesting_house_rules

ADDRESS_FORMAT = 1


@dataclass(frozen=True)
class Analysis:
    address: Address
    hand: Hand
    deal: FollowedDeal  # which still needs a hand, if that is too short
    moves: tuple[str, ...] = ()  # those that were taken
    refusal: str | None = None  # why the address's next move was not

    def after(self, line: str) -> "Analysis":
        if self.deal.hand is None:
            raise InputError("give the whole hand first.")
        deal, moves = after_line(self.deal, line)
        return Analysis(self.address, self.hand, deal, (*self.moves, *moves))

    def request(self) -> Request | None:
        """Return what to ask for advice, if there is any to give.

        Before anyone has called, a later seat can be advised too, as `advise` does with no calls.
        """
        deal, state = self.deal, self.deal.state
        if state is None or needs_every_card(deal):
            return None
        if deal.my_turn:
            return self._request()
        if state.decision in AUCTION_DECISIONS and not state.calls:
            with suppress(InputError):
                return self._request()
        return None

    def _request(self) -> Request:
        address = self.address
        return request_about(
            self.deal.game,
            self.deal.position,
            has_scores=bool(address.scores),
            only=None,
            versus=address.versus or None,
            objective=address.objective or None,
            me=address.me or None,
            opponents=address.opponents or None,
        )


def analysis_at(address: Address) -> Analysis:
    """Return the position after as many of an address's moves as can be."""
    check_format("the address", read_count(address.format, "the format", 1, 10**6), ADDRESS_FORMAT)
    hand, deal = _start(msgspec.structs.replace(address, moves="", versus=""))
    analysis = Analysis(address, hand, deal)
    for move in address.moves.split() if deal.hand is not None else ():
        try:
            analysis = analysis.after(move)
        except InputError as error:
            return replace(analysis, refusal=str(error))
    return analysis


def hand_sizes(game: Game) -> list[int]:
    """Return every number of cards that a seat may be dealt."""
    rounds = range(1, len(game.rules.match.setups) + 2)
    return sorted({game.for_round(round).rules.trick_rules.hand_size for round in rounds})


@functools.lru_cache(maxsize=64)  # so that `after_line` meets the same deal again
def _start(address: Address) -> tuple[Hand, FollowedDeal]:
    game = load_game(address.game, address.rules or None)
    parts = {
        name: getattr(address, name) or None for name in ("seat", "direction", "scores", "round", "bags")
    }
    trump = address.trump or game.rules.public_setup.get("trump")
    if trump and "trump" not in game.rules.public_setup:
        raise InputError("under these rules, trump is not set before the deal.")
    position = read_position(game, address.hand, trump=trump, **parts)
    hand, sizes = position.hand, hand_sizes(game)
    if len(hand) < sizes[0] and not hand.open_ended:
        return hand, FollowedDeal(game.for_deal(position.public_parts), position.standing, position.me)
    game = suggesting_house_rules(game, lambda each: each.for_deal(each.inference.setup(position)))
    return hand, FollowedDeal(game, position.standing.by_seat(position.me), position.me).after_hand(hand)
