import shlex
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

import click

from cbsim.advice.advise import weigh
from cbsim.advice.race import Effort
from cbsim.advice.trial import trial_of
from cbsim.cards import SEATS
from cbsim.cli import shared
from cbsim.cli.asking import Quit, ask
from cbsim.engine.rng import stream
from cbsim.files import check_output, unused, write_atomically
from cbsim.games.base import Game
from cbsim.games.playout import random_hands
from cbsim.games.policies import KINDS
from cbsim.games.position import Standing
from cbsim.games.registry import load_game
from cbsim.games.view import View, position_of
from cbsim.notation.numbers import read_seat, read_seed, read_threads
from cbsim.players.referee import enter
from cbsim.report.advice import show_hint
from cbsim.report.table import show_move, show_scores, show_view
from cbsim.report.text import Page
from cbsim.studies.duplicate import Mover, play_deal
from cbsim.studies.records import Record, told_apart

HINT_PLAYOUTS = 200_000


@click.command("play")
@click.option(
    "--opponents", default="strong", metavar="PLAYER", help="strong (default), basic, random or search."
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
        show_view(page, view)
        return ask(
            page, view.decision, view.options, lambda: _hint(page, game, view, opponents, seed, threads)
        )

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
    page: Page, game: Game, chairs: list[tuple[str, Mover]], me: int, seed: int, path: Path
) -> None:
    rounds, totals, finished = int(game.rules["rounds"]), [0] * SEATS, ""
    for now, hands in enumerate(random_hands(game, rounds, stream(seed, "game")), 1):
        page.say()
        page.say(f"Deal {now} of {rounds}. You are seat {me + 1}.", "bold")
        names, movers = zip(*chairs, strict=True)
        standing, start = Standing(tuple(totals), now, rounds), game.start(hands)
        for deal in chain([start], play_deal(game, start, movers, standing)):
            # Saved at every move, so that no way of leaving loses any.
            scores = game.score(deal) if deal.play.over else None
            line = Record(game, names, standing, deal.hands, deal.calls, deal.play.cards, scores).line()
            write_atomically(path, finished + line)
            if deal.calls:
                show_move(page, deal, me)
        finished, scores = finished + line, game.score(deal)
        totals = [total + score for total, score in zip(totals, scores, strict=True)]
        show_scores(page, deal, me, *([units / game.unit for units in row] for row in (scores, totals)))
        chairs, totals, me = chairs[1:] + chairs[:1], totals[1:] + totals[:1], (me - 1) % SEATS
    ahead = sum(total > totals[me] for total in totals)
    page.say(
        f"You finish "
        f"{('first', 'second', 'third', 'last')[ahead]}{', in a tie' * (totals.count(totals[me]) > 1)}.",
        "bold",
    )


def _hint(page: Page, game: Game, view: View, opponents: str, seed: int, threads: int) -> None:
    aim = "win" if view.round == view.rounds > 1 else None
    assumed = opponents if opponents.partition(":")[0] in KINDS else None
    trial = trial_of(game, game.ask(position_of(game, view)), seed, aim, opponents=assumed)
    show_hint(page, weigh(trial, Effort(playouts=HINT_PLAYOUTS), threads))
