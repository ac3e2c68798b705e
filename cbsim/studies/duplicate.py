"""Duplicate matches: the same deals four times, with the players moved on one seat each time."""

import functools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.deals import Deals, rows_of
from cbsim.engine.llvm import LANES
from cbsim.engine.policy import Policy, line_up
from cbsim.engine.pool import BLOCK, blocks
from cbsim.engine.rng import stream
from cbsim.games.base import Game
from cbsim.games.bidding import tricks_in
from cbsim.games.deal import Deal
from cbsim.games.match import ROW_LIMIT, Standing
from cbsim.games.playout import as_dealt, as_played, draw, fresh_dealing, play_out
from cbsim.games.view import View, view_of
from cbsim.studies.records import Record, record_of, told_apart

# PLAYED is 1 for a deal that its match lasted long enough to reach, and WON is a share of the match.
SCORE, TRICKS, MADE, CALLED, CALL, BAGS, PLAYED, WON = range(8)
Outcomes = NDArray[np.int16]  # [SCORE to WON, replay, match, round, player]
Numbers = NDArray[np.int16]  # [match, seat]
Mover = Callable[[View], str]


def play_deal(game: Game, deal: Deal, movers: Sequence[Mover]) -> Iterator[Deal]:
    """The deal after each move, through the plain rules. The movers are by seat."""
    while deal.decision:
        deal = game.apply(deal, movers[deal.to_move](view_of(game, deal)))
        yield deal


def players_by_seat(replay: int, round: int) -> list[int]:
    """The deal passes to the next seat each round, so each player's seat number falls by one."""
    return [(seat - replay + round) % SEATS for seat in range(SEATS)]


class Scoresheet:
    """One replay of some matches, a round at a time."""

    def __init__(self, game: Game, replay: int, matches: int) -> None:
        self._game, self._replay = game, replay
        self._totals, self._bags = np.zeros((2, matches, SEATS), np.int64)  # by player
        self.live, self.rounds = np.ones(matches, bool), list[Outcomes]()

    @property
    def seated(self) -> list[int]:
        return players_by_seat(self._replay, len(self.rounds))

    def standing(self, match: int) -> Standing:
        totals, bags = (tuple(sums[match, self.seated].tolist()) for sums in (self._totals, self._bags))
        return Standing(totals, len(self.rounds) + 1, self._game.match.rounds, bags)

    def write_standings(self, deals: Deals) -> None:
        for first, sums in (rows.TOTAL, self._totals.clip(-ROW_LIMIT, ROW_LIMIT)), (rows.BAGS, self._bags):
            for seat, player in enumerate(self.seated):
                rows.set_row(deals, first + seat, np.resize(sums[:, player], len(deals) * LANES))

    def add(self, scores: Numbers, tricks: Numbers, events: Numbers, calls: Numbers, bags: Numbers) -> None:
        game, seats = self._game, np.argsort(self.seated)
        made, called = events & rows.MADE != 0, events & rows.CALLED != 0
        by_seat = [scores, tricks, made, called, calls, bags, np.ones_like(made), np.zeros_like(made)]
        outcomes = np.array(by_seat, np.int16)[:, :, seats] * self.live[:, None]
        self._totals, self._bags = self._totals + outcomes[SCORE], bags[:, seats].astype(np.int64)
        won = game.match.winners(game.trick_rules, self._totals, made[:, seats], len(self.rounds) + 1)
        outcomes[WON] = won * self.live[:, None]
        self.live &= ~won.any(axis=1)
        self.rounds.append(outcomes)

    def add_deal(self, game: Game, deal: Deal) -> None:
        """For a sheet of one match."""
        result, nothing = game.result(deal), (0,) * SEATS
        calls = tuple(map(tricks_in, deal.calls)) if game.trick_calls else nothing
        by_seat = result.scores, deal.play.won if deal.play else nothing, result.events, calls, result.bags
        self.add(*np.array(by_seat, np.int16)[:, None])


