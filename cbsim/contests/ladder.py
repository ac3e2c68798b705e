"""`cbsim.ladder`: any number of players, each against every other on the same duplicate deals."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import closing
from itertools import chain, combinations, count
from operator import itemgetter

import numpy as np

from cbsim.contests.duplicate import Duplicate, Played
from cbsim.contests.ladder_result import LadderResult
from cbsim.contests.outcomes import Outcomes
from cbsim.contests.outside_players import (
    matches_at_once,
    play_with_outside_players,
    policies_of,
    usual_deals,
)
from cbsim.contests.ratings import REPLAYS, LadderSums, Pair, SequentialTest
from cbsim.contests.result import warnings_about_matches
from cbsim.errors import InputError, PlayerError, carry_partial_result
from cbsim.formats.deals.records import distinct_names
from cbsim.games.game import Game
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.players.referee import Entrant, numbered_entrants
from cbsim.players.roster import MOVE_TIMEOUT, player_name
from cbsim.plumbing.parallel import Block, Progress, ordered_map
from cbsim.plumbing.signals import uninterrupted
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.numbers import read_deals, read_number, read_seconds, read_seed, read_threads
from cbsim.strategies.firings import Firing, merged_firings

USUAL_CONFIDENCE = 0.95
USUAL_TOLERANCE = 0.01  # in stakes. A stake, `Scoring.stake`, is about what one card is worth in points
LONGEST_TEST = 100  # by default a test gives up after this many times the usual number of deals
FIRST_LOOK = 32  # the matches that a test plays before it first checks for a verdict
# The most rounds of matches, summed over the pairs, whose outcomes are in memory at once. A large field plays
# smaller blocks to stay within this.
ROUNDS_IN_A_BLOCK = 1 << 22


def ladder(
    players: Sequence[object],
    *,
    game: str = DEFAULT_GAME,
    rules: RuleChoice = None,
    rule: RuleChanges = (),
    test: bool = False,
    tolerance: float | str | None = None,
    confidence: float | str | None = None,
    where: str | None = None,
    deals: int | str | None = None,
    seed: int | str | None = None,
    threads: int | str | None = None,
    timeout: float | str = MOVE_TIMEOUT,
    progress: Progress | None = None,
) -> LadderResult:
    """Rate players on duplicate deals. The keywords are the flags of `cbsim ladder`.

    With `test`, there are two players, and it stops once it is clear whether the first beats the second.
    """
    if isinstance(players, str) or not isinstance(players, Sequence) or len(players) < 2:
        raise InputError("a ladder needs a list of two players or more, such as strong good casual basic.")
    if test and len(players) != 2:
        raise InputError(f"a test asks whether one player beats another, so name two, not {len(players)}.")
    if tolerance is not None and not test:
        raise InputError("a tolerance says when a test may stop, so add --test.")
    loaded, cores = load_game(game, rules, rule), read_threads(threads)
    sequential_test = _read_test(loaded, tolerance) if test else None
    seconds = read_seconds(timeout, "the timeout")
    duplicate = Duplicate(loaded, read_seed(seed), replays=REPLAYS, where=where)
    duplicate.check_condition()
    run = _Ladder(duplicate, players, seconds, deals, _read_confidence(confidence), sequential_test)
    try:
        run.play(cores, progress)
    except (KeyboardInterrupt, PlayerError) as stop:
        carry_partial_result(stop, run.result() if run.sums.matches else None)
        raise
    return run.result()


def _read_test(game: Game, tolerance: object) -> SequentialTest:
    if tolerance is None:
        return SequentialTest(USUAL_TOLERANCE * game.rules.scoring.stake)
    return SequentialTest(read_number(tolerance, "the tolerance", 0, 10_000))


def _read_confidence(written: object) -> float:
    """Read a chance, written as 0.99, 99 or 99%."""
    if written is None:
        return USUAL_CONFIDENCE
    number = read_number(str(written).strip().removesuffix("%"), "the confidence", 0.5, 99.9999)
    chance = number if number < 1 else round(number / 100, 6)
    if not 0.5 <= chance <= 0.999999:
        raise InputError(f"the confidence must be from 50% to 99.9999%, not {written}.")
    return chance


class _Ladder:
    """One run of a ladder. It has a result as soon as every pair has finished a match."""

    def __init__(
        self,
        duplicate: Duplicate,
        players: Sequence[object],
        timeout: float,
        deals: object,
        confidence: float,
        test: SequentialTest | None,
    ) -> None:
        game, seed = duplicate.game, duplicate.seed
        self._game, self._confidence, self._test = game, confidence, test
        self._names = distinct_names(list(map(player_name, players)))
        self._duplicate = duplicate
        self._firings: list[Firing] = []
        # Each player fills half the seats. One that is given by name or class gets a separate copy in each,
        # so that what it remembers of one hand cannot reach the other.
        seats_each = game.rules.seating.size // 2
        self._copies = [numbered_entrants(game, players, seed, timeout) for _ in range(seats_each)]
        self._entrants = self._copies[0]
        self._tables: dict[Pair, list[Entrant]] = {
            pair: [copies[player] for copies in self._copies for player in pair]
            for pair in combinations(range(len(players)), 2)
        }
        usual = usual_deals(self._entrants) * (LONGEST_TEST if test else 1)
        self._matches = self._duplicate.matches_for(usual if deals is None else read_deals(deals))
        self.sums = LadderSums(game.rules, len(players), confidence, is_sequential=test is not None)

    def play(self, threads: int, progress: Progress | None) -> None:
        for entrant in self._entrants:
            entrant.greet()
        for by_pair in self._outcomes(threads):
            with uninterrupted():
                self.sums.add(by_pair)
            if progress:
                progress(self.sums.matches, 0 if self._test else self._matches)
            if self._is_decided():
                return

    def _blocks(self) -> Iterator[Block]:
        """Yield the blocks of matches. In a test they start small and double, so that it can stop early."""
        rounds_in_a_match = len(self._tables) * self._game.rules.match.longest
        largest = min(
            next(self._duplicate.blocks(self._matches)).size,
            max(ROUNDS_IN_A_BLOCK // rounds_in_a_match, FIRST_LOOK),
        )
        left = self._matches
        for number in count():
            if not left:
                return
            size = min(left, largest, FIRST_LOOK << min(number, 16) if self._test else largest)
            yield Block(number, size)
            left -= size

    def _outcomes(self, threads: int) -> Iterator[dict[Pair, Outcomes]]:
        """Yield every pair's outcomes of the same matches, a few matches at a time.

        Pairs of policies play whole blocks, on several threads. Their outcomes are cut up to keep in step
        with any pairs that have an outside player, which go more slowly and on this thread.
        """
        duplicate, tables = self._duplicate, self._tables
        policies = {pair: each for pair, table in tables.items() if (each := policies_of(table))}
        jobs = ((each, block) for block in self._blocks() for each in policies.values())
        in_kernel = ordered_map(lambda job: duplicate.in_kernel(*job), jobs, threads)
        with closing(in_kernel):
            for block in self._blocks():
                at_once = block.size if len(policies) == len(tables) else matches_at_once(self._entrants)
                parts = {}
                for pair, table in tables.items():
                    if pair in policies:
                        parts[pair] = self._in_parts([next(in_kernel)], at_once)
                    else:
                        parts[pair] = self._in_parts(
                            play_with_outside_players(duplicate, table, block), at_once
                        )
                for outcomes in zip(*parts.values(), strict=True):
                    yield dict(zip(parts, outcomes, strict=True))

    def _in_parts(self, wholes: Iterable[Played], matches: int) -> Iterator[Outcomes]:
        """Count the firings, and cut the outcomes into parts of at most this many matches."""
        for outcomes, firings, _ in wholes:
            self._firings = merged_firings([*self._firings, *firings])
            for first in range(0, outcomes.played.shape[1], matches):
                yield outcomes.map(itemgetter(np.s_[:, first : first + matches]))

    def _verdict(self) -> str | None:
        return self._test and self._test.verdict(self.sums.lead((0, 1), self._names), self.sums.matches)

    def _is_decided(self) -> bool:
        return self._verdict() not in (None, "unclear")

    def result(self) -> LadderResult:
        sums, names = self.sums, self._names
        ratings = [sums.rating(player, name) for player, name in enumerate(names)]
        order = sorted(range(len(names)), key=lambda player: -ratings[player].rating)
        return LadderResult(
            self._game,
            tuple(ratings[player] for player in order),
            sums.deals,
            sums.matches,
            self._duplicate.seed,
            self._duplicate.where,
            self._warnings(),
            self._firings,
            pairs=tuple(sums.lead(pair, names) for pair in combinations((0, 1) if self._test else order, 2)),
            verdict=self._verdict(),
            tolerance=self._test.tolerance if self._test else None,
            confidence=self._confidence,
        )

    def _warnings(self) -> list[str]:
        # A test that ends with a verdict was not stopped short.
        planned = self.sums.matches if self._is_decided() else self._matches
        about_bots = [warning for entrant in chain(*self._copies) for warning in entrant.warnings]
        return about_bots + warnings_about_matches(self._game.rules.match, self.sums.matches, planned)
