"""The position at an address: the deal so far, and the question that it asks."""

import functools
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from cbsim.advice.request import Request, request_about
from cbsim.advice.search.objective import read_objective
from cbsim.errors import InputError
from cbsim.formats.position import read_position
from cbsim.formats.standing import names_in_scores
from cbsim.games.game import Game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.play.followed_deal import FollowedDeal
from cbsim.play.followed_score import (
    FollowedScore,
    is_open_ended,
    read_followed_standing,
    setup_before_the_deal,
    standing_for_advice,
)
from cbsim.play.moves import after_line, needs_every_card
from cbsim.plumbing.files import check_format
from cbsim.plumbing.parallel import cancellable
from cbsim.rules.actions import AUCTION_DECISIONS
from cbsim.rules.cards import Hand
from cbsim.rules.match import Standing
from cbsim.rules.numbers import read_count, read_seat
from cbsim.web.address import Address
from cbsim.web.fields import game_in_form, reading

ADDRESS_FORMAT = 1


@dataclass(frozen=True)
class Analysis:
    address: Address
    hand: Hand
    sizes: tuple[int, ...]  # that the hand may have
    score: FollowedScore  # of the match before this deal
    deal: FollowedDeal  # which still needs a hand, if that is too short
    moves: tuple[str, ...] = ()  # those that were taken
    untaken: tuple[str, ...] = ()  # the address's other moves
    refusal: str | None = None  # why the first of those was not taken

    def after(self, line: str) -> "Analysis":
        if self.deal.hand is None:
            raise InputError("give the whole hand first.")
        deal, moves = after_line(self.deal, line)
        return replace(self, deal=deal, moves=(*self.moves, *moves), untaken=(), refusal=None)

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
        address, deal = self.address, self.deal
        standing = standing_for_advice(deal.game.rules, deal.standing, address.objective)
        return request_about(
            deal.game,
            replace(deal.position, standing=standing),
            has_scores=bool(address.scores) and not is_open_ended(deal.game.rules, deal.standing),
            only=None,
            versus=address.versus or None,
            objective=address.objective or None,
            me=address.me or None,
            opponents=address.opponents or None,
        )


def analysis_at(address: Address) -> Analysis:
    """Return the position after as many of an address's moves as can be."""
    check_format("the address", read_count(address.format, "the format", 1, 10**6), ADDRESS_FORMAT)
    has_pass = len(next(iter(address.moves.split()), "")) > len("10H")  # or else it is a seat or one card
    start = _start(msgspec.structs.replace(address, moves="", versus=""), has_pass)
    analysis = replace(start, address=address)
    moves = tuple(address.moves.split()) if analysis.deal.hand is not None else ()
    for place, move in enumerate(cancellable(moves)):
        try:
            analysis = analysis.after(move)
        except InputError as error:
            return replace(analysis, untaken=moves[place:], refusal=str(error))
    return analysis


def hand_sizes(game: Game) -> list[int]:
    """Return every number of cards that a seat may be dealt."""
    rounds = range(1, len(game.rules.match.setups) + 2)
    return sorted({game.for_round(round).rules.trick_rules.hand_size for round in rounds})


@functools.lru_cache(maxsize=64)  # so that `after_line` meets the same deal again
def _start(address: Address, has_pass: bool) -> Analysis:
    """Return the position before any move."""
    game = game_in_form(address.game, address.rules)
    with reading("seat"):
        me = read_seat(address.seat or 1)
    with reading("objective"):
        read_objective(game.rules, address.objective or None)
    standing = _standing_at(address, game)
    with reading("direction" if address.direction else "trump"):
        given = read_position(game, "", direction=address.direction, trump=address.trump)
        setup = setup_before_the_deal(game, replace(given, standing=standing), has_pass)
    score, sizes = FollowedScore.joining(game, standing, me).in_round_with(setup), tuple(hand_sizes(game))
    game = game.for_deal(setup)
    if len(sizes) > 1 and score.round_is_known and standing.rounds == game.rules.match.rounds:
        game = game.for_round(standing.round)
        sizes = (game.rules.trick_rules.hand_size,)
    with reading("hand"):
        position = replace(read_position(game, address.hand), **setup)
        hand = position.hand
        if len(hand) < sizes[0] and not hand.open_ended:
            return Analysis(address, hand, sizes, score, FollowedDeal(game, standing.by_seat(me), me))
        if len(sizes) > 1 or hand.open_ended:
            game = suggesting_house_rules(game, lambda each: each.for_deal(each.inference.setup(position)))
        with reading("round"):
            score = score.in_round_with({"hand_size": len(hand)})
        if standing.round_is_assumed and standing.rounds and standing.rounds > 1:
            standing = replace(standing, round=score.standing.round)
        return Analysis(
            address, hand, sizes, score, FollowedDeal(game, standing.by_seat(me), me).after_hand(hand)
        )


def _standing_at(address: Address, game: Game) -> Standing:
    """Read the round, then the scores and then the bags, so that a fault is put down to the right one."""
    rules, scores, round, bags = (
        game.rules,
        address.scores or None,
        address.round or None,
        address.bags or None,
    )
    with reading("round"):
        read_followed_standing(rules, None, round, None)
    with reading("scores"):
        read_followed_standing(rules, scores, round, ",".join("0" * len(names_in_scores(rules))))
    with reading("bags"):
        read_position(game, "", bags=bags)
        return read_followed_standing(rules, scores, round, bags)
