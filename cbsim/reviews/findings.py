"""The judgements of a review, and what they add up to for each player."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from cbsim.formats.records import Record
from cbsim.games.game import Game
from cbsim.plumbing.statistics import Moments, interval_of_losses, without_infinities
from cbsim.reviews.judging import EVERY_LEVEL, GRADES
from cbsim.rules.actions import names_of
from cbsim.rules.cards import Card
from cbsim.rules.scoring import signed_points
from cbsim.rules.view import View

REVIEW_FORMAT = 1
FEWEST_DEALS = 5  # for an interval on the points lost a deal


class Lesson(NamedTuple):
    """What is kept of a mistake, to show it and to ask it again."""

    view: View
    position: str  # in words
    kind: str
    reasons: list[str]
    command: str


@dataclass(frozen=True)
class Judgement:
    """What one choice cost."""

    deal: int
    player: str
    seat: int  # from 1
    decision: str
    trick: int | None
    on_the_table: tuple[Card, ...]
    chosen: str
    best: str
    loss: float
    loss_stderr: float
    clear: bool
    grade: str | None
    objective: str
    losses_of_levels: tuple[float, ...]  # in the same position, for `EVERY_LEVEL`
    lesson: Lesson | None  # if it has a grade
    turn: int  # how many came before it in the deal, counting every seat's
    expected_score: float  # of the deal, after the choice
    score_of_best: float  # and after the best one

    def to_dict(self) -> dict[str, Any]:
        private = "losses_of_levels", "lesson", "turn", "expected_score", "score_of_best"
        keys = {name: value for name, value in vars(self).items() if name not in private}
        if self.lesson:
            view, _, kind, reasons, command = self.lesson
            keys |= {"hand": " ".join(view.hand), "kind": kind, "reasons": reasons, "command": command}
        return without_infinities(keys)


@dataclass(frozen=True)
class KindOfMistake:
    kind: str
    times: int
    loss: float


@dataclass(frozen=True)
class PlayerSummary:
    """The fields are JSON keys. Those that may be None cover finished deals only.

    A player's result is par, plus its luck, plus its decisions. `luck_over_par` is the same as `luck`.
    """

    name: str
    deals: int
    result: float | None
    luck: float | None
    decisions: float
    judged: int
    par: float | None
    luck_over_par: float | None
    finished_deals: int
    loss_per_deal: float | None
    loss_per_deal_stderr: float | None
    loss_per_deal_interval: tuple[float, float] | None  # 95%, once there are deals enough
    levels: dict[str, float]  # what each would lose a deal in the same positions
    mistakes: list[KindOfMistake]  # the costliest first


class ReviewedDeal(NamedTuple):
    """The little that is kept of a record, so that a file of any size can be reviewed."""

    calls: str
    results: tuple[float, ...] | None  # by seat, signed so that more is better; None if it does not count
    pars: Mapping[int, float]  # for each seat that is judged, if it is finished

    @classmethod
    def of(cls, record: Record, objective: str, pars: Mapping[int, float]) -> "ReviewedDeal":
        calls, rules = " ".join(names_of(record.state.calls)), record.game.rules
        if record.scores is None or record.state.is_redealt:
            return cls(calls, None, pars)
        points = signed_points(np.array(record.scores), rules.trick_rules, rules.scoring.unit, objective)
        return cls(calls, tuple(map(float, points)), pars)


@dataclass(frozen=True)
class Findings:
    game: Game
    objective: str
    seed: int
    deals: dict[int, ReviewedDeal]  # by their number in the file
    judgements: list[Judgement]
    warnings: list[str]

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
        lost: dict[tuple[int, int], float] = {}  # in each finished deal and seat
        for judgement in finished:
            place = judgement.deal, judgement.seat - 1
            lost[place] = lost.get(place, 0.0) + (judgement.loss if judgement.clear else 0.0)
        result = math.fsum(results[seat] for deal, seat in lost if (results := self.deals[deal].results))
        par = math.fsum(self.deals[deal].pars[seat] for deal, seat in lost)
        luck = result + math.fsum(lost.values()) - par
        per_deal = Moments.of(np.array(list(lost.values())), np.ones(len(lost))).estimate()
        by_level = zip(
            EVERY_LEVEL, zip(*(each.losses_of_levels for each in finished), strict=True), strict=False
        )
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
            loss_per_deal_interval=interval_of_losses(list(lost.values()), blunder)
            if len(lost) >= FEWEST_DEALS
            else None,
            levels={level: math.fsum(losses) / len(lost) for level, losses in by_level},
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
            "warnings": self.warnings,
        }


def _by_kind(judgements: Sequence[Judgement]) -> list[KindOfMistake]:
    mistakes = [(each.lesson.kind, each.loss) for each in judgements if each.lesson]
    kinds = [
        KindOfMistake(kind, times, math.fsum(loss for its_kind, loss in mistakes if its_kind == kind))
        for kind, times in Counter(kind for kind, _ in mistakes).items()
    ]
    return sorted(kinds, key=lambda kind: -kind.loss)
