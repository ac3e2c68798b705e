"""What a review found: a `Judgement` of each decision, and what they add up to for each player.

`to_dict` gives the keys of `cbsim review --json`, which docs/practice.md lists.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cbsim.advice.ideas.idea import Idea
from cbsim.formats.deals.records import Record
from cbsim.games.game import Game
from cbsim.plumbing.statistics import Moments, interval_of_losses, without_infinities
from cbsim.reviews.judging import EVERY_LEVEL, GRADES
from cbsim.rules.actions import names_of
from cbsim.rules.cards import Card
from cbsim.rules.deal_log import DealLog
from cbsim.rules.view import View

REVIEW_FORMAT = 1
FEWEST_DEALS = 5  # with fewer finished deals, we give no interval for the points lost a deal


class Lesson(NamedTuple):
    """What is kept of a mistake, so that a review can explain it and the quiz can ask it again."""

    log: DealLog  # the deal up to the mistake
    view: View  # what the player could see then
    position: str  # in words
    idea: Idea | None  # the one that the player missed, if the playouts bore one out
    kind: str  # such as "not drawing trumps"
    reasons: list[str]  # why the best option is better
    plan: list[str]  # the best option and the steps that follow it, if it has any
    command: str  # the `cbsim advise` that opens the position


@dataclass(frozen=True)
class Judgement:
    """What one choice cost. Losses and scores are in points."""

    deal: int  # its number in the file, from 1
    player: str
    seat: int  # from 1
    decision: str
    trick: int | None  # None before the play
    on_the_table: tuple[Card, ...]
    chosen: str
    best: str
    loss: float
    loss_stderr: float
    clear: bool  # whether the loss is too large to be sampling error, and so is counted
    grade: str | None  # one of `GRADES`, or None if the choice was sound
    objective: str  # what the loss is counted in: "score" or "margin"
    # The rest are not JSON keys.
    losses_of_levels: Mapping[str, float]  # what each of `EVERY_LEVEL` would lose in the same position
    lesson: Lesson | None  # only a choice with a grade has one
    turn: int  # the index of the action in the deal's log
    expected_score: float  # the player's expected score for the deal, after the choice that was made
    score_of_best: float  # the same, had they made the best choice

    def to_dict(self) -> dict[str, Any]:
        private = "losses_of_levels", "lesson", "turn", "expected_score", "score_of_best"
        keys = {name: value for name, value in vars(self).items() if name not in private}
        if lesson := self.lesson:
            keys |= {
                "hand": " ".join(lesson.view.hand),
                "kind": lesson.kind,
                "idea": lesson.idea and str(lesson.idea),
            }
            keys |= {
                "reasons": list(map(str, lesson.reasons)),
                "plan": lesson.plan,
                "command": lesson.command,
            }
        return without_infinities(keys)


@dataclass(frozen=True)
class KindOfMistake:
    """How often a player made one kind of mistake, and the points that it cost in all."""

    kind: str
    idea: str | None
    times: int
    loss: float


@dataclass(frozen=True)
class PlayerSummary:
    """One player's totals over a review, in points, signed so that more is better.

    `result` is `par` plus `luck` plus `decisions`. The fields are the JSON keys. Those that may be None are
    worked out from the finished deals alone, and are None if there are too few.
    """

    name: str
    deals: int
    result: float | None
    luck: float | None
    decisions: float  # what the player's choices cost, as a negative number. Only clear losses count.
    judged: int  # how many choices were judged. A turn with only one legal action is not a choice.
    par: float | None
    luck_over_par: float | None  # the same as `luck`; docs/practice.md lists both keys
    finished_deals: int
    loss_per_deal: float | None
    loss_per_deal_stderr: float | None
    loss_per_deal_interval: tuple[float, float] | None  # at 95%. It needs `FEWEST_DEALS` finished deals.
    levels: dict[str, float]  # what each level would lose a deal in the same positions
    mistakes: list[KindOfMistake]  # the costliest first


class ReviewedDeal(NamedTuple):
    """What the totals need from one deal. Records are not kept, since a file may be of any size."""

    calls: str
    results: tuple[float, ...] | None  # by seat, and more is better. None if unfinished or dealt again
    pars: Mapping[int, float]  # for each seat that is judged, if the deal is finished

    @classmethod
    def of(cls, record: Record, objective: str, pars: Mapping[int, float]) -> "ReviewedDeal":
        calls, rules = " ".join(names_of(record.log.before_play.state.calls)), record.game.rules
        if record.scores is None or record.state.is_redealt:
            return cls(calls, None, pars)
        points = rules.margins.signed_points(np.array(record.scores), objective)
        return cls(calls, tuple(map(float, points)), pars)


@dataclass(frozen=True)
class Findings:
    """Everything that a review found. Python users get it wrapped in a `Review`."""

    game: Game
    objective: str
    seed: int
    deals: dict[int, ReviewedDeal]  # by their number in the file
    judgements: list[Judgement]
    warnings: list[str]
    opponents: str  # the players that were assumed, as an answer names them

    @property
    def costliest_first(self) -> list[Judgement]:
        return sorted(self.judgements, key=lambda each: -each.loss)

    @cached_property
    def summaries(self) -> list[PlayerSummary]:
        by_player: dict[str, list[Judgement]] = {}
        for judgement in sorted(self.judgements, key=lambda each: (each.deal, each.seat)):
            by_player.setdefault(judgement.player, []).append(judgement)
        return [self._summary(name, judgements) for name, judgements in by_player.items()]

    def _summary(self, name: str, judgements: list[Judgement]) -> PlayerSummary:
        finished = [judgement for judgement in judgements if self.deals[judgement.deal].results]
        lost: dict[tuple[int, int], float] = defaultdict(float)  # by finished deal and seat
        for judgement in finished:
            lost[judgement.deal, judgement.seat - 1] += judgement.loss if judgement.clear else 0.0
        losses = list(lost.values())
        result = math.fsum(results[seat] for deal, seat in lost if (results := self.deals[deal].results))
        par = math.fsum(self.deals[deal].pars[seat] for deal, seat in lost)
        luck = result + math.fsum(losses) - par
        per_deal = Moments.of(np.array(losses), np.ones(len(lost))).estimate()
        blunder = GRADES["blunder"] * self.game.rules.scoring.stake
        return PlayerSummary(
            name,
            deals=len({(judgement.deal, judgement.seat) for judgement in judgements}),
            result=result if lost else None,
            luck=luck if lost else None,
            decisions=0.0 - math.fsum(judgement.loss for judgement in judgements if judgement.clear),
            judged=len(judgements),
            par=par if lost else None,
            luck_over_par=luck if lost else None,
            finished_deals=len(lost),
            loss_per_deal=per_deal.mean if lost else None,
            loss_per_deal_stderr=per_deal.stderr if len(lost) > 1 else None,
            loss_per_deal_interval=interval_of_losses(losses, blunder) if len(lost) >= FEWEST_DEALS else None,
            levels={
                level: math.fsum(each.losses_of_levels[level] for each in finished) / len(lost)
                for level in (EVERY_LEVEL if lost else ())
            },
            mistakes=_by_kind(judgements),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": REVIEW_FORMAT,
            "game": self.game.spec.name,
            "objective": self.objective,
            "seed": self.seed,
            "deals": len(self.deals),
            "players": list(map(asdict, self.summaries)),
            "decisions": [judgement.to_dict() for judgement in self.judgements],
            "warnings": list(map(str, self.warnings)),
        }


def _by_kind(judgements: Sequence[Judgement]) -> list[KindOfMistake]:
    losses: dict[str, list[float]] = defaultdict(list)
    ideas: dict[str, str] = {}
    for judgement in judgements:
        if lesson := judgement.lesson:
            losses[lesson.kind].append(judgement.loss)
            if lesson.idea:
                ideas.setdefault(lesson.kind, str(lesson.idea))
    kinds = (
        KindOfMistake(kind, ideas.get(kind), len(each), math.fsum(each)) for kind, each in losses.items()
    )
    return sorted(kinds, key=lambda kind: -kind.loss)
