"""Play: the browser keeps the match as its seed and its moves, and sends them with each new one."""

from typing import Any

import msgspec

from cbsim.advice.hints import is_for_the_match
from cbsim.errors import InputError
from cbsim.formats.actions import read_action
from cbsim.play.choice import choice_in
from cbsim.play.deal_account import deal_account
from cbsim.play.match import MatchInProgress
from cbsim.play.news import (
    cut_short_sentences,
    deal_heading,
    news_of_action,
    not_played_sentence,
    placing_sentence,
    score_columns,
)
from cbsim.play.score_sheet import sheet_columns
from cbsim.plumbing.files import check_format
from cbsim.reviews.judging import EVERY_LEVEL
from cbsim.rules.actions import describe_choices
from cbsim.rules.numbers import read_seed, read_threads
from cbsim.rules.view import view_of
from cbsim.web.address import address_of, opponents_in_words
from cbsim.web.advice_data import advice_data, table_data, why_data
from cbsim.web.card_table import card_table
from cbsim.web.fields import game_in_form
from cbsim.web.jobs import Tell
from cbsim.web.limits import not_built_in
from cbsim.web.page_wording import with_labels
from cbsim.words import quoted

MATCH_FORMAT = 1
OPPONENTS = (*EVERY_LEVEL, "search")


class SavedMatch(msgspec.Struct, forbid_unknown_fields=True):
    format: int
    game: str
    rules: str
    opponents: list[str]  # in turn order after the person
    seed: int
    deal: int  # from 1, counting redeals; it may be one that has had no move yet
    moves: list[int]  # every seat's, as action ids


class Body(msgspec.Struct, forbid_unknown_fields=True):
    """With nothing to do, the others play on to the person's turn."""

    match: SavedMatch
    action: str = ""
    undo: bool = False


def _resumed(body: Body) -> MatchInProgress:
    saved = body.match
    check_format("the saved match", saved.format, MATCH_FORMAT)
    for name in saved.opponents:
        if name not in OPPONENTS:
            raise not_built_in(name, OPPONENTS)
    if not saved.opponents:
        raise InputError("a match names one opponent or three.")
    match = MatchInProgress(game_in_form(saved.game, saved.rules), saved.opponents, read_seed(saved.seed))
    match.resume(saved.moves)
    if saved.deal > len(match.records):
        match.next_deal()
    return match


def play(body: Body, tell: Tell) -> None:
    """Tell how the table looks after each move, up to the person's next turn."""
    match = _resumed(body)
    before, news = match.state, []
    if body.undo:
        news = [with_labels(f"Took back {match.undo()}.")]
    elif body.action:
        legal = match.state.legal_actions() if match.my_turn else ()
        if not legal:
            raise InputError("it is not your turn.")
        if not (action := read_action(match.game, before, body.action, legal)):
            raise InputError(
                f"{quoted(body.action)} is not legal here. Choose {describe_choices(legal, 'or')}."
            )
        match.play(action)
        news = news_of_action(match.game, before, match.state, match.my_seat)
    tell(_frame(match, news))
    while match.state.decision and not match.my_turn:
        before = match.state
        match.play_opponent()
        tell(_frame(match, news_of_action(match.game, before, match.state, match.my_seat)))


def hint(body: Body, tell: Tell) -> None:
    found = _resumed(body).hint(read_threads(None))
    tell({"advice": with_labels(advice_data(found.evaluation))})
    tell({"why": with_labels(why_data(found.why()))})


def _frame(match: MatchInProgress, news: list[str]) -> dict[str, Any]:
    game, state, me, records = match.game, match.state, match.my_seat, match.records
    standing, settings = state.standing, match.settings()
    names = ["" if seat == me else name.partition(" #")[0] for seat, name in enumerate(records[-1].players)]
    table = card_table(game, state, me, names)
    announcements = game.text.announcements(state, me) if state.decision else []
    frame: dict[str, Any] = {
        "heading": deal_heading(game.rules, standing.round, standing.rounds, me),
        "announcements": [each for each in announcements if each.rstrip(".") not in table["facts"]],
        "table": table,
        "news": news,
        "sheet": table_data(sheet_columns(records, me)),
        "can_undo": match.can_undo,
        "deal": len(records),
        "is_over": match.over,
    }
    if state.got[me] and not (state.play and state.play.trick_number > 1):
        frame["received"] = f"You got {' '.join(state.got[me])}."
    if match.my_turn:
        address = address_of(view_of(state), settings, is_for_the_match(standing))
        frame |= {"choice": choice_in(game, state, me)._asdict(), "address": msgspec.to_builtins(address)}
    if not state.decision:
        frame["ending"] = ["The deal is over." if state.play else not_played_sentence(state)]
        frame["result"] = with_labels(table_data(score_columns(state, me)))
        frame["account"] = deal_account(game, state, me)
        frame["records"] = "".join(record.line() for record in records)
        frame["opponents"] = opponents_in_words(settings)
    if match.over:
        frame["ending"] = [
            placing_sentence(game.rules, match.placing),
            *cut_short_sentences(game.rules, match.placing),
        ]
    return {"frame": frame, "moves": [action.id for action in match.history]}
