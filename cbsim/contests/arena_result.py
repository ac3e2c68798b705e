"""What an arena found: the sums over its matches, each player's figures, and their table and chart.

To add a figure, give `Performance` a field, work it out in `ArenaSums.performance`, and show it in
`ArenaResult._columns`. The field also becomes a key of the JSON, which docs/bots.md lists. A figure that does
not come from totals, such as a minimum, needs its own field in `ArenaSums`, filled in by `of` and `__add__`.
"""

import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from cbsim.contests.outcomes import Array, Outcomes
from cbsim.contests.result import ContestResult
from cbsim.plumbing.statistics import Z_95, Moments
from cbsim.present.document import Document
from cbsim.present.firings import firings_document
from cbsim.present.wording import deals_in_matches, decimal_places, made_heading, percent, with_error
from cbsim.rules.match import WHOLE_WIN
from cbsim.rules.rules import Rules
from cbsim.words import counted

if TYPE_CHECKING:
    from cbsim.present.charts import Chart


@dataclass(frozen=True)
class Performance:
    """How one player did. The fields are keys of the JSON, and scores are in points a deal."""

    name: str
    mean_score: float
    margin: float  # its score less its opponents' mean, signed so that more is better
    margin_stderr: float
    mean_call: float | None  # None in a game with no bids of tricks
    mean_tricks: float
    make: float  # the share of its bids that it made
    win: float  # its share of the matches


class ArenaResult(ContestResult[Performance]):
    """The results of a duplicate arena. See `players`, `table` and `to_dict`."""

    _FORMAT = 1

    def plot(self) -> "Chart":
        """Return a matplotlib figure of each player's margin."""
        bars = [(player.name, player.margin, Z_95 * player.margin_stderr) for player in self.players]
        note = f"{counted(self.deals, 'deal')}, each played from every seat"
        return self._chart("Margin over the others", note, 3.2, bars, "95%")

    def __repr__(self) -> str:
        by_player = ", ".join(f"{player.name} {player.margin:+.2f}" for player in self.players)
        return f"<ArenaResult: {by_player}, from {self.deals:,} deals>"

    def _document(self) -> Document:
        rules = self._game.rules
        if rules.seating.partners:
            margin = "Players 1 and 3 are partners. Margin is a side's score less the other's"
        elif rules.trick_rules.low_wins:
            margin = "Low scores win, so margin is the mean of the others' scores less a player's own"
        else:
            margin = "Margin is a player's score less the mean of the others'"
        document = Document("Arena")
        document.columns(self._columns())
        document.extend(firings_document(self.firings))
        document.warn(self.warnings)
        document.gap()
        document.say(
            f"{self._game}; seed {self.seed}.",
            self._condition_sentence,
            f"{deals_in_matches(self.deals, self.matches)}, each played {rules.seating.size} times. "
            "± is one standard error.",
            f"{margin}, a deal.",
            tone="note",
        )
        return document

    def _columns(self) -> dict[str, list[str]]:
        game, players = self._game, self.players
        digits = decimal_places(max(player.margin_stderr for player in players), most=2)
        columns = {
            "Player": [player.name for player in players],
            "Score": [f"{player.mean_score:+z.{digits}f}" for player in players],
            "Margin": [with_error(player.margin, player.margin_stderr, "+") for player in players],
        }
        if game.spec.bids_tricks:
            heading = game.spec.first_decision.capitalize()
            columns[heading] = [f"{player.mean_call:.{digits}f}" for player in players]
        columns["Tricks"] = [f"{player.mean_tricks:.{digits}f}" for player in players]
        columns[made_heading(game)] = [percent(player.make, self.deals) for player in players]
        columns["Wins"] = [percent(player.win, self.matches) for player in players]
        return columns


@dataclass(frozen=True)
class ArenaSums:
    """Running sums over duplicate matches, which can be added together.

    The replays of a match share their cards, so a match with all its replays counts as one sample.
    """

    margin: tuple[Moments, ...]  # by player. Scaled to whole numbers, so that the sums are exact
    totals: Outcomes  # each array is summed over all the deals, and so has one entry for each player
    longest_match: int  # in deals

    @classmethod
    def of(cls, rules: Rules, outcomes: Outcomes) -> "ArenaSums":
        # With a bot that has only `act`, this runs for every match, so it makes few calls to NumPy.
        by_field = np.asarray(outcomes).sum(axis=(1, 3))
        by_match = Outcomes._make(by_field)  # [match, player]
        margins, deals = rules.margins.scaled(by_match.scores).T, by_match.played[:, 0]
        return cls(
            tuple(Moments.of(margin, deals) for margin in margins),
            Outcomes._make(np.einsum("fmp->fp", by_field)),  # several times as fast as `sum`
            longest_match=outcomes.played.shape[2],
        )

    def __add__(self, other: "ArenaSums") -> "ArenaSums":
        return ArenaSums(
            tuple(map(operator.add, self.margin, other.margin)),
            Outcomes._make(map(operator.add, self.totals, other.totals)),
            max(self.longest_match, other.longest_match),
        )

    @property
    def matches(self) -> int:
        return int(self.margin[0].samples)

    @property
    def _replays(self) -> int:
        return len(self.margin)  # one for each player

    @property
    def deals(self) -> int:
        """The deals in one replay, on average, since matches to a target differ in length."""
        return round(float(self.totals.played[0]) / self._replays)

    def performance(self, rules: Rules, player: int, name: str) -> Performance:
        """Return the figures of one player, who is numbered from 0 in the order of the table."""
        margin, totals = self.margin[player].estimate(), self.totals
        scale = rules.margins.scale * rules.scoring.unit

        def per_deal(values: Array) -> float:
            return float(values[player] / totals.played[player])

        return Performance(
            name,
            mean_score=per_deal(totals.scores) / rules.scoring.unit,
            margin=margin.mean / scale,
            margin_stderr=margin.stderr / scale,
            mean_call=per_deal(totals.bids) if rules.spec.bids_tricks else None,
            mean_tricks=per_deal(totals.tricks),
            make=float(totals.made[player] / max(totals.attempted[player], 1)),
            win=float(totals.wins[player] / WHOLE_WIN / self._replays / self.matches),
        )
