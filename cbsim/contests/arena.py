"""`cbsim.arena`: one table of players, on duplicate deals."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from cbsim.contests.arena_result import ArenaResult, ArenaSums
from cbsim.contests.duplicate import Duplicate
from cbsim.contests.outcomes import Outcomes
from cbsim.contests.outside_players import (
    KeepRecord,
    play_with_outside_players,
    policies_of,
    usual_deals,
)
from cbsim.contests.result import warnings_about_matches
from cbsim.errors import InputError, PlayerError, carry_partial_result
from cbsim.formats.deals.records import Record
from cbsim.games.game import Game
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.players.referee import numbered_entrants
from cbsim.players.roster import MOVE_TIMEOUT, player_name
from cbsim.plumbing.parallel import Progress, ordered_map
from cbsim.plumbing.saving import NotReplaced, reserve_output
from cbsim.policy.policy import Policy
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.numbers import read_deals, read_seconds, read_seed, read_threads


def arena(
    players: Sequence[object],
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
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
    table = _Arena(loaded, players, first_seed, read_seconds(timeout, "the timeout"), deals)
    table.greet_remote_bots()
    try:
        with _record_file(save, force) as keep:
            table.play(keep, cores, progress)
    except (KeyboardInterrupt, PlayerError, OSError) as stop:
        carry_partial_result(stop, table.result() if table.sums else None)
        raise
    return table.result()


class _Arena:
    """One run of an arena. It has a result as soon as one match is finished."""

    def __init__(
        self, game: Game, players: Sequence[object], seed: int, timeout: float, deals: object
    ) -> None:
        names = list(map(player_name, players))
        self._game = game
        self._duplicate = Duplicate(game, seed, names)
        self._entrants = numbered_entrants(game, players, seed, timeout)
        wanted = usual_deals(self._entrants) if deals is None else read_deals(deals)
        self._matches = self._duplicate.matches_for(wanted)
        self._cut_a_match_short = False
        self.sums: ArenaSums | None = None

    def greet_remote_bots(self) -> None:
        for entrant in self._entrants:
            entrant.greet()

    def play(self, keep: KeepRecord | None, threads: int, progress: Progress | None) -> None:
        match = self._game.rules.match
        policies = policies_of(self._entrants)
        lots = self._in_kernel(policies, keep, threads) if policies else self._with_outside_players(keep)
        for outcomes in lots:
            sums = ArenaSums.of(self._game.rules, outcomes)
            self.sums = self.sums + sums if self.sums else sums
            if match.target and outcomes.played.shape[2] == match.longest:
                self._cut_a_match_short = True
            if progress:
                progress(self.sums.matches, self._matches)

    def _in_kernel(
        self, policies: Sequence[Policy], keep: KeepRecord | None, threads: int
    ) -> Iterator[Outcomes]:
        play_block = partial(self._duplicate.in_kernel, policies, recording=keep is not None)
        # Writing records is far slower than playing, so more threads would only pile up finished blocks.
        blocks = self._duplicate.blocks(self._matches)
        for outcomes, records in ordered_map(play_block, blocks, 1 if keep else threads):
            if keep:
                for record in records:
                    keep(record)
            yield outcomes

    def _with_outside_players(self, keep: KeepRecord | None) -> Iterator[Outcomes]:
        for block in self._duplicate.blocks(self._matches):
            yield from play_with_outside_players(self._duplicate, self._entrants, block, keep)

    def result(self) -> ArenaResult:
        sums, game, duplicate = self.sums, self._game, self._duplicate
        assert sums
        players = tuple(
            sums.performance(game.rules, player, name) for player, name in enumerate(duplicate.names)
        )
        return ArenaResult(
            game, players, sums.deals, sums.matches, duplicate.seed, self._warnings(sums.matches)
        )

    def _warnings(self, finished: int) -> list[str]:
        match = self._game.rules.match
        warnings = [warning for entrant in self._entrants for warning in entrant.warnings]
        warnings += warnings_about_matches(match, finished, self._matches)
        if self._cut_a_match_short:
            warnings.append(
                f"a match that lasted {match.longest} deals went to the leader, "
                f"whether or not it had reached {match.target}."
            )
        return warnings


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
