"""Review: the browser keeps the file, and sends it with each request."""

import itertools
from pathlib import Path
from typing import Any

import msgspec

from cbsim.advice.search.settings import Settings, read_settings
from cbsim.errors import InputError, unknown
from cbsim.formats.deal_files import DealFile
from cbsim.formats.records import YOU, Record
from cbsim.formats.turns import hand_is_known
from cbsim.games.registry import UsualGame
from cbsim.reviews.findings import Findings, Judgement
from cbsim.reviews.mistakes import (
    kind_columns,
    loss_sentences,
    mistake_heading,
    notes_on_summary,
    remark_on,
    summary_columns,
)
from cbsim.reviews.reviewing import judge_deals
from cbsim.web.address import address_of, rules_in_words
from cbsim.web.advice_data import table_data
from cbsim.web.fields import game_in_form
from cbsim.web.jobs import Tell
from cbsim.web.limits import check_built_in
from cbsim.web.page_wording import for_the_page, with_labels
from cbsim.web.review_steps import steps_of

LARGEST_FILE = 8 << 20
DEALS_A_REPORT = 100  # while a long file is read, the page is told how far that has got


class Body(msgspec.Struct, forbid_unknown_fields=True):
    content: bytes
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
    # The game and rules were chosen before the file was, so any that the file states come first.
    unless_stated: bool = False


def list_deals(body: Opening, tell: Tell) -> None:
    """Tell every deal of a file, and under `read_as` the game and rules to send with it from now on."""
    if body.game:
        game_in_form(body.game, body.rules)
        if body.unless_stated and _states_otherwise(body):
            body = msgspec.structs.replace(body, game="", rules="")
    file, lines = body.file(), []
    deals: list[dict[str, Any]] = []
    for number, record in file:
        rules = rules_in_words(record.game)
        deals.append({"number": number, "players": _known_players(record), "rules": rules})
        lines.append(record.line())
        if len(deals) % DEALS_A_REPORT == 0:
            tell({"read": len(deals)})
    players = deals[0]["players"]
    tell(
        {
            "game": file.game,
            "read_as": {"game": body.game, "rules": body.rules},
            "deals": deals,
            "player": YOU if YOU in players else players[0],
            "records": "".join(lines),
            "warnings": [for_the_page(text, file.game) for text in file.notes.warnings],
        }
    )


def _states_otherwise(body: Body) -> bool:
    """Return whether a file states another game, or other rules, than those that were chosen."""
    chosen = game_in_form(body.game, body.rules)
    usual = UsualGame(body.game, body.rules or None, rules_serve_any_game=False)
    return any(
        record.game.spec is not chosen.spec
        or (body.rules and record.game.rules.house.values != chosen.rules.house.values)
        for _, record in DealFile(Path(body.name), usual=usual, content=body.content)
    )


def _known_players(record: Record) -> list[str]:
    return [name for seat, name in enumerate(record.players) if hand_is_known(record.state, seat)]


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
            "steps": steps_of(record, me, settings),
            "score": None if record.scores is None else record.scores[me] / rules.scoring.unit,
            "low_wins": rules.trick_rules.low_wins,
        }
    )
    findings = _judged(body.file(only=body.deal), settings, body.player, tell)
    tell({"judgements": list(map(_judgement, findings.judgements)), "summary": _summary(findings)})


def find_mistakes(body: Body, tell: Tell) -> None:
    """Tell one player's totals over the file, and each mistake, from the costliest."""
    settings = body.settings()
    findings = _judged(body.file(), settings, body.player, tell)
    mistakes = [
        _judgement(each) | {"address": msgspec.to_builtins(address_of(each.lesson.view, settings))}
        for each in findings.costliest_first
        if each.lesson
    ]
    tell({"mistakes": mistakes, "summary": _summary(findings)})


def _judged(file: DealFile, settings: Settings, player: str, tell: Tell) -> Findings:
    judged = itertools.count(1)

    def progress(done: int, total: int) -> None:
        tell({"progress": done / total if total else 0, "judged": next(judged)})

    return judge_deals(file, settings, player=player, progress=progress)


def _judgement(judgement: Judgement) -> dict[str, Any]:
    shown = ("deal", "turn", "chosen", "best", "grade", "clear", "expected_score", "score_of_best")
    keys = {name: getattr(judgement, name) for name in shown} | {"remark": remark_on(judgement)}
    if lesson := judgement.lesson:
        keys |= {"heading": mistake_heading(judgement, is_named=False), "reasons": lesson.reasons}
    return with_labels(keys)


def _summary(findings: Findings) -> dict[str, Any]:
    summary = next(iter(findings.summaries), None)
    return {
        "totals": table_data(summary_columns(findings) if summary else {}),
        "kinds": table_data(kind_columns(summary) if summary and summary.mistakes else {}),
        "sentences": loss_sentences(summary) if summary else [],
        "notes": notes_on_summary(findings),
        "warnings": [for_the_page(text, findings.game.spec.name) for text in findings.warnings],
    }
