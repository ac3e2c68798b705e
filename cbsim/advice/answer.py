"""The answer to a position."""

import math
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from cbsim.advice.race import Race
from cbsim.cards import SEATS, SUITS, Card, without
from cbsim.engine.deals import CERTAIN, FIRST_EVENT, SUIT_SHIFT, WHOLE_SUIT
from cbsim.engine.tally import BY_CARD, BY_EVENT, BY_HAUL, MARGIN, SCORE, WIN
from cbsim.errors import listed
from cbsim.games.deal import PARTINGS
from cbsim.games.position import Question

if TYPE_CHECKING:
    import pandas as pd

FORMAT = 1
FEW_DEALS = 100
MOST_LISTED = 10  # of the passes, or the bids of an open auction


@dataclass(frozen=True)
class Outlook:
    """How one option turns out. The fields are the JSON's keys, and `extras` has those of this game alone."""

    option: str
    deals: int
    expected_score: float
    stderr: float
    expected_margin: float
    margin_stderr: float
    loss: float
    loss_stderr: float
    make: float
    win: float
    mean_tricks: float
    tricks: list[float]
    extras: dict[str, Any]

    def to_dict(self) -> dict[str, Any]:
        fields = dict(vars(self))
        extras = fields.pop("extras")
        return {**fields, **extras}


@dataclass(frozen=True, repr=False)
class Advice:
    """The options of a position, best first. See `best`, `table`, `too_close` and `to_dict`."""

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

        return pd.DataFrame([outlook.to_dict() for outlook in self._listed])

    @property
    def _listed(self) -> tuple[Outlook, ...]:
        whole = self._question.decision == "card" or self._question.game.trick_calls
        return self.options if whole else self.options[:MOST_LISTED]

    @property
    def _remarks(self) -> tuple[list[str], dict[str, object]]:
        return self._question.game.remarks(self._question, {o.option: o.loss for o in self.options})

    def to_dict(self) -> dict[str, Any]:
        """What `advise --json` prints. It leaves out the time, so that one question gives one text."""
        game, position, deal = self._question.game, self._question.position, self._question.deal
        shown = {"turned": deal.turned, "trump": deal.trump, "direction": game.direction}
        return {
            "format": FORMAT,
            "game": game.name,
            "rules": dict(game.rules.values),
            "hand": str(position.hand),
            "seat": None if position.seat is None else position.seat + 1,
            "calls": list(position.calls),
            "played": list(position.played),
            **{key: value for key, value in shown.items() if value},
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
            "options": [finite(outlook.to_dict()) for outlook in self._listed],
            "card_wins": self.card_wins,
            **self._remarks[1],
            "warnings": self.warnings,
        }

    def __repr__(self) -> str:
        return f"<Advice: {self._question.decision} {self.best}, from {self.playouts:,} playouts>"


def finite(fields: dict[str, Any]) -> dict[str, Any]:
    """JSON has no infinity, so an error that cannot be estimated becomes null."""
    return {k: None if isinstance(v, float) and not math.isfinite(v) else v for k, v in fields.items()}


def _mean(chances: list[float]) -> float:
    return sum(number * chance for number, chance in enumerate(chances))


def _card_wins(race: Race, best: int) -> dict[Card, float]:
    """The kernel counts each card where it ranks in the play, which depends on the trump suit."""
    game, chances = race.trial.game, race.sums.chances(best)

    def chance(card: Card, trump: int) -> float:
        code = game.ranking(SUITS[trump]).code[card]
        slots = 4 * trump + (code >> SUIT_SHIFT)
        return float(chances[BY_CARD + SUIT_SHIFT * slots + (code & WHOLE_SUIT).bit_length() - 1])

    question = race.trial.question
    parted = question.runs[best][0].split() if question.decision in PARTINGS else ()
    kept = game.pack.in_order(without(question.position.hand.cards, parted))
    return {card: sum(chance(card, trump) for trump in range(len(SUITS))) for card in kept}


def _outlook(race: Race, option: int, best: int, name: str) -> Outlook:
    sums, game = race.sums, race.trial.game
    score, margin = sums.measured(option, SCORE), sums.measured(option, MARGIN)
    loss = (0.0, 0.0) if option == best else sums.lead(best, option)
    chances = sums.chances(option).tolist()
    tricks, own_events = (
        chances[: game.trick_rules.tricks + 1],
        chances[BY_EVENT + FIRST_EVENT.bit_length() - 1 :],
    )
    extras: dict[str, Any] = dict(zip(dict(game.events), own_events, strict=False))
    if game.haul:
        spread = chances[BY_HAUL:]
        while len(spread) > 30 and not spread[-1]:
            spread.pop()
        extras |= {f"mean_{game.haul.key}": _mean(spread), game.haul.key: spread}
    return Outlook(
        option=name,
        deals=sums.deals(option),
        expected_score=score.mean / game.unit,
        stderr=score.stderr / game.unit,
        expected_margin=margin.mean / (SEATS - 1) / game.unit,
        margin_stderr=margin.stderr / (SEATS - 1) / game.unit,
        loss=max(loss[0], 0.0) / race.trial.objective.scale,
        loss_stderr=loss[1] / race.trial.objective.scale,
        make=chances[BY_EVENT],
        win=sums.mean(option, WIN) / CERTAIN,
        mean_tricks=_mean(tricks),
        tricks=tricks,
        extras=extras,
    )


def answer(race: Race, seconds: float) -> Advice:
    trial, sums, leader = race.trial, race.sums, race.best
    hand = trial.question.position.hand
    runs = trial.question.runs
    order = sorted(range(len(runs)), key=lambda n: n != leader)
    outlooks = [_outlook(race, n, leader, name) for n in order for name in runs[n]]
    best = outlooks.pop(0)
    outlooks.sort(key=lambda outlook: outlook.loss)
    warnings = list(hand.warnings)
    if best.deals < FEW_DEALS:
        warnings.append(
            f"with fewer than {FEW_DEALS} deals, neither the figures nor their errors can be trusted."
        )
    effective = round(sums.effective_deals(leader))
    if trial.evidence and (trial.evidence.unlikely or effective < best.deals / 10):
        warnings.append(
            f"{trial.game.first_decision}s of {listed(trial.question.position.calls)} are unlikely "
            f"beside this hand, and leave few "
            "effective deals that truly fit. They are read loosely, so trust the answer less than its error."
        )
    if race.playouts < race.budget:
        warnings.append(f"stopped after {race.playouts:,} of {race.budget:,} playouts.")
    return Advice(
        trial.question,
        objective=trial.objective.name,
        options=(best, *outlooks),
        too_close=[o.option for o in outlooks if o.loss <= max(2 * o.loss_stderr, trial.objective.trifle)],
        card_wins=_card_wins(race, leader),
        me=trial.me.name,
        opponents=trial.opponents.name,
        seed=trial.seed,
        effective_deals=effective,
        playouts=race.playouts,
        seconds=seconds,
        warnings=warnings,
    )
