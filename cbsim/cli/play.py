import shlex
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import click

from cbsim.advice.advise import pose, weigh
from cbsim.advice.race import Effort
from cbsim.advice.trial import trial_of
from cbsim.cards import SEATS
from cbsim.cli import shared
from cbsim.cli.asking import Quit, ask
from cbsim.engine.rng import stream
from cbsim.files import check_output, unused, write_atomically
from cbsim.games.base import Game
from cbsim.games.match import TWELFTHS
from cbsim.games.playout import random_deals
from cbsim.games.policies import KINDS
from cbsim.games.registry import load_game
from cbsim.games.view import View, position_of
from cbsim.notation.numbers import read_seat, read_seed, read_threads
from cbsim.players.referee import enter
from cbsim.report.advice import show_hint
from cbsim.report.table import show_deal, show_move, show_scores, show_view
from cbsim.report.text import Page
from cbsim.studies.duplicate import WON, Mover, Scoresheet, play_deal
from cbsim.studies.records import record_of, told_apart

HINT_PLAYOUTS = 200_000


@click.command("play")
@click.option(
    "--opponents",
    default="strong",
    metavar="PLAYER",
    help="The other three: strong (default), basic, random or search.",
)
@click.option("--seat", metavar="1-4|dealer", help="Your seat in the first deal. Default: drawn.")
@click.option("--save", type=Path, metavar="FILE", help="Default: cbsim-SEED.jsonl.")
@shared.force_flag
@shared.rule_flags
@shared.run_flags
def command(opponents: str, save: Path | None, force: bool, **given: Any) -> None:
    """Play a game at the terminal, with hints on request.

    \b
    Example:
      cbsim play --rules app --opponents basic
    """
    game, page = load_game(given["game"], given["rules"], given["rule"]), Page()
    seed, threads = read_seed(given["seed"] or "random"), read_threads(given["threads"])
    seat = seed % SEATS if given["seat"] is None else read_seat(given["seat"])
    path = save or unused(Path(f"cbsim-{seed}.jsonl"))
    check_output(path, force)

    def human(view: View) -> str:
        show_view(page, game, view)
        return ask(page, game, view, lambda: _hint(page, game, view, opponents, seed, threads))

    names = told_apart(["you" if chair == seat else opponents for chair in range(SEATS)])
    chairs: list[tuple[str, Mover]] = [
        (name, human if chair == seat else enter(game, opponents, name, seed).move)
        for chair, name in enumerate(names)
    ]
    page.say(f"{game.title}, rules {game.rules}; seed {seed}. Type hint for advice, or quit to stop.", "dim")
    try:
        with suppress(Quit):
            _play_match(page, game, chairs, seat, seed, path)
    finally:
        if path.exists():
            page.say()
            page.say(
                f"Saved. To go over your decisions, run: cbsim review {shlex.quote(str(path))} --player you"
            )


def _play_match(
    page: Page, rules: Game, chairs: list[tuple[str, Mover]], mine: int, seed: int, path: Path
) -> None:
    sheet, finished = Scoresheet(rules, 0, 1), ""
    while sheet.live[0]:
        standing, me = sheet.standing(0), sheet.seated.index(mine)
        game, (names, movers) = (
            rules.in_round(standing.round),
            zip(*(chairs[n] for n in sheet.seated), strict=True),
        )
        before = start = random_deals(game, 1, stream(seed, "game", standing.round), standing)[0]
        show_deal(page, game, start, me)
        for deal in chain([start], play_deal(game, start, movers)):
            # Saved at every move, so that no way of leaving loses any.
            line = record_of(game, names, deal).line()
            write_atomically(path, finished + line)
            if deal is not start:
                show_move(page, game, before, deal, me)
            before = deal
        finished += line
        show_scores(page, game, deal, me, game.result(deal).scores)
        sheet.add_deal(game, deal)
    if rules.match.target > max(sheet.standing(0).totals):
        page.say(
            f"Nobody has reached {rules.match.target} in {len(sheet.rounds)} deals, so the leader "
            f"takes the match."
        )
    page.say(_ending(rules, sheet, mine), "bold")


def _ending(game: Game, sheet: Scoresheet, mine: int) -> str:
    share = sheet.rounds[-1][WON, 0, mine]
    if game.trick_rules.partners:
        return (
            "Your side wins."
            if share == TWELFTHS
            else "The sides finish level."
            if share
            else "Your side loses."
        )
    totals = [(-1 if game.trick_rules.low_wins else 1) * total for total in sheet.standing(0).totals]
    own = totals[sheet.seated.index(mine)]
    place = ("first", "second", "third", "last")[sum(total > own for total in totals)]
    return f"You finish {place}{', in a tie' * (totals.count(own) > 1)}."


def _hint(page: Page, game: Game, view: View, opponents: str, seed: int, threads: int) -> None:
    aim = "win" if view.rounds is None or view.round == view.rounds > 1 else None
    assumed = opponents if opponents.partition(":")[0] in KINDS else None
    trial = trial_of(pose(game, position_of(game, view)), seed, aim, opponents=assumed)
    show_hint(page, weigh(trial, Effort(playouts=HINT_PLAYOUTS), threads))
