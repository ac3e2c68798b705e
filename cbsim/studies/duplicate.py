"""Duplicate matches: the same deals four times, with the players moved on one seat each time."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS, Card
from cbsim.engine import deals as rows
from cbsim.engine.dealing import dealing
from cbsim.engine.deals import Deals, cards_played, hands_of, rows_of
from cbsim.engine.llvm import LANES
from cbsim.engine.policy import Policy, line_up
from cbsim.engine.pool import BLOCK, blocks
from cbsim.engine.rng import stream
from cbsim.games.base import Deal, Game
from cbsim.games.playout import draw, play_out
from cbsim.games.position import Standing
from cbsim.games.view import View, view_of
from cbsim.studies.records import Record, told_apart

SCORE, TRICKS, MADE, CALL = range(4)
Outcomes = NDArray[np.int16]  # [SCORE to CALL, replay, match, round, player]
Mover = Callable[[View], str]


def play_deal(game: Game, deal: Deal, movers: Sequence[Mover], standing: Standing) -> Iterator[Deal]:
    """The deal after each move, through the plain rules. The movers are by seat."""
    while not deal.play.over:
        deal = game.apply(deal, movers[deal.to_move](view_of(game, deal, standing)))
        yield deal


def players_by_seat(replay: int, round: int) -> list[int]:
    """The deal passes to the next seat each round, so each player's seat number falls by one."""
    return [(seat - replay + round) % SEATS for seat in range(SEATS)]


@dataclass(frozen=True)
class Duplicate:
    game: Game
    names: Sequence[str]
    seed: int

    @property
    def rounds(self) -> int:
        return int(self.game.rules["rounds"])

    def blocks(self, matches: int) -> Iterator[tuple[int, int]]:
        return blocks(matches, size=BLOCK // self.rounds)

    def _deals(self, block: int, matches: int) -> Deals:
        recipe = dealing(self.game.trick_rules.tricks)
        return draw(self.game, recipe, 0, matches * self.rounds, stream(self.seed, "arena", block))

    def in_kernel(
        self, policies: Sequence[Policy], recording: bool, block: tuple[int, int]
    ) -> tuple[Outcomes, list[Record]]:
        """A block of matches at kernel speed."""
        (index, matches), (lineup, indices) = block, line_up(policies)
        deals, number = self._deals(*block), matches * self.rounds
        round_of = np.arange(len(deals) * LANES) % self.rounds
        outcomes, records = np.empty((4, SEATS, matches, self.rounds, SEATS), np.int16), []
        for replay in range(SEATS):
            seated = np.array([players_by_seat(replay, round) for round in range(SEATS)])[round_of % SEATS]
            for seat in range(SEATS):
                rows.set_row(deals, rows.POLICY + seat, np.array(indices)[seated[:, seat]])
            play_out(self.game, deals, lineup, stream(self.seed, "arena play", index, replay))
            for kind, row in enumerate((rows.SCORE, rows.TRICKS, rows.MADE, rows.CALL)):
                by_player = outcomes[kind, replay].reshape(number, SEATS)
                np.put_along_axis(by_player, seated[:number], rows_of(deals, row).T[:number], axis=1)
            for deal in range(number if recording else 0):
                match, round = divmod(deal, self.rounds)
                cards = hands_of(deals, deal), cards_played(deals, deal)
                records.append(self._record(outcomes[:, replay, match], replay, round, *cards))
        return outcomes, records

    def by_plain_rules(
        self, movers: Sequence[Mover], finished: Callable[[Record], None], block: tuple[int, int]
    ) -> Iterator[Outcomes]:
        """The same block, a match at a time."""
        deals = self._deals(*block)
        for match in range(block[1]):
            outcomes = np.zeros((4, SEATS, 1, self.rounds, SEATS), np.int16)
            for replay, round in np.ndindex(SEATS, self.rounds):
                seated, so_far = players_by_seat(replay, round), outcomes[:, replay, 0]
                start = self.game.start(hands_of(deals, match * self.rounds + round))
                standing = self._standing(so_far, seated, round)
                *_, deal = play_deal(self.game, start, [movers[player] for player in seated], standing)
                calls = np.array(deal.calls, np.int16)
                so_far[:, round, seated] = np.array(
                    [self.game.score(deal), deal.play.won, deal.play.won >= calls, calls]
                )
                finished(self._record(so_far, replay, round, deal.hands, deal.play.cards))
            yield outcomes

    def _standing(self, match: Outcomes, seated: list[int], round: int) -> Standing:
        return Standing(tuple(match[SCORE, :round].sum(axis=0)[seated].tolist()), round + 1, self.rounds)

    def _record(
        self,
        match: Outcomes,
        replay: int,
        round: int,
        hands: tuple[tuple[Card, ...], ...],
        played: tuple[Card, ...],
    ) -> Record:
        seated = players_by_seat(replay, round)
        return Record(
            self.game,
            tuple(told_apart(self.names)[player] for player in seated),
            self._standing(match, seated, round),
            hands,
            tuple(map(str, match[CALL, round, seated].tolist())),
            played,
            tuple(match[SCORE, round, seated].tolist()),
        )
