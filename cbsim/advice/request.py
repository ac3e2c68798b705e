"""`cbsim.advise`: from what a user wrote to an answer."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from cbsim.advice.result import Advice, advice_of
from cbsim.advice.search.evaluate import Preview, evaluate
from cbsim.advice.search.evaluation import Evaluation
from cbsim.advice.search.objective import objective_asked_for
from cbsim.advice.search.other_tables import with_other_tables
from cbsim.advice.search.settings import Opponents, Settings, read_settings
from cbsim.advice.why.explain import explain
from cbsim.errors import AgainstTheRules, InputError, carry_partial_result, partial_result
from cbsim.formats.actions import read_action_names
from cbsim.formats.cards import Cards
from cbsim.formats.position import CardsBySeat, read_position
from cbsim.games.game import Game
from cbsim.games.registry import DEFAULT_GAME, game_of, load_game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.plumbing.parallel import Progress
from cbsim.positions.question import Question, narrowed, question_for_user, question_of, worthwhile_actions
from cbsim.rules.actions import Action, names_of, not_legal
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.position import PART_NAMES, Position
from cbsim.rules.view import View, position_of
from cbsim.words import listed

Items = str | Iterable[float | str]


class Request(NamedTuple):
    question: Question
    settings: Settings
    versus: Action | None


def advise(
    hand: Cards | View,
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
    gone: CardsBySeat | None = None,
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
    why: bool = False,
    versus: str | int | None = None,
    me: str | None = None,
    opponents: Opponents = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: Progress | None = None,
) -> Advice:
    """Rank the options of a position. The keywords are the flags of `cbsim advise`.

    The hand may be a player's `View`, which holds the game and the whole position. `progress`, if given, is
    called with the playouts made and the number planned.
    """
    # The keywords are spelt out for editors and `help`. The position's schema says what each one means.
    return advise_on_request(**locals())


def advise_on_request(
    hand: Cards | View,
    *,
    why: bool = False,
    progress: Progress | None = None,
    preview: Preview | None = None,
    **keywords: Any,
) -> Advice:
    """Return the whole answer to `advise`'s keywords. Ctrl-C carries as much of it as there is."""
    return answer(read_request(hand, **keywords), why, progress, preview)


def answer(
    request: Request, why: bool, progress: Progress | None = None, preview: Preview | None = None
) -> Advice:
    question, settings, other = request
    evaluation = None
    try:
        evaluation = with_other_tables(evaluate(question, settings, progress, preview), settings)
        return advice_of(evaluation, explain(evaluation, settings, other) if why or other else None)
    except KeyboardInterrupt as stop:
        if evaluation := evaluation or partial_result(stop):
            carry_partial_result(stop, advice_of(evaluation))
        raise


def evaluate_request(hand: Cards, *, progress: Progress | None = None, **keywords: Any) -> Evaluation:
    """Evaluate a position given by `advise`'s keywords, at just the table assumed."""
    question, settings, _ = read_request(hand, **keywords)
    return evaluate(question, settings, progress)


def read_request(
    hand: Cards | View,
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    only: Items | None = None,
    versus: object = None,
    **keywords: Any,
) -> Request:
    """Read the keywords named here, a position's parts and the settings."""
    parts = {name: keywords.pop(name) for name in PART_NAMES if name in keywords}
    if isinstance(hand, View):
        beside = {
            **parts,
            "rules": rules,
            "rule": rule or None,
            "game": game if game not in (DEFAULT_GAME, hand.game) else None,
        }
        if given := [name for name, value in beside.items() if value is not None]:
            raise InputError(f"a view holds the game and the whole position, so leave out {listed(given)}.")
        loaded = game_of(hand)
        position = position_of(loaded.rules, hand)
    else:
        loaded = load_game(game, rules, rule)
        position = suggesting_house_rules(loaded, lambda each: read_position(each, hand, **parts))
    return request_about(loaded, position, parts.get("scores") is not None, only, versus, **keywords)


def request_about(
    game: Game, position: Position, has_scores: bool, only: Items | None, versus: object, **settings: Any
) -> Request:
    """Return the request for a position that has been read. The keywords are those of `read_settings`."""
    question = question_for_user(game, position)

    def actions_in(written: object, flag: str) -> list[Action]:
        return suggesting_house_rules(
            game,
            lambda each: _read_actions(
                question if each is game else question_of(each, position), written, flag
            ),
        )

    other = [] if versus is None else actions_in(versus, "versus")
    if len(other) > 1:
        raise InputError(f"versus takes one option, not {len(other)}.")
    wanted = worthwhile_actions(question) if only is None else actions_in(only, "only")
    settings["objective"] = objective_asked_for(settings.get("objective"), has_scores)
    return Request(narrowed(question, [*wanted, *other]), read_settings(**settings), next(iter(other), None))


def _read_actions(question: Question, written: object, flag: str) -> list[Action]:
    names = read_action_names(question.game, question.state, written, question.actions)
    if not names:
        raise InputError(f"{flag} needs at least one option.")
    legal = dict(zip(names_of(question.actions), question.actions, strict=True))
    for name in names:
        if name not in legal:
            raise AgainstTheRules(not_legal(name, question.decision, question.actions))
    return [legal[name] for name in names]
