import json
import os
import shlex
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click
import pandas as pd
from shared import flags
from shared.deals import recorded_arena
from shared.jobs import Jobs, job_flags
from shared.matches import US, a_deal, with_error
from shared.other_checkout import ROOT, folder_of

from cbsim.formats.bhoos import BHOOS_RULES
from cbsim.games.registry import load_game

RULES = load_game("callbreak", BHOOS_RULES).rules
DEALS_IN_A_MATCH = RULES.seating.size * RULES.match.length  # each match is played from every seat
# All four bots are started afresh after so many matches, so that a run can be shared out and can resume.
# `serve` must then learn the table again.
MATCHES_IN_A_SITTING = 10


def start(stack: ExitStack, command: str, **environment: str) -> str:
    """Start a bot on a free port of this machine, until the stack closes. Return its address."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        host, port = free.getsockname()
    words = shlex.split(command.replace("{port}", str(port)))
    bot = stack.enter_context(
        subprocess.Popen(words, env=os.environ | environment, stdout=subprocess.DEVNULL)
    )
    stack.callback(bot.terminate)
    while bot.poll() is None:
        with socket.socket() as knock:
            if not knock.connect_ex((host, port)):
                return f"http://{host}:{port}"
        time.sleep(0.1)
    raise click.ClickException(f"this stopped before it answered: {command}")


def duplicate_match(addresses: list[str], seed: int) -> dict[str, Any]:
    """Play one match from each seat, and return the first bot's figures."""
    result, records, text = recorded_arena(addresses, rules=BHOOS_RULES, deals=1, seed=seed)
    row = {"deals": 0, "margin": 0.0, "in_last_rounds": 0.0, "win": result.players[0].win}
    for record in records:
        if not record.log.state.is_redealt:
            scores = [score / RULES.scoring.unit for score in record.scores]
            margin = scores.pop(record.players.index(addresses[0])) - sum(scores) / len(scores)
            row["deals"] += 1
            row["margin"] += margin
            row["in_last_rounds"] += margin * (record.log.start.standing.round == RULES.match.length)
    overran = any(warning.startswith("player 1 ") for warning in result.warnings)
    return row | {"overran": overran, "records": text.replace(json.dumps(addresses[0]), json.dumps(US))}


def sitting(bot: str, other: str | None, serve_flags: str, seeds: list[int]) -> list[dict[str, Any]]:
    """Start `serve`, from this checkout or another, and three of the bot. Play a match for each seed."""
    serve = f"{shlex.quote(sys.executable)} -Pm cbsim serve --port {{port}} {serve_flags}"
    with ExitStack() as stack:
        ours = start(stack, serve, PYTHONPATH=str(folder_of(other) if other else ROOT))
        addresses = [ours, *(start(stack, bot) for _ in range(RULES.seating.size - 1))]
        return [duplicate_match(addresses, seed) for seed in seeds]


@click.command()
@click.argument("bot")
@flags.size("deals", 2000, "Deals to play. Each hand is played from every seat, and counts four times.")
@click.option("--beside", help="Also play the `serve` of this commit or checkout, on the same deals.")
@click.option("--serve-flags", default="", help="Flags for `serve`, such as '--think 50'.")
@flags.save
@job_flags
def main(bot: str, deals: int, beside: str | None, serve_flags: str, save: Path | None, jobs: Jobs) -> None:
    """Play `cbsim serve` among three of a tournament bot, on the tournament's clock.

    BOT is the command that starts the bot on this machine, with {port} in place of its port. Bots think by
    the clock, so leave a core free for each of --cores.
    """
    seeds = list(range(1, max(round(deals / DEALS_IN_A_MATCH), 2) + 1))
    sittings = [seeds[first:][:MATCHES_IN_A_SITTING] for first in range(0, len(seeds), MATCHES_IN_A_SITTING)]
    if beside:
        folder_of(beside)  # once, for all the processes
    tables = []
    for other in [None, beside] if beside else [None]:
        to_play = [(bot, other, serve_flags, each) for each in sittings]
        matches = pd.DataFrame([row for rows in jobs.map(sitting, to_play, bool(other)) for row in rows])
        tables.append(matches)
        print(
            f"serve{f' at {other}' if other else ''}: margin {with_error(a_deal('margin', matches))} in "
            f"{matches.deals.sum()} deals, and "
            f"{with_error(a_deal('in_last_rounds', matches), 1 / RULES.match.length)} in last rounds. It won "
            f"{matches.win.mean():.1%} ± {matches.win.sem():.1%} of matches, and ran out of time in "
            f"{matches.overran.sum()} of {len(matches)} duplicate matches",
            flush=True,
        )
    if save:
        save.write_text("".join(tables[0].records), "utf-8")
    if beside:
        print(f"ahead of {beside} by {with_error(a_deal('margin', *tables))}")


if __name__ == "__main__":
    main()
