"""`cbsim.advise`: from what a user wrote to an answer."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from cbsim.advice.answer import Advice, answer
from cbsim.advice.race import Effort, Race
from cbsim.advice.reading import Known, read_options, read_position
from cbsim.advice.trial import Trial, trial_of
from cbsim.engine.pool import Progress
from cbsim.errors import InputError, Interrupted, listed, quoted
from cbsim.games.base import Game
from cbsim.games.house import Changes
from cbsim.games.position import Position, Question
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
    question = pose(
        chosen,
        read_position(chosen, hand, seat, bids if calls is None else calls, scores, round, played, known),
        only,
    )
    aim = objective or (None if scores is None else "win")
    trial = trial_of(chosen, question, read_seed(seed), aim, me, opponents)
    return weigh(trial, Effort(None if deals is None else read_deals(deals)), read_threads(threads), progress)


def weigh_quietly(
    game: Game, question: Question, me: str | None, opponents: str | None, deals: int, seed: int
) -> Advice:
    """One of many questions, so on one thread."""
    return weigh(trial_of(game, question, seed, None, me, opponents), Effort(deals), 1)


def weigh(trial: Trial, effort: Effort, threads: int, progress: Progress | None = None) -> Advice:
    race, started = Race(trial, effort), time.perf_counter()
    try:
        race.run(threads, progress)
    except KeyboardInterrupt:
        if not race.playouts:
            raise
        raise Interrupted(answer(race, time.perf_counter() - started)) from None
    return answer(race, time.perf_counter() - started)


def pose(game: Game, position: Position, only: object = None) -> Question:
    """The position's question, narrowed to some of its options if `only` names any."""
    standing = position.standing
    question = game.checked(lambda rules: rules.ask(position))
    if standing and not standing.from_me and question.position.seat is None:
        raise InputError(
            "scores by seat need your seat too. Give it, or write me=4.1,next=-3,across=2,prev=3."
        )
    if only is None:
        return question
    wanted = read_options(only, question.decision)
    if not wanted:
        raise InputError("only needs at least one option.")
    for option in wanted:
        if option not in question.options:
            raise InputError(
                f"{quoted(option)} is not a legal {question.decision} here. "
                f"Choose {listed(question.options, 'or')}."
            )
    return replace(question, options=tuple(option for option in question.options if option in wanted))
