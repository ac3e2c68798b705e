"""`cbsim.arena`: four players on duplicate deals."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import numpy as np

from cbsim.cards import SEATS
from cbsim.engine.policy import Policy
from cbsim.engine.pool import Progress, in_turn
from cbsim.errors import InputError, Interrupted, PlayerError, counted
from cbsim.files import check_output
from cbsim.games.house import Changes
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game
from cbsim.notation.numbers import read_deals, read_seconds, read_seed, read_threads
from cbsim.players.bhoos import CLOCK_MS
from cbsim.players.policy import PolicyPlayer
from cbsim.players.referee import Entrant, enter
from cbsim.players.remote import RemoteBot
from cbsim.players.roster import TIMEOUT, name_of
from cbsim.studies.duplicate import Duplicate, Outcomes
from cbsim.studies.records import Record
from cbsim.studies.results import ArenaResult, result_of, sums_of

KERNEL_DEALS, PLAIN_DEALS = 100_000, 100
FEW_MATCHES = 30
CUT_SHORT = "a match that lasted {} deals went to the leader, whether or not it had reached {}."

Keep = Callable[[Record], None]


def arena(
    players: Sequence[object],
    *,
    game: str = "callbreak",
    rules: str | Mapping[str, object] | None = None,
    rule: Changes = (),
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    timeout: float | str = TIMEOUT,
    save: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> ArenaResult:
    """Play each deal four times, with the players in every seat. The keywords are the flags of `cbsim arena`.

    A player is a name, as on the command line, or an object with a method `act(view)`.
    """
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) != SEATS:
        raise InputError("an arena needs exactly four players, such as strong basic basic basic.")
    chosen, start, cores = load_game(game, rules, rule), read_seed(seed), read_threads(threads)
    limit, names = read_seconds(timeout, "the timeout"), list(map(name_of, players))
    entrants = [
        enter(chosen, given, f"player {n + 1} ({names[n]})", start, limit) for n, given in enumerate(players)
    ]
    policies = [read_policy(chosen, e.player.name) for e in entrants if isinstance(e.player, PolicyPlayer)]
    in_kernel, duplicate = len(policies) == SEATS, Duplicate(chosen, names, start)
    wanted = (KERNEL_DEALS if in_kernel else PLAIN_DEALS) if deals is None else read_deals(deals)
    matches, sums = duplicate.matches_for(wanted), np.zeros((1, 1))
    cut_short = False
    for entrant in entrants:
        if isinstance(entrant.player, RemoteBot):
            entrant.guarded(entrant.player.greet)

    def result() -> ArenaResult:
        unfinished = [CUT_SHORT.format(chosen.match.longest, chosen.match.target)] * cut_short
        return result_of(
            chosen,
            names,
            sums,
            start,
            _warnings(entrants, int(sums[0, 0]), matches, chosen.match.length) + unfinished,
        )

    try:
        with _keeping(save, force) as keep:
            if in_kernel:
                played = _in_kernel(duplicate, policies, matches, keep, cores)
            else:
                played = _by_plain_rules(duplicate, entrants, matches, keep)
            for outcomes in played:
                sums = sums + sums_of(chosen, outcomes)
                cut_short |= bool(chosen.match.target) and outcomes.shape[3] == chosen.match.longest
                if progress:
                    progress(int(sums[0, 0]), matches)
    except KeyboardInterrupt:
        raise Interrupted(result() if sums[0, 0] else None) from None
    except PlayerError as error:
        error.partial = result() if sums[0, 0] else None
        raise
    return result()


def _in_kernel(
    duplicate: Duplicate, policies: list[Policy], matches: int, keep: Keep | None, threads: int
) -> Iterator[Outcomes]:
    work = partial(duplicate.in_kernel, policies, keep is not None)
    for outcomes, records in in_turn(work, duplicate.blocks(matches), threads):
        if keep:
            for record in records:
                keep(record)
        yield outcomes


def _by_plain_rules(
    duplicate: Duplicate, entrants: list[Entrant], matches: int, keep: Keep | None
) -> Iterator[Outcomes]:
    # One move at a time, because outside players may keep state.
    for block in duplicate.blocks(matches):
        yield from duplicate.by_plain_rules(
            [entrant.move for entrant in entrants], keep or (lambda _: None), block
        )


@contextmanager
def _keeping(save: str | os.PathLike[str] | None, force: bool) -> Iterator[Keep | None]:
    """Each record reaches the file as its deal ends, so a crash loses none that were finished."""
    if save is None:
        yield None
        return
    check_output(Path(save), force)
    with Path(save).open("w", encoding="utf-8", buffering=1) as file:
        yield lambda record: print(record.line(), end="", file=file)


def _warnings(entrants: list[Entrant], finished: int, matches: int, rounds: int) -> list[str]:
    warnings = [
        f"{entrant.title} overran the tournament's {CLOCK_MS:,} ms "
        f"in {counted(entrant.player.overruns, 'deal')}."
        for entrant in entrants
        if isinstance(entrant.player, RemoteBot) and entrant.player.overruns
    ]
    if finished < matches:
        warnings.append(f"stopped after {finished * rounds:,} of {matches * rounds:,} deals.")
    if finished < FEW_MATCHES:
        warnings.append(f"with fewer than {FEW_MATCHES * rounds} deals, the errors are themselves rough.")
    return warnings
