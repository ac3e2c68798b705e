"""Reading a race's sums as an `Evaluation`."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

from cbsim.advice.search.evaluation import ActionStatistics, Evaluation, LazyMapping
from cbsim.advice.search.objective import Objective
from cbsim.advice.search.race import Race
from cbsim.advice.search.sums import RaceSums
from cbsim.advice.worlds.holders import holders_of
from cbsim.games.named_policies import MIXED, name_of_opponents
from cbsim.kernel.tally import Chances, Measure
from cbsim.kernel.win_chance import CERTAIN
from cbsim.plumbing.statistics import Estimate
from cbsim.positions.question import Question
from cbsim.rules.actions import AUCTION_DECISIONS, EXCHANGE_DECISIONS, Action
from cbsim.rules.cards import SEATS, Card, without
from cbsim.rules.scoring import FIRST_GAME_EVENT, MADE, MARGIN_SCALE, Scoring
from cbsim.words import listed

FEW_DEALS = 100  # fewer get a warning
LIKELY_UNREAD = 0.8  # and so does a seat that is this likely to be playing at random
TRIM_ZEROS_BEYOND = 30  # a distribution with more values loses the zeros at its end


def evaluation_of(race: Race, seconds: float) -> Evaluation:
    """Return what a race has found so far."""
    question, runner, sums, best = race.question, race.runner, race.sums, race.best
    indices = {
        action: index for index, actions in enumerate(question.equivalent_actions) for action in actions
    }
    losses = {action: _loss(sums, runner.objective, index, best) for action, index in indices.items()}
    first = question.equivalent_actions[best][0]
    others = sorted(
        (action for action in indices if action != first),
        key=lambda each: (losses[each].mean, indices[each] != best),
    )
    negligible = runner.objective.negligible
    effective_deals = round(sums.effective_deals(best))
    return Evaluation(
        question,
        objective=runner.objective.name,
        statistics=LazyMapping(
            [first, *others],
            lambda action: _statistics(question, sums, action, indices[action], losses[action]),
        ),
        too_close=[each for each in others if losses[each].mean <= max(2 * losses[each].stderr, negligible)],
        card_wins=_card_wins(race, best),
        me=runner.policies[0].name,
        opponents=name_of_opponents(runner.policies),
        seed=runner.seed,
        effective_deals=effective_deals,
        playouts=race.sums.playouts,
        seconds=seconds,
        warnings=_warnings(race, race.sums.deals(best), effective_deals),
        holders=holders_of(question, sums.holders) if race.settings.in_full else {},
    )


def _loss(sums: RaceSums, objective: Objective, index: int, best: int) -> Estimate:
    deficit = Estimate(0.0, 0.0) if index == best else sums.difference(best, index)
    return Estimate(max(deficit.mean, 0.0) / objective.scale, deficit.stderr / objective.scale)


def _statistics(
    question: Question, sums: RaceSums, action: Action, index: int, loss: Estimate
) -> ActionStatistics:
    rules, me = question.game.rules, question.position.me
    unit, has_calls = rules.scoring.unit, rules.spec.first_decision in AUCTION_DECISIONS
    score, margin, win = (sums.estimate(index, each) for each in (Measure.SCORE, Measure.MARGIN, Measure.WIN))
    chances = Chances(rules, sums.shares(index))
    return ActionStatistics(
        option=str(action),
        deals=sums.deals(index),
        expected_score=score.mean / unit,
        stderr=score.stderr / unit,
        expected_margin=margin.mean / MARGIN_SCALE / unit,
        margin_stderr=margin.stderr / MARGIN_SCALE / unit,
        loss=loss.mean,
        loss_stderr=loss.stderr,
        make=chances.of_event(MADE),
        win=win.mean / CERTAIN,
        win_stderr=win.stderr / CERTAIN,
        mean_tricks=_mean_of(chances.tricks),
        tricks=chances.tricks,
        extras=_extras(rules.scoring, chances),
        seat_make=[chances.of_making((seat - me) % SEATS) if has_calls else None for seat in range(SEATS)],
        suit_tricks=chances.suit_tricks,
    )


def _extras(scoring: Scoring, chances: Chances) -> dict[str, Any]:
    """Return the chances of the game's own events, and its distribution with the mean."""
    extras: dict[str, Any] = {
        key: chances.of_event(FIRST_GAME_EVENT << number) for number, key in enumerate(scoring.events)
    }
    if scoring.distribution:
        by_value = chances.distribution
        while len(by_value) > TRIM_ZEROS_BEYOND and not by_value[-1]:
            by_value.pop()
        extras[f"mean_{scoring.distribution.key}"] = _mean_of(by_value)
        extras[scoring.distribution.key] = by_value
    return extras


def _mean_of(chances: Sequence[float]) -> float:
    return math.fsum(value * chance for value, chance in enumerate(chances))


def _card_wins(race: Race, best: int) -> Mapping[Card, float]:
    question = race.question
    chances = Chances(question.game.rules, race.sums.shares(best))
    given_away = question.equivalent_actions[best][0].cards if question.decision in EXCHANGE_DECISIONS else ()
    kept = question.game.spec.pack.in_order(without(question.position.hand.cards, given_away))
    return LazyMapping(kept, chances.of_winning_with)


def _warnings(race: Race, deals: int, effective_deals: int) -> list[str]:
    question, sampler = race.question, race.runner.sampler
    warnings = list(question.position.hand.warnings)
    if deals < FEW_DEALS:
        warnings.append(
            f"with fewer than {FEW_DEALS} deals, neither the figures nor their errors can be trusted."
        )
    if sampler.calls_are_unlikely or (not sampler.anneals and effective_deals < deals / 10):
        warnings.append(
            f"{question.game.spec.first_decision}s of {listed(question.position.calls)} are unlikely beside "
            "this hand, and leave few effective deals that truly fit. They are read loosely, so trust the "
            "answer less than its error."
        )
    for turn, policy in enumerate(race.runner.policies[1:], 1):
        seat = (question.position.me + turn) % SEATS
        if race.sums.unread[seat] > LIKELY_UNREAD:
            like = (
                "fit no style that cbsim knows" if policy.name == MIXED else f"are not like {policy.name}'s"
            )
            warnings.append(
                f"the cards that seat {seat + 1} chose {like}, so little is read from them. Check the order "
                "of the cards, and trust the answer less than its error says."
            )
    if race.sums.playouts < race.budget:
        warnings.append(f"stopped after {race.sums.playouts:,} of {race.budget:,} playouts.")
    return warnings
