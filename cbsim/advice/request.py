"""`cbsim.advise`, and reading its keywords.

`read_request` turns them into a `Request`, which is a question and the settings to search it with. The search
sees only those two. The command line, `batch`, `chart` and the page's API all come in this way.
A caller that already has a position and settings, as the page and studies do, uses `request_for`.
"""

from dataclasses import replace
from typing import Any, NamedTuple, Unpack

from cbsim.advice.result import Advice
from cbsim.advice.search.evaluation import Evaluation, Preview, evaluate, with_firings
from cbsim.advice.search.objective import objective_asked_for
from cbsim.advice.search.other_tables import with_other_tables
from cbsim.advice.search.settings import Opponents, Settings, read_settings
from cbsim.advice.why.explain import explain
from cbsim.errors import AgainstTheRules, InputError, carry_partial_result, partial_result
from cbsim.formats.notation.actions import read_action_names
from cbsim.formats.notation.position import read_position
from cbsim.games.game import Game
from cbsim.games.registry import DEFAULT_GAME, game_of, load_game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.plumbing.parallel import Progress
from cbsim.positions.question import Question, narrowed, question_for_user, question_of, worthwhile_actions
from cbsim.rules.actions import Action, names_of, not_legal
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.position import PART_NAMES, Cards, Items, PartKeywords, Position, listing_parts
from cbsim.rules.view import View, position_of
from cbsim.words import listed


class Request(NamedTuple):
    """A question that has been read and checked, and how to search it."""

    question: Question
    settings: Settings
    versus: Action | None  # an action that the user wants the best one explained against

    def evaluate(self, progress: Progress | None = None) -> Evaluation:
        """Only rank the options. `answer` also tries them against other players, and can explain."""
        return evaluate(self.question, self.settings, progress)


@listing_parts
def advise(
    hand: Cards | View,
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    objective: str | None = None,
    plan: bool | str | None = None,
    only: Items | None = None,
    why: bool = False,
    versus: str | int | None = None,
    examples: bool = False,
    me: str | None = None,
    opponents: Opponents = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    progress: Progress | None = None,
    **parts: Unpack[PartKeywords],
) -> Advice:
    """Rank the options of a position. The keywords are the flags of `cbsim advise`.

    The hand may be a player's `View`, which holds the game and the whole position. `progress`, if given, is
    called with the playouts made and the number planned.
    """
    request = read_request(
        hand,
        game=game,
        rules=rules,
        rule=rule,
        only=only,
        versus=versus,
        objective=objective,
        plan=plan,
        me=me,
        opponents=opponents,
        deals=deals,
        seed=seed,
        threads=threads,
        **parts,
    )
    return answer(request, why, progress, examples=examples)


def answer(
    request: Request,
    why: bool,
    progress: Progress | None = None,
    preview: Preview | None = None,
    examples: bool = False,
) -> Advice:
    """Rank the options, try the best at other kinds of table, and explain it if that was asked for.

    On Ctrl-C, the exception's `partial` is the advice so far, if there is any.
    """
    question, settings, versus = request
    evaluation = None
    try:
        evaluation = evaluate(question, settings, progress, preview)
        evaluation = with_firings(with_other_tables(evaluation, settings))
        explanation = (
            explain(evaluation, settings, versus, with_examples=True) if why or versus or examples else None
        )
        return Advice(evaluation, explanation, examples)
    except KeyboardInterrupt as stop:
        if evaluation := evaluation or partial_result(stop):
            carry_partial_result(stop, Advice(evaluation))
        raise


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
    """Read `advise`'s keywords. Those not named here are parts of the position, or go to `read_settings`."""
    parts = {name: keywords.pop(name) for name in PART_NAMES if name in keywords}
    if isinstance(hand, View):
        other_game = game if game not in (DEFAULT_GAME, hand.game) else None
        beside = {**parts, "rules": rules, "rule": rule or None, "game": other_game}
        if given := [name for name, value in beside.items() if value is not None]:
            raise InputError(f"a view holds the game and the whole position, so leave out {listed(given)}.")
        loaded = game_of(hand)
        position = position_of(loaded.rules, hand)
    else:
        loaded = load_game(game, rules, rule)
        position = suggesting_house_rules(loaded, lambda each: read_position(each, hand, **parts))
    settings = read_settings(**keywords)
    objective = objective_asked_for(settings.objective, has_scores=parts.get("scores") is not None)
    return request_for(loaded, position, replace(settings, objective=objective), only=only, versus=versus)


def request_for(
    game: Game, position: Position, settings: Settings, *, only: Items | None = None, versus: object = None
) -> Request:
    """Check a position against the rules, and choose the actions to rank.

    `only` and `versus` name options as a user types them. Without `only`, every worthwhile action is ranked.
    """
    question = question_for_user(game, position)

    def actions_in(written: object, keyword: str) -> list[Action]:
        def read_under(each: Game) -> list[Action]:
            return read_actions(question if each is game else question_of(each, position), written, keyword)

        return suggesting_house_rules(game, read_under)

    other = [] if versus is None else actions_in(versus, "versus")
    if len(other) > 1:
        raise InputError(f"versus takes one option, not {len(other)}.")
    wanted = worthwhile_actions(question) if only is None else actions_in(only, "only")
    return Request(narrowed(question, [*wanted, *other]), settings, next(iter(other), None))


def read_actions(question: Question, written: object, keyword: str) -> list[Action]:
    """Return the actions that a keyword's value names, or refuse one that is not legal."""
    names = read_action_names(question.game, question.state, written, question.actions)
    if not names:
        raise InputError(f"{keyword} needs at least one option.")
    legal = dict(zip(names_of(question.actions), question.actions, strict=True))
    for name in names:
        if name not in legal:
            raise AgainstTheRules(not_legal(name, question.decision, question.actions))
    return [legal[name] for name in names]
