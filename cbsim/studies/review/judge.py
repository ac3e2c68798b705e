"""Judging each decision on what its seat knew at the time."""

from collections.abc import Mapping
from dataclasses import asdict, dataclass, replace
from typing import Any

import numpy as np

from cbsim.advice.advise import pose, weigh
from cbsim.advice.answer import finite
from cbsim.advice.objective import objective_named
from cbsim.advice.race import Effort
from cbsim.advice.trial import trial_of
from cbsim.cards import SEATS
from cbsim.engine.pool import Progress, in_turn
from cbsim.errors import InputError, Interrupted, unknown
from cbsim.games.base import Game
from cbsim.games.deal import Deal
from cbsim.games.match import Standing
from cbsim.games.view import position_of, view_of
from cbsim.studies.records import Record
from cbsim.studies.results import margins_of
from cbsim.studies.review.checking import decisions_in

FORMAT = 1
PLAYOUTS = 100_000  # for each decision
FEW_OPTIONS, EFFORT_AMONG_MANY = (
    15,
    3,
)  # a pass of cards or a Pinochle bid has more, and gets three times as many
# A deal has dozens of decisions, so a loss must be this many standard errors to be told from noise.
CLEAR = 3.5
GRADES = {"blunder": 1.0, "mistake": 0.3, "inaccuracy": 0.05}  # each from this loss, in stakes


@dataclass(frozen=True)
class Verdict:
    """The fields are the JSON's keys."""

    deal: int
    player: str
    seat: int
    decision: str
    trick: int | None
    on_the_table: tuple[str, ...]
    chosen: str
    best: str
    loss: float
    loss_stderr: float
    clear: bool
    grade: str | None


@dataclass(frozen=True)
class Account:
    """A player's result is its luck plus its decisions. Luck and result cover finished deals only."""

    name: str
    deals: int
    result: float | None
    luck: float | None
    decisions: float
    judged: int


@dataclass(frozen=True)
class Review:
    records: Mapping[int, Record]
    objective: str
    seed: int
    verdicts: list[Verdict]
    warnings: list[str]

    @property
    def game(self) -> Game:
        return self.records[min(self.records)].game

    @property
    def accounts(self) -> list[Account]:
        by_player: dict[str, list[Verdict]] = {}
        for verdict in sorted(self.verdicts, key=lambda verdict: (verdict.deal, verdict.seat)):
            by_player.setdefault(verdict.player, []).append(verdict)
        return [self._account(name, verdicts) for name, verdicts in by_player.items()]

    def _account(self, name: str, verdicts: list[Verdict]) -> Account:
        seats = {(verdict.deal, verdict.seat) for verdict in verdicts}
        results = {place: result for place in sorted(seats) if (result := self._result(*place)) is not None}
        lost = [verdict for verdict in verdicts if verdict.clear]
        result = sum(results.values())
        luck = result + sum(verdict.loss for verdict in lost if (verdict.deal, verdict.seat) in results)
        decisions = 0.0 - sum(verdict.loss for verdict in lost)
        return Account(
            name, len(seats), result if results else None, luck if results else None, decisions, len(verdicts)
        )

    def _result(self, deal: int, seat: int) -> float | None:
        record = self.records[deal]
        if record.scores is None:
            return None
        if self.objective == "score":
            return (
                record.scores[seat - 1] / record.game.unit * (-1 if record.game.trick_rules.low_wins else 1)
            )
        return float(margins_of(record.game, np.array(record.scores))[seat - 1])

    def to_dict(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "game": self.game.name,
            "objective": self.objective,
            "seed": self.seed,
            "deals": len(self.records),
            "players": list(map(asdict, self.accounts)),
            "decisions": [finite(asdict(verdict)) for verdict in self.verdicts],
            "warnings": self.warnings,
        }


def review(
    records: Mapping[int, Record],
    *,
    seat: int | None,
    player: str | None,
    objective: str | None,
    me: str | None,
    opponents: str | None,
    deals: int | None,
    seed: int,
    threads: int,
    progress: Progress | None = None,
) -> Review:
    first, game = min(records), records[min(records)].game
    aim = objective_named(game, objective or game.objective)
    if aim.name == "win":
        raise InputError("a review adds up points, so its objective is score or margin.")
    everyone = dict.fromkeys(name for record in records.values() for name in record.players)
    if player is not None and player not in everyone:
        raise unknown("player", player, everyone)

    def wanted(record: Record, own: int) -> bool:
        known = record.game.trick_rules.tricks in map(len, (record.deal.dealt[own], record.deal.hand(own)))
        return known and seat in (None, own) and player in (None, record.players[own])

    if not any(wanted(record, own) for record in records.values() for own in range(SEATS)):
        raise InputError("the file does not show that player's hand. Add a hand line for its seat.")

    def judge(job: tuple[int, Deal, str]) -> Verdict:
        number, deal, chosen = job
        record, play = records[number], deal.play
        position = position_of(record.game, view_of(record.game, deal))
        question = pose(
            record.game,
            replace(position, standing=Standing(deal.standing.totals, bags=deal.standing.bags)),
            also=[chosen],
        )
        effort = Effort(deals, PLAYOUTS * (1 if len(question.options) <= FEW_OPTIONS else EFFORT_AMONG_MANY))
        advice = weigh(trial_of(question, seed, aim.name, me, opponents), effort, 1)
        outlook = next(outlook for outlook in advice.options if outlook.option == chosen)
        clear = outlook.loss > max(CLEAR * outlook.loss_stderr, aim.trifle)
        grades = (grade for grade, least in GRADES.items() if clear and outlook.loss >= least * game.stake)
        return Verdict(
            number,
            record.players[deal.to_move],
            deal.to_move + 1,
            deal.decision,
            play.trick_number if play else None,
            play.trick if play else (),
            chosen,
            advice.best,
            outlook.loss,
            outlook.loss_stderr,
            clear,
            next(grades, None),
        )

    jobs = (
        (number, deal, move)
        for number, record in records.items()
        for deal, move in decisions_in(record)
        if wanted(record, deal.to_move) and len(record.game.options(deal)) > 1
    )
    verdicts: list[Verdict] = []
    try:
        for verdict in in_turn(judge, jobs, threads):
            verdicts.append(verdict)
            if progress:
                turns = SEATS * (game.trick_rules.tricks + 1)
                progress(turns * (verdict.deal - first) + SEATS * (verdict.trick or 0), turns * len(records))
    except KeyboardInterrupt:
        raise Interrupted(
            Review(records, aim.name, seed, verdicts, ["stopped before every decision was judged."])
        ) from None
    return Review(records, aim.name, seed, verdicts, [] if verdicts else ["there was no decision to judge."])
