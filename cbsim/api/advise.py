"""`cbsim.advise`: from what a user wrote to an answer."""

from collections.abc import Iterable, Mapping
from typing import Any

from cbsim.api.advice import Advice, advice_of
from cbsim.core.actions import describe_choices, names_of
from cbsim.core.house_rules import RuleChanges, RuleChoice
from cbsim.core.position import PART_NAMES
from cbsim.errors import InputError, carry_partial_result, partial_result
from cbsim.formats.cards import Cards
from cbsim.formats.position import CardsBySeat, read_action_names, read_position
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.inference.question import Question, narrowed, question_for_advice, question_for_user
from cbsim.parallel import Progress
from cbsim.search.evaluate import Preview, evaluate
from cbsim.search.evaluation import Evaluation
from cbsim.search.other_tables import with_other_tables
from cbsim.search.settings import Opponents, read_settings
from cbsim.words import quoted

Items = str | Iterable[float | str]


def advise(
    hand: Cards,
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    seat: int | str | None = None,
    calls: Items | None = None,
    bids: Items | None = None,
    played: Cards | None = None,
    known: CardsBySeat | None = None,
    won: Items | None = None,
    unseen: Cards | None = None,
    trick: Cards | None = None,
    void: CardsBySeat | None = None,
    points: Items | None = None,
    turned: str | None = None,
    trump: str | None = None,
    direction: str | None = None,
    passed: Cards | None = None,
    received: Cards | None = None,
    discarded: str | None = None,
    meld: CardsBySeat | None = None,
    bags: Items | Mapping[str, int] | None = None,
    scores: Items | Mapping[str, float] | None = None,
    round: int | str | None = None,
    objective: str | None = None,
    only: Items | None = None,
    me: str | None = None,
    opponents: Opponents = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank the options of a position. The keywords are the flags of `cbsim advise`.

    `progress`, if given, is called with the playouts made and the number planned.
    """
    try:
        # The keywords are spelt out for editors and `help`. The position's schema says what each one means.
        return advice_of(evaluate_request(**locals(), tries_other_tables=True))
    except KeyboardInterrupt as stop:
        if evaluation := partial_result(stop):
            carry_partial_result(stop, advice_of(evaluation))
        raise


def evaluate_request(
    hand: Cards,
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    only: Items | None = None,
    progress: Progress | None = None,
    preview: Preview | None = None,
    tries_other_tables: bool = False,
    **keywords: Any,
) -> Evaluation:
    """Evaluate a position given by `advise`'s keywords: those named here, its parts, and settings."""
    parts = {name: keywords.pop(name) for name in PART_NAMES if name in keywords}
    loaded = load_game(game, rules, rule)
    position = read_position(loaded, hand, **parts)
    question = (
        question_for_advice(loaded, position)
        if only is None
        else _with_only(question_for_user(loaded, position), only)
    )
    if parts.get("scores") is not None and not keywords.get("objective"):
        keywords["objective"] = "win"
    settings = read_settings(**keywords)
    evaluation = evaluate(question, settings, progress, preview)
    return with_other_tables(evaluation, settings) if tries_other_tables else evaluation


def _with_only(question: Question, only: Items) -> Question:
    names = read_action_names(question.game, question.state, only, question.actions)
    if not names:
        raise InputError("only needs at least one option.")
    legal = dict(zip(names_of(question.actions), question.actions, strict=True))
    for name in names:
        if name not in legal:
            choices = describe_choices(question.actions, "or")
            raise InputError(f"{quoted(name)} is not a legal {question.decision} here. Choose {choices}.")
    return narrowed(question, map(legal.__getitem__, names))
