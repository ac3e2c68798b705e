"""The kind `arena`: how each of several players does against the same opponents, on the same deals.

The matches are duplicate, as in `cbsim arena`: each is played again with the players in every seat. Jobs
return sums, from which the table works out each mean and its standard error.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from cbsim.contests.duplicate import Duplicate, against
from cbsim.contests.outcomes import Array, Outcomes, first_players_seat, joined_outcomes
from cbsim.contests.outside_players import play_with_outside_players, tables_at_once
from cbsim.games.named_policies import opponent_names, read_table
from cbsim.players.referee import entrant_for
from cbsim.players.roster import is_outside_player
from cbsim.plumbing.parallel import Block, blocks
from cbsim.plumbing.statistics import Moments
from cbsim.present.document import Document
from cbsim.present.wording import made_heading
from cbsim.rules.rules import Rules
from cbsim.studies.kinds.sections import comparison_section
from cbsim.studies.kinds.study import Rows, Seats, Study, Work, player_names, seat_label

# Search and users' bots are slow, so their jobs are small: a stop then loses minutes at most, and a cluster
# has jobs to share out.
_DEALS_IN_AN_OUTSIDE_JOB = 200
_ROW_KEYS = ["rules", "opponents", "player", "seat"]
_FIGURES = ("margin", "gain", "mean_score", "mean_call", "mean_tricks", "make")


@dataclass(frozen=True, kw_only=True)
class Arena(Study):
    """A row for each set of rules, table of opponents, player and seat."""

    kind = "arena"
    default_deals = 50_000
    compares = ("rules", "players", "opponents")
    takes_outside_players = True

    seats: Seats = (None,)

    def jobs(self) -> Iterator[Work]:
        for game, opponents in product(self.games, self.opponents):
            duplicate = Duplicate(game, self.seed)
            matches = duplicate.matches_for(self.deals)
            outside = filter(is_outside_player, player_names(self.players, [opponents]))
            if entrants := [entrant_for(game, name, name, self.seed) for name in outside]:
                size = max(tables_at_once(entrants), duplicate.matches_for(_DEALS_IN_AN_OUTSIDE_JOB))
                its_blocks = blocks(matches, size)
            else:
                its_blocks = duplicate.blocks(matches)
            yield from (partial(self._play, duplicate, opponents, block) for block in its_blocks)

    def _play(self, duplicate: Duplicate, opponents: str, block: Block) -> Rows:
        """Play a block of matches with each player, and return a row of sums for each player and seat.

        All players meet the same deals, so a gain over the first has the smaller error of a paired
        comparison.
        """
        rules = duplicate.game.rules
        rows: Rows = []
        # By seat: the first player's margin in each match, and the deals that the match had.
        first_player: dict[int | None, tuple[Array, Array]] = {}
        for player in self.players:
            outcomes = _outcomes(duplicate, player, opponents, block)
            for seat in self.seats:
                by_match = _totals_by_match(rules, outcomes, seat)
                margin = rules.margins.in_points(by_match.scores)[:, 0]
                mine = by_match.map(lambda values: values[:, 0])
                first_margin, first_deals = first_player.setdefault(seat, (margin, mine.played))
                # A match to a target lasts longer for one player than for another. So each match's margin is
                # measured from what its number of deals would bring at the first player's mean. The spread of
                # these differences gives the error of the gain.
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
                # Each sum gets a column, such as "margin 0", so that `table` can add up the jobs' rows.
                for figure, sums in moments.items():
                    row |= {f"{figure} {index}": value for index, value in enumerate(vars(sums).values())}
                rows.append(row)
        return rows

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        sums = rows.groupby(_ROW_KEYS, sort=False).sum()
        table = sums[["deals"]] // self.game.rules.seating.size  # each deal is played from every seat
        for figure in _FIGURES:
            if figure == "mean_call" and not self.game.spec.bids_tricks:
                continue
            by_row = sums.filter(regex=f"^{figure} ").to_numpy().tolist()
            table[[figure, f"{figure}_stderr"]] = [Moments(*values).estimate() for values in by_row]
        # Where matches differ in length, the jobs' sums give the gain's error but not the gain itself.
        table["gain"] = table["margin"] - table["margin"].groupby(["rules", "opponents", "seat"]).transform(
            "first"
        )
        return table.reset_index()

    def section(self, table: pd.DataFrame) -> Document:
        headings = {
            "margin": "Margin a deal",
            "gain": f"Gain over {self.players[0]}",
            "mean_score": "Score a deal",
            "mean_call": "Call",
            "make": made_heading(self.game),
        }
        if "mean_call" not in table:
            del headings["mean_call"]
        if len(self.players) == 1:
            del headings["gain"]
        has_margins = table["margin"].abs().max() > 1e-9  # against copies of itself, a player's margin is 0
        return comparison_section(
            self,
            table,
            compared=["player", "opponents", "rules", "seat"],
            headings=headings,
            charted=["mean_score", "margin"] if has_margins else ["mean_score"],
            percentages=["make"],
        )


def _outcomes(duplicate: Duplicate, player: str, opponents: str, block: Block) -> Outcomes:
    """Play a block of matches. Each call makes its own players, so that jobs share no state."""
    game, others = duplicate.game, opponent_names(opponents)
    if not any(map(is_outside_player, [player, *others])):
        return duplicate.in_kernel(against(game, *read_table(game, player, opponents)), block)[0]
    entrants = [entrant_for(game, name, name, duplicate.seed) for name in against(game, player, *others)]
    return joined_outcomes(list(play_with_outside_players(duplicate, entrants, block)))


def _totals_by_match(rules: Rules, outcomes: Outcomes, seat: int | None) -> Outcomes:
    """Return totals by [match, player], over the deals in which the studied player had this seat, or all."""
    replays, _, rounds, _ = outcomes.played.shape
    counts = np.array(
        [
            [seat is None or first_players_seat(rules, replay, round) == seat for round in range(rounds)]
            for replay in range(replays)
        ]
    )
    return outcomes.map(lambda values: (values * counts[:, None, :, None]).sum(axis=(0, 2)))
