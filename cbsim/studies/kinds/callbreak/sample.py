"""Full advice on a sample of random hands, which other kinds of study then sum up."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import pandas as pd

from cbsim.advice.search.evaluate import evaluate
from cbsim.errors import InputError
from cbsim.games.kernel_states import random_states
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import Block, blocks
from cbsim.positions.question import question_for_advice
from cbsim.rules.cards import Hand
from cbsim.rules.position import Position
from cbsim.studies.kinds.base import Job, JobRows, Study

HANDS_IN_A_JOB = 16


def sample_jobs(study: Study) -> Iterator[Job]:
    return (partial(_advise, study, block) for block in blocks(study.sample, HANDS_IN_A_JOB))


def _advise(study: Study, block: Block) -> JobRows:
    """Return a row for each hand, set of rules, table and call, best first. Redealt hands are left out."""
    states = random_states(study.game, block.size, rng_stream(study.seed, "sample", block.number))
    rows: JobRows = []
    for number, state in enumerate(states, block.number * HANDS_IN_A_JOB):
        hand = Hand(state.dealt[0])
        try:
            questions = [question_for_advice(game, Position(hand)) for game in study.games]
        except InputError:
            continue
        # Hands have seeds of their own, so that their errors are independent.
        settings = replace(study.settings, seed=study.seed * study.sample + number)
        for question, opponents in product(questions, study.opponents):
            evaluation = evaluate(question, replace(settings, opponents=opponents, in_full=False))
            rows += [
                {
                    "number": number,
                    "hand": str(hand),
                    "rules": str(question.game.rules.house),
                    "opponents": opponents,
                    "call": call.amount,
                    "score": statistics.expected_score,
                    "loss": statistics.loss,
                    "tricks": statistics.mean_tricks,
                    "sound": evaluation.is_sound(call),
                }
                for call, statistics in evaluation.statistics.items()
            ]
    return rows


def changes_in_the_best_call(advice: pd.DataFrame, axis: str) -> pd.DataFrame:
    """Return a row for each value of a column of `sample_jobs`, which compares it with the first."""

    def best_of(calls: pd.DataFrame) -> pd.DataFrame:
        return calls.drop_duplicates("number").set_index("number")  # each hand's best call is listed first

    usual = best_of(advice)
    rows = []
    for value, calls in advice.groupby(axis, sort=False):
        best = best_of(calls)
        nearest_legal = usual["call"].clip(calls["call"].min(), calls["call"].max())
        # Each hand's row for the call that is best under the first value.
        kept = calls[calls["call"] == calls["number"].map(nearest_legal)].set_index("number")
        figures = {
            "best_call": best["call"],
            "call_change": best["call"] - usual["call"],
            "score": best["score"],
            "score_change": best["score"] - usual["score"],
            "hands_changed": (~kept["sound"] | (nearest_legal != usual["call"])).astype(float),
            "cost_of_not_adapting": kept["loss"],
        }
        row: dict[str, object] = {axis: value, "hands": len(best)}
        for name, values in figures.items():
            row |= {name: values.mean(), f"{name}_stderr": values.sem()}
        rows.append(row)
    return pd.DataFrame(rows)