def _joined(sheets: Sequence[Scoresheet]) -> Outcomes:
    longest = max(len(sheet.rounds) for sheet in sheets)
    outcomes = np.zeros((WON + 1, SEATS, len(sheets[0].live), longest, SEATS), np.int16)
    for replay, sheet in enumerate(sheets):
        outcomes[:, replay, :, : len(sheet.rounds)] = np.stack(sheet.rounds, axis=2)
    return outcomes


@dataclass(frozen=True)
class Duplicate:
    game: Game
    names: Sequence[str]
    seed: int

    def matches_for(self, deals: int) -> int:
        return -(-deals // self.game.match.length)

    def blocks(self, matches: int) -> Iterator[tuple[int, int]]:
        return blocks(matches, size=min(BLOCK, LANES * (1 + 4 * BLOCK // LANES // self.game.match.length)))

    def _deals(self, block: tuple[int, int], round: int) -> Deals:
        """One for each match."""
        game = self.game.in_round(round + 1)
        return draw(game, fresh_dealing(game), 0, block[1], stream(self.seed, "arena", block[0], round))

    def in_kernel(
        self, policies: Sequence[Policy], recording: bool, block: tuple[int, int]
    ) -> tuple[Outcomes, list[Record]]:
        """A block of matches at kernel speed."""
        (index, matches), (lineup, indices) = block, line_up(policies)
        sheets = [Scoresheet(self.game, replay, matches) for replay in range(SEATS)]
        records: dict[tuple[int, int, int], Record] = {}
        for round in range(self.game.match.longest):
            if not any(sheet.live.any() for sheet in sheets):
                break
            game, deals = self.game.in_round(round + 1), self._deals(block, round)
            for replay, sheet in enumerate(sheets):
                rows.write(
                    deals, {rows.POLICY + seat: indices[player] for seat, player in enumerate(sheet.seated)}
                )
                sheet.write_standings(deals)
                play_out(game, deals, lineup, stream(self.seed, "arena play", index, replay, round))
                for match in np.flatnonzero(sheet.live).tolist() if recording else ():
                    written = rows.one_deal(deals, match)
                    deal, played = as_played(game, written, as_dealt(game, written, sheet.standing(match)))
                    scores = tuple(written[rows.SCORE : rows.SCORE + SEATS])
                    records[match, replay, round] = Record(game, self._names(sheet), deal, played, scores)
                scored, tricks, events, calls, bags = (
                    rows_of(deals, first).T[:matches]
                    for first in (rows.SCORE, rows.TRICKS, rows.EVENTS, rows.CALL, rows.NEXT_BAGS)
                )
                sheet.add(scored, tricks, events, calls * (calls != rows.NIL) * bool(game.trick_calls), bags)
        return _joined(sheets), [records[key] for key in sorted(records)]

    def by_plain_rules(
        self, movers: Sequence[Mover], finished: Callable[[Record], None], block: tuple[int, int]
    ) -> Iterator[Outcomes]:
        """The same block, a match at a time."""
        deals_in = functools.cache(functools.partial(self._deals, block))
        for match in range(block[1]):
            sheets = [Scoresheet(self.game, replay, 1) for replay in range(SEATS)]
            for sheet in sheets:
                while sheet.live[0]:
                    round = len(sheet.rounds)
                    game = self.game.in_round(round + 1)
                    start = as_dealt(game, rows.one_deal(deals_in(round), match), sheet.standing(0))
                    *_, deal = play_deal(game, start, [movers[player] for player in sheet.seated])
                    finished(record_of(game, self._names(sheet), deal))
                    sheet.add_deal(game, deal)
            yield _joined(sheets)

    def _names(self, sheet: Scoresheet) -> tuple[str, ...]:
        names = told_apart(self.names)
        return tuple(names[player] for player in sheet.seated)
