"""`cbsim.advise`: from what a user wrote to an answer."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from cbsim.advice.answer import Advice, answer
from cbsim.advice.race import Effort, Race
from cbsim.advice.reading import Known, read_options, read_position
from cbsim.advice.trial import Trial, trial_of
from cbsim.engine.pool import Progress
from cbsim.errors import InputError, Interrupted, quoted
from cbsim.games.base import Game
from cbsim.games.house import Changes
from cbsim.games.position import Position, Question
from cbsim.games.questions import ask, spelt_out
from cbsim.games.registry import load_game
from cbsim.notation.cards import Cards
from cbsim.notation.numbers import read_deals, read_seed, read_threads

Items = str | Iterable[float | str]


def advise(
    hand: Cards,
    *,
    game: str = "callbreak",
    rules: str | Mapping[str, object] | None = None,
    rule: Changes = (),
    seat: int | str | None = None,
    calls: Items | None = None,
    bids: Items | None = None,
    played: Cards | None = None,
    known: Known | None = None,
    turned: str | None = None,
    trump: str | None = None,
    direction: str | None = None,
    passed: Cards | None = None,
    received: Cards | None = None,
    discarded: str | None = None,
    meld: Known | None = None,
    bags: Items | Mapping[str, int] | None = None,
    scores: Items | Mapping[str, float] | None = None,
    round: int | str | None = None,
    objective: str | None = None,
    only: Items | None = None,
    me: str | None = None,
    opponents: str | None = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank the options of a position. The keywords are the flags of `cbsim advise`.

    `progress`, if given, is called with the playouts made and the number planned.
    """
    if calls is not None and bids is not None:
        raise InputError("calls and bids are two names for one thing. Give one.")
    chosen = load_game(game, rules, rule)
    position = read_position(
        chosen,
        hand,
        seat=seat,
        calls=bids if calls is None else calls,
        played=played,
        known=known,
        turned=turned,
        trump=trump,
        direction=direction,
        passed=passed,
        received=received,
        discarded=discarded,
        meld=meld,
        bags=bags,
        scores=scores,
        round=round,
    )
    aim = objective or (None if scores is None else "win")
    trial = trial_of(pose(chosen, position, only), read_seed(seed), aim, me, opponents)
    return weigh(trial, Effort(None if deals is None else read_deals(deals)), read_threads(threads), progress)


def weigh_quietly(question: Question, me: str | None, opponents: str | None, deals: int, seed: int) -> Advice:
    """One of many questions, so on one thread."""
    return weigh(trial_of(question, seed, None, me, opponents), Effort(deals), 1)


def weigh(trial: Trial, effort: Effort, threads: int, progress: Progress | None = None) -> Advice:
    race, started = Race(trial, effort), time.perf_counter()
    try:
        race.run(threads, progress)
    except KeyboardInterrupt:
        if not race.playouts:
            raise
        raise Interrupted(answer(race, time.perf_counter() - started)) from None
    return answer(race, time.perf_counter() - started)


def pose(game: Game, position: Position, only: object = None, also: object = None) -> Question:
    """The position's question, with the options worth weighing or just those in `only`; and `also` these."""
    question, standing = game.checked(lambda rules: ask(rules, position)), position.standing
    if any(standing.totals) and "totals" not in standing.from_me and question.position.seat is None:
        raise InputError(
            "scores by seat need your seat too. Give it, or write me=4.1,next=-3,across=2,prev=3."
        )
    wanted = set(question.game.worth_weighing(question) if only is None else _legal(question, only))
    if not wanted:
        raise InputError("only needs at least one option.")
    wanted.update(() if also is None else _legal(question, also))
    return replace(question, options=tuple(option for option in question.options if option in wanted))


def _legal(question: Question, written: object) -> list[str]:
    options = read_options(question.game, question.decision, written, question.options)
    for option in options:
        if option not in question.options:
            raise InputError(
                f"{quoted(option)} is not a legal {question.decision} here. "
                f"Choose {spelt_out(question.options, 'or')}."
            )
    return options
