"""Keeping score over matches, while the deal passes round the table."""

from collections.abc import Callable, Sequence
from operator import itemgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.kernel.batch import DealBatch
from cbsim.rules.cards import SEATS, ZEROS
from cbsim.rules.match import WHOLE_WIN, Standing
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import ATTEMPTED, MADE, score_sign
from cbsim.rules.state import State

Array = NDArray[Any]


class Outcomes(NamedTuple):
    """How deals went. All the arrays have one shape, whose last axis is the player."""

    scores: Array
    tricks: Array
    bids: Array  # of tricks, in a game that has them
    made: Array
    attempted: Array
    bags: Array  # carried out of the deal
    played: Array  # 1 for a deal that its match lasted long enough to reach
    wins: Array  # a share of `WHOLE_WIN`, in a match's last deal

    def map(self, function: Callable[[Array], Array]) -> "Outcomes":
        return Outcomes._make(map(function, self))


class Placing(NamedTuple):
    """How a finished match went for one player."""

    place: int  # from 0 for first; partners share one
    tied: bool
    win_share: float
    deals: int
    reached_target: bool  # or else the match was stopped, and went to the leader


def players_by_seat(replay: int, rounds_played: int) -> list[int]:
    """Return who sits where. The deal moves on each round, so each player's seat falls by one."""
    return [(seat - replay + rounds_played) % SEATS for seat in range(SEATS)]


class Scoresheet:
    """Some matches, a round at a time. In replay n, player 0 starts in seat n."""

    def __init__(self, rules: Rules, matches: int = 1, replay: int = 0) -> None:
        self._rules = rules
        self._replay = replay
        self._totals = np.zeros((matches, SEATS), np.int64)  # by player
        self._bags = np.zeros((matches, SEATS), np.int64)
        self.live = np.ones(matches, bool)  # the matches that are not over
        self.rounds: list[Outcomes] = []  # each [match, player]

    @property
    def seated(self) -> list[int]:
        """The player in each seat of the next deal."""
        return players_by_seat(self._replay, len(self.rounds))

    def standing(self, match: int = 0) -> Standing:
        """Return where a match stands before the next deal."""
        by_seat = itemgetter(*self.seated)
        totals, bags = by_seat(self._totals[match].tolist()), by_seat(self._bags[match].tolist())
        return Standing(totals, len(self.rounds) + 1, self._rules.match.rounds, bags)

    def write_standings(self, batch: DealBatch) -> None:
        """Tell a batch, which has one deal for each match, where they stand."""
        batch.set_totals(self._totals.take(self.seated, axis=1))
        if self._rules.scoring.has_bags:
            batch.set_bags(self._bags[:, self.seated])

    def add_batch(self, batch: DealBatch) -> None:
        bids = batch.bids if self._rules.spec.bids_tricks else np.zeros((batch.size, SEATS), np.int16)
        self._add(batch.scores, batch.tricks, bids, batch.events, batch.next_bags)

    def add_state(self, state: State) -> None:
        """Add a finished deal to a sheet of one match, unless it is to be dealt again."""
        if state.is_redealt:
            return
        result = state.result()
        tricks = state.play.won if state.play else ZEROS
        bids = [call.amount for call in state.calls] if self._rules.spec.bids_tricks else ZEROS
        by_seat = result.scores, tricks, bids, result.events, result.bags
        self._add(*(np.array([values], np.int16) for values in by_seat))

    def _add(self, scores: Array, tricks: Array, bids: Array, events: Array, bags: Array) -> None:
        """Add a round, from arrays of [match, seat]. Matches that are over get zeros."""
        by_seat = Outcomes(
            scores,
            tricks,
            bids,
            (events & MADE) != 0,
            (events & ATTEMPTED) != 0,
            bags,
            played=np.ones(scores.shape, np.int16),
            wins=np.zeros(scores.shape, np.int16),
        )
        seat_of_player, live = np.array(list(map(self.seated.index, range(SEATS)))), self.live[:, None]
        outcomes = Outcomes._make(np.array(by_seat, np.int16).take(seat_of_player, axis=2) * live)
        self._totals = self._totals + outcomes.scores
        self._bags = outcomes.bags.astype(np.int64)
        rules = self._rules
        wins = rules.match.win_shares(
            rules.trick_rules, self._totals, events.take(seat_of_player, axis=1), len(self.rounds) + 1
        )
        self.rounds.append(outcomes)
        if np.count_nonzero(wins):
            outcomes.wins[:] = wins * live
            self.live = self.live & ~wins.any(axis=1)

    def placing(self, player: int) -> Placing:
        """Return how a player finished, on a sheet of one match that is over."""
        wins = self.rounds[-1].wins[0].tolist()
        return placing_of(self._rules, self._totals[0].tolist(), player, wins, len(self.rounds))


def placing_of(rules: Rules, totals: Sequence[int], player: int, wins: Sequence[int], deals: int) -> Placing:
    """Return how a player finished a match, in which the players have these shares of `WHOLE_WIN`."""
    leads = [(win, score_sign(rules.trick_rules) * total) for win, total in zip(wins, totals, strict=True)]
    return Placing(
        place=sum(lead > leads[player] for lead in leads),
        tied=leads.count(leads[player]) > 1,
        win_share=wins[player] / WHOLE_WIN,
        deals=deals,
        reached_target=max(totals) >= rules.match.target or not rules.match.target,
    )


def outcomes_of_replays(sheets: Sequence[Scoresheet]) -> Outcomes:
    """Return the sheets of each replay of the same matches, as arrays of [replay, match, round, player]."""
    longest = max(len(sheet.rounds) for sheet in sheets)
    joined = np.zeros((len(Outcomes._fields), len(sheets), len(sheets[0].live), longest, SEATS), np.int16)
    for replay, sheet in enumerate(sheets):
        for round, outcomes in enumerate(sheet.rounds):
            joined[:, replay, :, round] = outcomes
    return Outcomes._make(joined)


def joined_outcomes(parts: Sequence[Outcomes]) -> Outcomes:
    """Return the outcomes of several lots of matches as one, all as [replay, match, round, player]."""
    longest = max(part.played.shape[2] for part in parts)
    padded = [np.pad(part, [(0, 0)] * 3 + [(0, longest - part.played.shape[2]), (0, 0)]) for part in parts]
    return Outcomes._make(np.concatenate(padded, axis=2))
