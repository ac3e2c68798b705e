"""The Play screen: a match against computer players.

The browser keeps the match as its seed and its moves, and sends them with each request. The server replays
them, does what is asked, and sends a *frame*, which is everything on the screen, after each new move.
"""

from dataclasses import replace
from typing import Any

import msgspec

from cbsim.advice.hints import is_for_the_match
from cbsim.errors import InputError
from cbsim.formats.deals.records import without_number
from cbsim.games.registry import load_game
from cbsim.phrases import phrase
from cbsim.play.against_cbsim import MatchInProgress
from cbsim.play.card_table import card_table
from cbsim.play.choice import choice_in
from cbsim.play.commentary import reminder_of_cards_received
from cbsim.play.following.address import address_of, opponents_in_words
from cbsim.plumbing.files import check_format
from cbsim.reviews.judging import EVERY_LEVEL
from cbsim.rules.numbers import read_seed, read_threads
from cbsim.web.jobs import Event, Tell
from cbsim.web.requests import not_built_in
from cbsim.web.screens.analyse import advice_event, why_event

MATCH_FORMAT = 1
OPPONENTS = (*EVERY_LEVEL, "search")


class SavedMatch(msgspec.Struct, forbid_unknown_fields=True):
    """A match as the browser stores it."""

    format: int
    game: str
    rules: str
    opponents: list[str]  # one name for all three, or a name for each in turn order after the person
    seed: int
    deal: int  # the deal on the screen, from 1, counting any that were thrown in. It may have no move yet
    moves: list[int]  # the ids of every seat's actions


class Body(msgspec.Struct, forbid_unknown_fields=True):
    """With no action and no undo, the opponents just play on to the person's turn."""

    match: SavedMatch
    action: str = ""
    undo: bool = False


def _resumed(saved: SavedMatch) -> MatchInProgress:
    """Check a stored match, and replay it to where it was left."""
    check_format("the saved match", saved.format, MATCH_FORMAT)
    for name in saved.opponents:
        if name not in OPPONENTS:
            raise not_built_in(name, OPPONENTS)
    if not saved.opponents:
        raise InputError("a match names one opponent or three.")
    match = MatchInProgress(
        load_game(saved.game, saved.rules or None), saved.opponents, read_seed(saved.seed)
    )
    match.resume(saved.moves)
    if saved.deal > len(match.records):
        match.next_deal()
    return match


def play(body: Body, tell: Tell) -> None:
    """Make or take back the person's move, and then play on to their next turn."""
    match = _resumed(body.match)
    news: list[str] = []
    if body.undo:
        news = [phrase("Took back {}.", match.undo())]
    elif body.action:
        match.play(match.read_action(body.action))
        news = match.news()
    tell(_frame_event(match, news))
    while not (match.log.is_over or match.my_turn):
        match.play_opponent()
        tell(_frame_event(match, match.news()))


def hint(body: Body, tell: Tell) -> None:
    """Tell the advice for the person's turn, with the idea behind it."""
    found = _resumed(body.match).hint(read_threads(None))
    tell(advice_event(found.evaluation) | why_event(found.why()))


def _frame_event(match: MatchInProgress, news: list[str]) -> Event:
    """Return the screen as it stands, and the moves for the browser to store."""
    game, state, me, records = match.game, match.state, match.my_seat, match.records
    # Opponents of one level are "casual #2" and so on in a record, but the table shows their seats anyway.
    names = ["" if seat == me else without_number(name) for seat, name in enumerate(records[-1].players)]
    table = card_table(game, match.log, me, names)
    announcements = [] if match.log.is_over else game.text.announcements(state, me)
    frame: dict[str, Any] = {
        "heading": match.heading,
        "announcements": [each for each in announcements if each.rstrip(".") not in table["facts"]],
        "table": table,
        "news": news,
        "sheet": match.score_sheet(),
        "can_undo": match.can_undo,
        "deal": len(records),
        "is_over": match.is_over,
    }
    if received := reminder_of_cards_received(state, me):
        frame["received"] = received
    if match.my_turn:
        frame["choice"] = choice_in(game, state, me)._asdict()
        # This is for the link to Analyse, whose advice should aim at what a hint does.
        objective = "win" if is_for_the_match(state.standing) else None
        frame["address"] = address_of(match.log, me, replace(match.settings(), objective=objective))
    if match.log.is_over:
        frame["ending"] = match.ending()
        # These two are for the link to Review.
        frame["records"] = "".join(record.line() for record in records)
        frame["opponents"] = opponents_in_words(match.settings())
    return {"frame": frame, "moves": match.action_ids}
