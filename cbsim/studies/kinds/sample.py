"""Full advice on a sample of random hands, which other kinds of study then sum up."""

from collections.abc import Iterator
from functools import partial

from cbsim.advice.advise import pose, weigh_quietly
from cbsim.cards import Hand
from cbsim.engine.pool import blocks
from cbsim.engine.rng import stream
from cbsim.errors import InputError
from cbsim.games.playout import random_deals
from cbsim.games.position import Position
from cbsim.studies.kinds.base import Job, Rows, Study

HANDS_IN_A_JOB = 16


def sample_jobs(study: Study) -> Iterator[Job]:
    return (partial(_advise, study, block) for block in blocks(study.sample, size=HANDS_IN_A_JOB))


def _advise(study: Study, block: tuple[int, int]) -> Rows:
    """A row for each hand, set of rules and call. A hand that any of the rules would redeal is left out."""
    first, me, opponents = study.table_for_one
    rows: Rows = []
    for index, deal in enumerate(random_deals(first, block[1], stream(study.seed, "sample", block[0]))):
        number, hand = block[0] * HANDS_IN_A_JOB + index, Hand(deal.dealt[0])
        try:
            questions = [pose(game, Position(hand)) for game in study.games]
        except InputError:
            continue
        for game, question in zip(study.games, questions, strict=True):
            # Hands have seeds of their own, so that their errors are independent.
            advice = weigh_quietly(question, me, opponents, study.deals, study.seed * study.sample + number)
            rows += [
                {
                    "number": number,
                    "hand": str(hand),
                    "rules": str(game.rules),
                    "call": int(outlook.option),
                    "score": outlook.expected_score,
                    "loss": outlook.loss,
                    "tricks": outlook.mean_tricks,
                    "sound": outlook.option in (advice.best, *advice.too_close),
                }
                for outlook in advice.options
            ]
    return rows
