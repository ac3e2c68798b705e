"""What a ladder found: its ratings, leads and verdict, and their sentences, table and chart."""

import math
from dataclasses import dataclass
from itertools import pairwise
from typing import TYPE_CHECKING, Any

from cbsim.contests.ratings import Lead, Rating
from cbsim.contests.result import FEW_MATCHES, ContestResult, as_json
from cbsim.present.document import Document
from cbsim.present.firings import firings_document
from cbsim.present.wording import deals_in_matches, decimal_places, percent, with_error
from cbsim.words import counted

if TYPE_CHECKING:
    from cbsim.present.charts import Chart


@dataclass(frozen=True, repr=False)
class LadderResult(ContestResult[Rating]):
    """The results of a ladder. See `players`, which has the best first, `pairs`, `verdict` and `to_dict`."""

    _FORMAT = 1

    pairs: tuple[Lead, ...]
    verdict: str | None  # this and the tolerance are None unless it was a test
    tolerance: float | None
    confidence: float  # of every interval

    def plot(self) -> "Chart":
        """Return a matplotlib figure of the ratings."""
        from cbsim.present.charts import FEWEST_ROWS

        bars = [(player.name, player.rating, player.high - player.rating) for player in self.players]
        note = f"{counted(self.deals, 'deal')}, each played twice by each pair"
        height = 2 + 0.3 * max(len(bars), FEWEST_ROWS)
        return self._chart("Rating above the field's mean", note, height, bars, self._percent_confidence)

    def __repr__(self) -> str:
        by_player = ", ".join(f"{player.name} {player.rating:+.2f}" for player in self.players)
        return f"<LadderResult: {by_player}, from {self.deals:,} deals>"

    def _figures(self) -> dict[str, Any]:
        return {
            "confidence": self.confidence,
            "players": as_json(self.players),
            "pairs": as_json(self.pairs),
            "verdict": self.verdict,
            "tolerance": self.tolerance,
        }

    @property
    def _percent_confidence(self) -> str:
        return f"{100 * self.confidence:g}%"

    def _document(self) -> Document:
        document = Document("Ladder")
        if self.verdict:
            finding, *evidence = self._verdict_sentences(self.verdict)
            document.say(finding, tone="strong")
            document.say(*evidence)
            document.gap()
        document.columns(self._columns())
        document.extend(firings_document(self.firings))
        document.warn(self.warnings)
        document.gap()
        pairs = "each pair" if len(self.players) > 2 else "the pair"
        document.say(
            f"{self._game}; seed {self.seed}.",
            self._condition_sentence,
            f"{deals_in_matches(self.deals, self.matches)}, each played twice by {pairs}, "
            "with two seats a player.",
            "A rating is points a deal better than the field's mean. ± is one standard error.",
            tone="note",
        )
        return document

    def _verdict_sentences(self, verdict: str) -> list[str]:
        """Return what a test found, and then any evidence for it."""
        if self.matches < FEW_MATCHES:
            return [
                f"There is no verdict yet: a test needs at least {FEW_MATCHES} matches. Give more --deals."
            ]
        (pair,) = self.pairs
        first, second = pair.player, pair.opponent
        findings = {
            "better": f"{first} beats {second}.",
            "worse": f"{first} does not beat {second}: it loses.",
            "level": f"{first} and {second} are level, to within {self.tolerance:g} points a deal.",
            "unclear": f"It is not yet clear whether {first} beats {second}. More --deals may tell.",
        }
        return [
            findings[verdict],
            f"Its lead is {pair.lead:+z.{decimal_places(pair.stderr)}f} points a deal, "
            f"with a {self._percent_confidence} interval of {_interval(pair)} "
            "that allows for stopping early.",
        ]

    def _columns(self) -> dict[str, list[str]]:
        players = self.players
        columns = {
            "Player": [player.name for player in players],
            "Rating": [with_error(player.rating, player.stderr, "+") for player in players],
            f"{self._percent_confidence} interval": list(map(_interval, players)),
            "Wins": [percent(player.win, self.matches) for player in players],
        }
        if not self.verdict:
            leads = {(pair.player, pair.opponent): pair for pair in self.pairs}
            over_next = [leads[upper.name, lower.name] for upper, lower in pairwise(players)]
            columns["Lead over the next"] = [
                *(with_error(each.lead, each.stderr, "+") for each in over_next),
                "",
            ]
        return columns


def _interval(figure: Rating | Lead) -> str:
    if not math.isfinite(figure.high):
        return "?"
    digits = decimal_places(figure.stderr)
    return f"{figure.low:+z.{digits}f} to {figure.high:+z.{digits}f}"
