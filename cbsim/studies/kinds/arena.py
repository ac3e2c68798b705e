"""The kind `arena`: how each of several players does against the same opponents, on the same deals.

The matches are duplicate, as in `cbsim arena`: each is played again with the players in every seat.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import product

import numpy as np
import pandas as pd

from cbsim.contests.duplicate import Duplicate, against
from cbsim.contests.outcomes import Array, Outcomes, first_players_seat, joined_outcomes
from cbsim.contests.outside_players import matches_at_once, play_with_outside_players
from cbsim.games.named_policies import opponent_names, read_table
from cbsim.players.referee import entrant_for
from cbsim.players.roster import is_outside_player
from cbsim.plumbing.parallel import Block, blocks
from cbsim.plumbing.statistics import Z_95, Moments
from cbsim.present.document import Document
from cbsim.present.wording import made_heading, percent, with_error
from cbsim.rules.rules import Rules
from cbsim.strategies.firings import Firing, merged_firings
from cbsim.studies.kinds.means import means_by, sum_columns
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
    compares_sweeps = takes_outside_players = True

    seats: Seats = (None,)

    def jobs(self) -> Iterator[Work]:
        for game, opponents in product(self.games, self.opponents):
            duplicate = Duplicate(game, self.seed, where=self.where, deals_to_first_player=True)
            duplicate.check_condition()
            matches = duplicate.matches_for(self.deals)
            outside = filter(is_outside_player, player_names(self.players, [opponents]))
            if entrants := [entrant_for(game, name, name, self.seed) for name in outside]:
                size = max(matches_at_once(entrants), duplicate.matches_for(_DEALS_IN_AN_OUTSIDE_JOB))
                its_blocks = blocks(matches, size)
            else:
                its_blocks = duplicate.blocks(matches)
            yield from (partial(self._play, duplicate, opponents, block) for block in its_blocks)

    def _play(self, duplicate: Duplicate, opponents: str, block: Block) -> Rows:
        """Play a block of matches with each player, and return a row of sums for each player and seat.

        All players meet the same deals, so the luck of the cards mostly cancels out of each one's `gain`,
        which is its margin less the first player's.
        """
        rules = duplicate.game.rules
        rows: Rows = []
        # By seat: the first player's total margin in each match, and the number of deals in that match.
        first_player: dict[int | None, tuple[Array, Array]] = {}
        for player in self.players:
            outcomes, firings = _outcomes(duplicate, player, opponents, block)
            counts: dict[str, int] = {}
            for each in firings:
                rule = each.rule if each.player.startswith(each.strategy) else f"{each.strategy} {each.rule}"
                counts |= {f"fired {rule}": each.fired, f"asked {rule}": each.decisions}
            for seat in self.seats:
                by_match = _totals_by_match(rules, outcomes, seat)
                margin = rules.margins.in_points(by_match.scores)[:, 0]
                mine = by_match.map(lambda values: values[:, 0])
                first_margin, first_deals = first_player.setdefault(seat, (margin, mine.played))
                # A match to a target may last longer for one player than for another. So from each match's
                # margin we take what the first player would average in as many deals. These residuals give
                # the gain's standard error, by the delta method, and `table` works out the gain itself.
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
                row = {"rules": str(rules.house), "opponents": opponents, "player": player}
                deals = int(outcomes.played[..., 0].sum())
                rows.append(
                    {**row, "seat": seat_label(seat), "deals": deals, **sum_columns(moments), **counts}
                )
        return rows

    def table(self, rows: pd.DataFrame) -> pd.DataFrame:
        figures = [name for name in _FIGURES if name != "mean_call" or self.game.spec.bids_tricks]
        table = means_by(rows, _ROW_KEYS, figures)
        table["deals"] //= self.game.rules.seating.size  # each deal is played from every seat
        first_margin = table["margin"].groupby(["rules", "opponents", "seat"]).transform("first")
        sums = rows.groupby(_ROW_KEYS, sort=False).sum()
        for rule in (str(name).removeprefix("fired ") for name in sums.filter(regex="^fired ")):
            table[f"fired {rule}"] = sums[f"fired {rule}"] / sums[f"asked {rule}"]
        return table.assign(gain=table["margin"] - first_margin).reset_index()

    def conclusions(self, table: pd.DataFrame) -> list[str]:
        if len(self.players) < 2 or len(table) != len(self.players):
            return []
        first, best = (
            self.shown(self.players[0]),
            max(table.to_dict("records")[1:], key=lambda row: row["gain"]),
        )
        opening = f"Against {self.shown(self.opponents[0])} opponents,"
        if not best["gain"] > Z_95 * best["gain_stderr"]:
            return [f"{opening} nothing that was tried clearly beats {first}."]
        gain = with_error(best["gain"], best["gain_stderr"])
        return [f"{opening} {self.shown(best['player'])} gains most over {first}: {gain} points a deal."]

    def section(self, table: pd.DataFrame) -> Document:
        headings = {
            "margin": "Margin a deal",
            "gain": f"Gain over {self.shown(self.players[0])}",
            "mean_score": "Score a deal",
            "mean_call": self.game.spec.first_decision.capitalize(),
            "make": made_heading(self.game),
        }
        if "mean_call" not in table:
            del headings["mean_call"]
        if len(self.players) == 1:
            del headings["gain"]
        elif np.allclose(table["gain"], table["margin"]):  # as when the first player meets copies of itself
            del headings["margin"]
        if len((fired := table.filter(regex="^fired ")).columns):
            shares = (row.dropna().items() for _, row in fired.iterrows())
            table = table.assign(
                fired=[
                    "; ".join(f"{str(rule).removeprefix('fired ')}: {percent(share)}" for rule, share in each)
                    for each in shares
                ]
            )
            headings["fired"] = "Its rules fired"
        has_margins = table["margin"].abs().max() > 1e-9  # against copies of itself, a player's margin is 0
        return comparison_section(
            self,
            table,
            compared=["player", "opponents", "rules", "seat"],
            headings=headings,
            charted=["mean_score", "gain" if "gain" in headings else "margin"]
            if has_margins
            else ["mean_score"],
            percentages=["make"],
        )


def _outcomes(
    duplicate: Duplicate, player: str, opponents: str, block: Block
) -> tuple[Outcomes, list[Firing]]:
    """Play a block of matches, and also return how often the player's own rules fired.

    Each call makes its own players, so that jobs share no state.
    """
    game, others = duplicate.game, opponent_names(opponents)
    if not any(map(is_outside_player, [player, *others])):
        policies = against(game, *read_table(game, player, opponents))
        ours, parts = policies[0].name, [duplicate.in_kernel(policies, block)]
    else:
        entrants = [entrant_for(game, name, name, duplicate.seed) for name in against(game, player, *others)]
        ours = entrants[0].policy.name if entrants[0].policy else player
        parts = list(play_with_outside_players(duplicate, entrants, block))
    firings = merged_firings(each for part in parts for each in part.firings if each.player == ours)
    return joined_outcomes([part.outcomes for part in parts]), firings


def _totals_by_match(rules: Rules, outcomes: Outcomes, seat: int | None) -> Outcomes:
    """Return totals as [match, player], over the deals in which player 0 had this seat, or any for None."""
    replays, _, rounds, _ = outcomes.played.shape
    counts = np.array(
        [
            [seat is None or first_players_seat(rules, replay, round) == seat for round in range(rounds)]
            for replay in range(replays)
        ]
    )
    return outcomes.map(lambda values: (values * counts[:, None, :, None]).sum(axis=(0, 2)))
