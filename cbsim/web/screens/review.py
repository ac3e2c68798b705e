"""The Review screen: list a file's deals, step through one, and total a player's mistakes over them all.

The browser keeps the file, and sends it with each request.
"""

import itertools
from pathlib import Path
from typing import Any

import msgspec

from cbsim.advice.search.settings import Settings, read_settings
from cbsim.errors import InputError, unknown
from cbsim.formats.deals.files import DealFile, states_another_game
from cbsim.formats.deals.records import YOU, Record
from cbsim.games.named_policies import fewest_names
from cbsim.games.registry import load_game
from cbsim.play.card_table import card_table
from cbsim.play.commentary import action_sentence
from cbsim.play.following.address import address_of, rules_in_words
from cbsim.reviews.documents import mistake_heading, reasons_and_plan, remark_on, totals_document
from cbsim.reviews.findings import Findings, Judgement
from cbsim.reviews.reviewing import judge_deals
from cbsim.rules.deal_log import DealLog
from cbsim.web.jobs import Tell
from cbsim.web.requests import check_built_in

LARGEST_FILE = 8 << 20  # in bytes
DEALS_BETWEEN_REPORTS = 100  # how often the page is told how far the reading of a long file has got


class Body(msgspec.Struct, forbid_unknown_fields=True):
    """A file, and how to read and judge it. An empty game or rules means those that the file states."""

    content: bytes  # sent in base 64
    name: str
    game: str = ""
    rules: str = ""
    opponents: str = ""
    player: str = ""
    deal: int = 1

    def file(self, only: int | None = None) -> DealFile:
        return DealFile(
            Path(self.name), self.game or None, self.rules or None, only=only, content=self.content
        )

    def settings(self) -> Settings:
        check_built_in(self.opponents)
        return read_settings(opponents=self.opponents or None)


class Opening(Body):
    """A file that is being opened for the first time."""

    # True if the user chose the game and rules before the file. Any that the file states then overrule them.
    unless_stated: bool = False


def list_deals(body: Opening, tell: Tell) -> None:
    """Tell every deal of a file, and under `read_as` the game and rules to send with it from now on."""
    if body.game:
        rules_chosen = body.rules or None
        load_game(body.game, rules_chosen)  # so that a fault in the form is not blamed on the file
        if body.unless_stated and states_another_game(Path(body.name), body.content, body.game, rules_chosen):
            body = msgspec.structs.replace(body, game="", rules="")
    file, lines = body.file(), []
    deals: list[dict[str, Any]] = []
    for number, record in file:
        rules = rules_in_words(record.game)
        deals.append({"number": number, "players": _known_players(record), "rules": rules})
        lines.append(record.line())
        if len(deals) % DEALS_BETWEEN_REPORTS == 0:
            tell({"read": len(deals)})
    players = deals[0]["players"]
    tell(
        {
            "game": file.game,
            "read_as": {"game": body.game, "rules": body.rules},
            "deals": deals,
            "player": YOU if YOU in players else players[0],
            "records": "".join(lines),
            "warnings": file.notes.warnings,
        }
    )


def _known_players(record: Record) -> list[str]:
    return [name for seat, name in enumerate(record.players) if record.log.knows_hand(seat)]


def review_deal(body: Body, tell: Tell) -> None:
    """Tell each step of one deal at once, and then what one player's choices cost."""
    if body.deal < 1:
        raise InputError("deals are numbered from 1.")
    settings, ((_, record),) = body.settings(), body.file(only=body.deal)
    if body.player not in record.players:
        raise unknown("player", body.player, record.players)
    me, rules = record.players.index(body.player), record.game.rules
    tell(
        {
            "steps": _steps(record, me, settings),
            "score": None if record.scores is None else record.scores[me] / rules.scoring.unit,
            "low_wins": rules.trick_rules.low_wins,
        }
    )
    findings = _judged(body.file(only=body.deal), settings, body.player, tell)
    tell({"judgements": list(map(_judgement, findings.judgements)), "summary": totals_document(findings)})


def _steps(record: Record, me: int, settings: Settings) -> list[dict[str, Any]]:
    """Return the table before each action and after the last, with a link to analyse each position."""
    game, log = record.game, record.log
    known = list(filter(log.knows_hand, game.rules.seating.seats))
    # A hand that exchanged unknown cards is known only as it was played, so it stays face down until then.
    known_only_in_play = {turn.state.to_move for turn in log.turns if not log.knows_turn(turn)}

    def step(so_far: DealLog, mover_is_known: bool) -> dict[str, Any]:
        """Return the table at one step, and the address at which Analyse opens that position.

        Analyse shows it from the seat that is to move, or from `me` if that seat's hand is not known.
        """
        state = so_far.state
        face_up = [seat for seat in known if state.play or seat not in known_only_in_play]
        seat, address = state.to_move if mover_is_known else me, None
        if state.decision and seat in face_up:
            # Opponents that differ are listed in turn order after `me`, so they do not apply to another seat.
            is_same_table = seat == me or len(fewest_names(settings.opponents)) == 1
            address = address_of(so_far, seat, settings if is_same_table else Settings())
        return {"table": card_table(game, so_far, me, record.players, face_up), "address": address}

    steps = [
        step(log.up_to(index), log.knows_turn(turn))
        | {"action": action_sentence(game, *turn, None), "cards": turn.action.cards}
        for index, turn in enumerate(log.turns)
    ]
    return [*steps, step(log, log.state.to_move in known) | {"action": None, "cards": ()}]


def find_mistakes(body: Body, tell: Tell) -> None:
    """Tell one player's totals over the file, and each mistake, from the costliest."""
    settings = body.settings()
    findings = _judged(body.file(), settings, body.player, tell)
    mistakes = [
        _judgement(each) | {"address": address_of(lesson.log, each.seat - 1, settings)}
        for each in findings.costliest_first
        if (lesson := each.lesson)
    ]
    tell({"mistakes": mistakes, "summary": totals_document(findings)})


def _judged(file: DealFile, settings: Settings, player: str, tell: Tell) -> Findings:
    """Judge one player's decisions, and tell the page how far that has got."""
    judged = itertools.count(1)

    def progress(done: int, total: int) -> None:
        tell({"progress": done / total if total else 0, "judged": next(judged)})

    return judge_deals(file, settings, player=player, progress=progress)


def _judgement(judgement: Judgement) -> dict[str, Any]:
    """Return what the page shows of one decision. Only a mistake has a heading and reasons."""
    shown = ("deal", "turn", "chosen", "best", "grade", "clear", "expected_score", "score_of_best")
    keys = {name: getattr(judgement, name) for name in shown} | {"remark": remark_on(judgement)}
    if lesson := judgement.lesson:
        keys |= {"heading": mistake_heading(judgement, is_named=False), "reasons": reasons_and_plan(lesson)}
    return keys
