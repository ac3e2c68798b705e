"""The answer to a position."""

import math
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from cbsim.advice.race import Race
from cbsim.cards import SEATS, SUITS, Card, in_order, rank_of, suit_of
from cbsim.engine.deals import CERTAIN
from cbsim.engine.tally import BY_CARD, MAKE, MARGIN, WIN
from cbsim.errors import listed
from cbsim.games.base import Game
from cbsim.games.position import Question

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
FEW_DEALS = 100


@dataclass(frozen=True)
class Outlook:
    """How one option turns out. The fields are the JSON's keys."""

    option: str
    deals: int
    expected_score: float
    stderr: float
    expected_margin: float
    loss: float
    loss_stderr: float
    make: float
    win: float
    mean_tricks: float
    tricks: list[float]


@dataclass(frozen=True, repr=False)
class Advice:
    """The options of a position, best first. See `best`, `table`, `too_close` and `to_dict`."""

    _game: Game
    _question: Question
    objective: str
    options: tuple[Outlook, ...]
    too_close: list[str]
    card_wins: dict[Card, float]  # each named card's chance of winning a trick, after the best option
    me: str
    opponents: str
    seed: int
    effective_deals: int  # what the best option's weighted deals are worth in unweighted ones
    playouts: int
    seconds: float
    warnings: list[str]

    @property
    def best(self) -> str:
        return self.options[0].option

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        return pd.DataFrame(map(asdict, self.options))

    def to_dict(self) -> dict[str, Any]:
        """What `advise --json` prints. It leaves out the time, so that one question gives one text."""
        position = self._question.position
        return {
            "format": FORMAT,
            "game": self._game.name,
            "rules": dict(self._game.rules.values),
            "hand": str(position.hand),
            "seat": None if position.seat is None else position.seat + 1,
            "calls": list(position.calls),
            "played": list(position.played),
            "decision": self._question.decision,
            "objective": self.objective,
            "me": self.me,
            "opponents": self.opponents,
            "seed": self.seed,
            "playouts": self.playouts,
            "effective_deals": self.effective_deals,
            "best": self.best,
            "too_close": self.too_close,
            "equivalent": [list(run) for run in self._question.runs if len(run) > 1],
            "options": [finite(asdict(outlook)) for outlook in self.options],
            "card_wins": self.card_wins,
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        return f"<Advice: {self._question.decision} {self.best}, from {self.playouts:,} playouts>"


def finite(fields: dict[str, Any]) -> dict[str, Any]:
    """JSON has no infinity, so an error that cannot be estimated becomes null."""
    return {k: None if isinstance(v, float) and not math.isfinite(v) else v for k, v in fields.items()}


def _outlook(race: Race, option: int, best: int, name: str) -> Outlook:
    sums, game = race.sums, race.trial.game
    score = sums.score(option)
    loss = (0.0, 0.0) if option == best else sums.lead(best, option)
    tricks = (sums.counts[option, : game.trick_rules.tricks + 1] / sums.weight[option, option]).tolist()
    return Outlook(
        option=name,
        deals=int(sums.deals[option, option]),
        expected_score=score.mean / game.unit,
        stderr=score.stderr / game.unit,
        expected_margin=sums.mean(option, MARGIN) / (SEATS - 1) / game.unit,
        loss=max(loss[0], 0.0) / race.trial.objective.scale,
        loss_stderr=loss[1] / race.trial.objective.scale,
        make=sums.mean(option, MAKE),
        win=sums.mean(option, WIN) / CERTAIN,
        mean_tricks=sum(taken * chance for taken, chance in enumerate(tricks)),
        tricks=tricks,
    )


def answer(race: Race, seconds: float) -> Advice:
    trial, sums, leader = race.trial, race.sums, race.best
    hand = trial.question.position.hand
    runs = trial.question.runs
    order = sorted(range(len(runs)), key=lambda n: n != leader)
    outlooks = [_outlook(race, n, leader, name) for n in order for name in runs[n]]
    best = outlooks.pop(0)
    outlooks.sort(key=lambda outlook: outlook.loss)
    wins = sums.counts[leader, BY_CARD:].reshape(len(SUITS), -1) / sums.weight[leader, leader]
    warnings = list(hand.warnings)
    if best.deals < FEW_DEALS:
        warnings.append(
            f"with fewer than {FEW_DEALS} deals, neither the figures nor their errors can be trusted."
        )
    effective = round(sums.effective_deals(leader))
    if trial.evidence and (trial.evidence.unlikely or effective < best.deals / 10):
        warnings.append(
            f"calls of {listed(trial.question.position.calls)} are unlikely beside this hand, and leave few "
            "effective deals that truly fit. They are read loosely, so trust the answer less than its error."
        )
    if race.playouts < race.budget:
        warnings.append(f"stopped after {race.playouts:,} of {race.budget:,} playouts.")
    return Advice(
        trial.game,
        trial.question,
        objective=trial.objective.name,
        options=(best, *outlooks),
        too_close=[o.option for o in outlooks if o.loss <= max(2 * o.loss_stderr, trial.objective.trifle)],
        card_wins={
            card: float(wins[SUITS.index(suit_of(card)), rank_of(card)]) for card in in_order(hand.cards)
        },
        me=trial.me.name,
        opponents=trial.opponents.name,
        seed=trial.seed,
        effective_deals=effective,
        playouts=race.playouts,
        seconds=seconds,
        warnings=warnings,
    )
