"""Judging a played decision on what its seat knew at the time, and adding the judgements up."""

from dataclasses import asdict, dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from cbsim.core.actions import names_of
from cbsim.core.auction import Turn
from cbsim.core.cards import Card
from cbsim.core.match import Standing
from cbsim.core.scoring import signed_points
from cbsim.core.view import position_of, view_of
from cbsim.formats.records import Record
from cbsim.games.game import Game
from cbsim.inference.question import question_for_advice
from cbsim.search.evaluate import evaluate
from cbsim.search.objective import NEGLIGIBLE
from cbsim.search.settings import Settings
from cbsim.search.statistics import without_infinities

REVIEW_FORMAT = 1
REVIEW_PLAYOUTS = 100_000  # for each decision
# A pass of cards, or a Pinochle bid, has more actions than this, and gets three times the playouts.
FEW_ACTIONS, EFFORT_AMONG_MANY = 15, 3
# A deal has dozens of decisions, so a loss must be this many standard errors to be told from noise.
CLEAR_LOSS = 3.5
GRADES = {"blunder": 1.0, "mistake": 0.3, "inaccuracy": 0.05}  # each from this loss, in stakes


@dataclass(frozen=True)
class Judgement:
    """The fields are the JSON's keys."""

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


def judge_turn(number: int, record: Record, turn: Turn, settings: Settings) -> Judgement:
    """Judge one turn of a file's nth deal. The deal counts by itself, and not as part of its match."""
    state, chosen = turn
    game, stake = record.game, record.game.rules.scoring.stake
    # Some scoring rules read the totals and the bags.
    as_single_deal = Standing(state.standing.totals, bags=state.standing.bags)
    position = replace(position_of(game.rules, view_of(state)), standing=as_single_deal)
    question = question_for_advice(game, position, also=[chosen])
    playouts = REVIEW_PLAYOUTS * (1 if len(question.actions) <= FEW_ACTIONS else EFFORT_AMONG_MANY)
    evaluation = evaluate(question, replace(settings, playouts=playouts, threads=1, in_full=False))
    loss, loss_stderr = evaluation.statistics[chosen].loss, evaluation.statistics[chosen].loss_stderr
    clear = loss > max(CLEAR_LOSS * loss_stderr, NEGLIGIBLE * stake)
    return Judgement(
        deal=number,
        player=record.players[state.to_move],
        seat=state.to_move + 1,
        decision=str(question.decision),
        trick=state.play.trick_number if state.play else None,
        on_the_table=state.play.trick if state.play else (),
        chosen=str(chosen),
        best=str(evaluation.best),
        loss=loss,
        loss_stderr=loss_stderr,
        clear=clear,
        grade=next((grade for grade, least in GRADES.items() if clear and loss >= least * stake), None),
        objective=evaluation.objective,
    )


@dataclass(frozen=True)
class PlayerSummary:
    """A player's result is its luck plus its decisions. Luck and result cover finished deals only."""

    name: str
    deals: int
    result: float | None
    luck: float | None
    decisions: float
    judged: int


class ReviewedDeal(NamedTuple):
    """The little that is kept of a record, so that a file of any size can be reviewed."""

    calls: str
    results: tuple[float, ...] | None  # by seat, signed so that more is better; None if it is unfinished

    @classmethod
    def of(cls, record: Record, objective: str) -> "ReviewedDeal":
        calls, rules = " ".join(names_of(record.state.calls)), record.game.rules
        if record.scores is None:
            return cls(calls, None)
        points = signed_points(np.array(record.scores), rules.trick_rules, rules.scoring.unit, objective)
        return cls(calls, tuple(map(float, points)))


@dataclass(frozen=True)
class Review:
    game: Game
    objective: str
    seed: int
    deals: dict[int, ReviewedDeal]  # by their number in the file
    judgements: list[Judgement]
    warnings: list[str]

    @property
    def summaries(self) -> list[PlayerSummary]:
        by_player: dict[str, list[Judgement]] = {}
        for judgement in sorted(self.judgements, key=lambda each: (each.deal, each.seat)):
            by_player.setdefault(judgement.player, []).append(judgement)
        return [self._summary(name, judgements) for name, judgements in by_player.items()]

    def _summary(self, name: str, judgements: list[Judgement]) -> PlayerSummary:
        deals_and_seats = sorted({(judgement.deal, judgement.seat) for judgement in judgements})
        results = [
            by_seat[seat - 1] for deal, seat in deals_and_seats if (by_seat := self.deals[deal].results)
        ]
        losses = [judgement for judgement in judgements if judgement.clear]
        lost_in_finished_deals = sum(
            judgement.loss for judgement in losses if self.deals[judgement.deal].results
        )
        return PlayerSummary(
            name,
            deals=len(deals_and_seats),
            result=sum(results) if results else None,
            luck=sum(results) + lost_in_finished_deals if results else None,
            decisions=0.0 - sum(judgement.loss for judgement in losses),
            judged=len(judgements),
        )

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": REVIEW_FORMAT,
            "game": self.game.spec.name,
            "objective": self.objective,
            "seed": self.seed,
            "deals": len(self.deals),
            "players": list(map(asdict, self.summaries)),
            "decisions": [without_infinities(asdict(judgement)) for judgement in self.judgements],
            "warnings": self.warnings,
        }
