"""`cbsim.arena`: one table of players, on duplicate deals."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cbsim.contests.arena_result import ArenaResult, ArenaSums
from cbsim.contests.duplicate import Duplicate, Played
from cbsim.contests.outside_players import KeepRecord, play_with_outside_players, policies_of, usual_deals
from cbsim.contests.result import warnings_about_matches
from cbsim.errors import InputError, PlayerError, carry_partial_result
from cbsim.formats.deals.records import Record
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.players.referee import Entrant, numbered_entrants
from cbsim.players.roster import MOVE_TIMEOUT, player_name
from cbsim.plumbing.parallel import Progress, ordered_map
from cbsim.plumbing.saving import NotReplaced, reserve_output
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.numbers import read_deals, read_seconds, read_seed, read_threads
from cbsim.strategies.firings import Firing, merged_firings


def arena(
    players: Sequence[object],
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    where: str | None = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    timeout: float | str = MOVE_TIMEOUT,
    save: str | os.PathLike[str] | None = None,
    force: bool = False,
    progress: Progress | None = None,
) -> ArenaResult:
    """Play each deal four times, with the players in every seat. The keywords are the flags of `cbsim arena`.

    A player is a name, as on the command line, or an object with a method `act(view)` or `act_many(views)`.
    """
    loaded, first_seed, cores = load_game(game, rules, rule), read_seed(seed), read_threads(threads)
    seats = loaded.rules.seating.size
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) != seats:
        raise InputError(f"an arena needs exactly {seats} players, such as strong{' basic' * (seats - 1)}.")
    duplicate = Duplicate(loaded, first_seed, list(map(player_name, players)), where=where)
    duplicate.check_condition()
    entrants = numbered_entrants(loaded, players, first_seed, read_seconds(timeout, "the timeout"))
    matches = duplicate.matches_for(usual_deals(entrants) if deals is None else read_deals(deals))
    for entrant in entrants:
        entrant.greet()

    sums: ArenaSums | None = None
    firings: list[Firing] = []
    try:
        with _record_file(save, force) as keep:
            for outcomes, fired, _ in _play(duplicate, entrants, matches, keep, cores):
                more = ArenaSums.of(loaded.rules, outcomes)
                sums, firings = sums + more if sums else more, merged_firings([*firings, *fired])
                if progress:
                    progress(sums.matches, matches)
    except (KeyboardInterrupt, PlayerError, OSError) as stop:
        carry_partial_result(stop, sums and _result(duplicate, entrants, sums, firings, matches))
        raise
    assert sums
    return _result(duplicate, entrants, sums, firings, matches)


def _play(
    duplicate: Duplicate, entrants: Sequence[Entrant], matches: int, keep: KeepRecord | None, threads: int
) -> Iterator[Played]:
    """Play the matches, and yield their outcomes a few at a time. `keep` is given each deal's record."""
    if not (policies := policies_of(entrants)):
        for block in duplicate.blocks(matches):
            yield from play_with_outside_players(duplicate, entrants, block, keep)
        return
    play_block = partial(duplicate.in_kernel, policies, recording=keep is not None)
    # Writing records is far slower than playing, so more threads would only pile up finished blocks.
    for played in ordered_map(play_block, duplicate.blocks(matches), 1 if keep else threads):
        if keep:
            for record in played.records:
                keep(record)
        yield played


def _result(
    duplicate: Duplicate,
    entrants: Sequence[Entrant],
    sums: ArenaSums,
    firings: Sequence[Firing],
    planned: int,
) -> ArenaResult:
    """Return the result of the matches so far, which may be fewer than were planned."""
    rules, match = duplicate.game.rules, duplicate.game.rules.match
    warnings = [warning for entrant in entrants for warning in entrant.warnings]
    warnings += warnings_about_matches(match, sums.matches, planned)
    if match.target and sums.longest_match == match.longest:
        warnings.append(
            f"a match that lasted {match.longest} deals went to the leader, "
            f"whether or not it had reached {match.target}."
        )
    players = tuple(sums.performance(rules, player, name) for player, name in enumerate(duplicate.names))
    return ArenaResult(
        duplicate.game, players, sums.deals, sums.matches, duplicate.seed, duplicate.where, warnings, firings
    )


@contextmanager
def _record_file(save: str | os.PathLike[str] | None, force: bool) -> Iterator[KeepRecord | None]:
    """Give a function that saves a record, if there is a file. Each is written as soon as it comes."""
    if save is None:
        yield None
        return
    try:
        with reserve_output(Path(save), force) as output, output.saving(in_place_if_new=True) as file:

            def keep(record: Record) -> None:
                file.write(record.line().encode())

            yield keep
    except (KeyboardInterrupt, OSError) as stop:
        if not isinstance(stop, NotReplaced | BrokenPipeError):
            stop.add_note("For more deals, play again with another --seed and another name for --save.")
        raise
