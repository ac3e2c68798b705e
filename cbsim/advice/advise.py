"""`cbsim.advise`: from what a user wrote to an answer."""

import time
from collections.abc import Iterable, Mapping
from dataclasses import replace

from cbsim.advice.answer import Advice, answer
from cbsim.advice.race import Effort, Race
from cbsim.advice.trial import Trial
from cbsim.engine.pool import Progress
from cbsim.errors import InputError, Interrupted, listed, quoted
from cbsim.games.house import Changes
from cbsim.games.policies import read_policy
from cbsim.games.position import Position, Question
from cbsim.games.registry import load_game
from cbsim.notation.cards import Cards, read_hand
from cbsim.notation.numbers import read_deals, read_list, read_seat, read_seed, read_threads


def advise(
    hand: Cards,
    *,
    game: str = "callbreak",
    rules: str | Mapping[str, object] | None = None,
    rule: Changes = (),
    seat: int | str | None = None,
    only: str | Iterable[int | str] | None = None,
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
    chosen = load_game(game, rules, rule)
    question = chosen.ask(Position(read_hand(hand), None if seat is None else read_seat(seat)))
    if only is not None:
        question = _narrowed(question, only)
    trial = Trial(chosen, question, read_policy(chosen, me), read_policy(chosen, opponents), read_seed(seed))
    return weigh(trial, Effort(None if deals is None else read_deals(deals)), read_threads(threads), progress)


def weigh(trial: Trial, effort: Effort, threads: int, progress: Progress | None = None) -> Advice:
    race, started = Race(trial, effort), time.perf_counter()
    try:
        race.run(threads, progress)
    except KeyboardInterrupt:
        if not race.playouts:
            raise
        raise Interrupted(answer(race, time.perf_counter() - started)) from None
    return answer(race, time.perf_counter() - started)


def _narrowed(question: Question, only: object) -> Question:
    wanted = read_list(only)
    if not wanted:
        raise InputError("only needs at least one option.")
    for option in wanted:
        if option not in question.options:
            raise InputError(
                f"{quoted(option)} is not a legal {question.decision} here. "
                f"Choose {listed(question.options, 'or')}."
            )
    return replace(question, options=tuple(option for option in question.options if option in wanted))
