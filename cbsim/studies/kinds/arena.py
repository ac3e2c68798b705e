"""Players against a table of opponents, on common duplicate deals."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cbsim.contests.duplicate import Duplicate, against
from cbsim.contests.outside_players import OutsideMatches, tables_at_once
from cbsim.games.named_policies import opponent_names, read_table
from cbsim.games.scoresheet import Array, Outcomes, joined_outcomes, players_by_seat
from cbsim.players.referee import entrant_for
from cbsim.players.roster import is_outside_player
from cbsim.plumbing.parallel import Block, blocks
from cbsim.plumbing.statistics import Moments
from cbsim.rules.cards import SEATS
from cbsim.rules.scoring import margins
from cbsim.studies.kinds.base import Job, JobRows, Study, StudyKind, player_names, seat_label

_DEALS_IN_AN_OUTSIDE_JOB = 200  # so that a stop loses minutes at most, and a cluster has jobs to share
_AXES = ["rules", "opponents", "player", "seat"]
_FIGURES = ("margin", "gain", "mean_score", "mean_call", "mean_tricks", "make")


def _jobs(study: Study) -> Iterator[Job]:
    for game, opponents in product(study.games, study.opponents):
        duplicate = Duplicate(game, study.seed)
        matches = duplicate.matches_for(study.deals)
        outside = filter(is_outside_player, player_names(study.players, [opponents]))
        if entrants := [entrant_for(game, name, name, study.seed) for name in outside]:
            size = max(tables_at_once(entrants), duplicate.matches_for(_DEALS_IN_AN_OUTSIDE_JOB))
            its_blocks = blocks(matches, size)
        else:
            its_blocks = duplicate.blocks(matches)
        yield from (partial(_play, study, duplicate, opponents, block) for block in its_blocks)


def _outcomes(duplicate: Duplicate, player: str, opponents: str, block: Block) -> Outcomes:
    """Return how a block's matches go. Each call makes its own players, so that jobs share no state."""
    game, others = duplicate.game, opponent_names(opponents)
    if not any(map(is_outside_player, [player, *others])):
        return duplicate.in_kernel(against(game, *read_table(game, player, opponents)), block)[0]
    entrants = [entrant_for(game, name, name, duplicate.seed) for name in against(game, player, *others)]
    return joined_outcomes(list(OutsideMatches(duplicate, entrants, block).in_turn()))


def _play(study: Study, duplicate: Duplicate, opponents: str, block: Block) -> JobRows:
    """Return a row of sums for each player and seat. All meet the same deals, so gains have paired errors."""
    rules = duplicate.game.rules
    rows: JobRows = []
    first_player: dict[int | None, tuple[Array, Array]] = {}  # by seat: its margin and deals in each match
    for player in study.players:
        outcomes = _outcomes(duplicate, player, opponents, block)
        for seat in study.seats:
            by_match = _totals_by_match(outcomes, seat)
            margin = margins(by_match.scores, rules.trick_rules, rules.scoring.unit)[:, 0]
            mine = by_match.map(lambda values: values[:, 0])
            first_margin, first_deals = first_player.setdefault(seat, (margin, mine.played))
            # Matches to a target differ in length between players. These amounts give the error of the
            # difference between the two mean margins.
            first_mean = first_margin.sum() / max(first_deals.sum(), 1)
            gain = margin - first_mean * mine.played - (first_margin - first_mean * first_deals)
            moments = {
                "margin": Moments.of(margin, mine.played),
                "gain": Moments.of(gain, mine.played),
                "mean_score": Moments.of(mine.scores / rules.scoring.unit, mine.played),
                "mean_call": Moments.of(mine.bids, mine.played),
                "mean_tricks": Moments.of(mine.tricks, mine.played),
                "make": Moments.of(mine.made, mine.attempted),
            }
            row: dict[str, Any] = {
                "rules": str(rules.house),
                "opponents": opponents,
                "player": player,
                "seat": seat_label(seat),
            }
            row["deals"] = int(outcomes.played[..., 0].sum())
            for figure, sums in moments.items():
                row |= {f"{figure} {index}": value for index, value in enumerate(vars(sums).values())}
            rows.append(row)
    return rows


def _totals_by_match(outcomes: Outcomes, seat: int | None) -> Outcomes:
    """Return totals as [match, player], over the deals in which player 0 had this seat, or over all."""
    replays, _, rounds, _ = outcomes.played.shape
    counts = np.array(
        [
            [seat is None or players_by_seat(replay, round)[seat] == 0 for round in range(rounds)]
            for replay in range(replays)
        ]
    )
    return outcomes.map(lambda values: (values * counts[:, None, :, None]).sum(axis=(0, 2)))


def _table(study: Study, rows: pd.DataFrame) -> pd.DataFrame:
    sums = rows.groupby(_AXES, sort=False).sum()
    table = sums[["deals"]] // SEATS
    for figure in _FIGURES:
        if figure == "mean_call" and not study.game.spec.bids_tricks:
            continue
        by_row = sums.filter(regex=f"^{figure} ").to_numpy().tolist()
        table[[figure, f"{figure}_stderr"]] = [Moments(*values).estimate() for values in by_row]
    # Where matches differ in length, the jobs' sums give only its error.
    table["gain"] = table["margin"] - table["margin"].groupby(["rules", "opponents", "seat"]).transform(
        "first"
    )
    return table.reset_index()


KIND = StudyKind(
    _jobs, 50_000, ("rules", "players", "opponents", "seats"), _table, takes_outside_players=True
)
