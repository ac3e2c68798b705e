"""Playing two players, one after the other, in the same duplicate matches, and comparing them."""

import functools
import time
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

import cbsim
from cbsim.games.registry import load_game
from cbsim.plumbing.statistics import Estimate
from cbsim.rules.view import View, view_of
from shared.deals import played_deals, recorded_arena
from shared.jobs import Jobs
from shared.luck import gain_over_strong
from shared.other_checkout import OtherPlayer

US = "us"  # our player's name in the records


class Entry(NamedTuple):
    """A player to measure."""

    name: str
    other: str | None = None  # the commit or checkout to take it from, if not this one
    last_cards: int | None = None  # it plays only so many cards of each deal, and `strong` does the rest


class Timed:
    """An entry as a player, which notes the decision and the CPU milliseconds of each of its moves."""

    name = US

    def __init__(self, entry: Entry, seed: int = 1) -> None:
        self._entry, self._strong = entry, cbsim.player("strong")
        self._player = (
            OtherPlayer(entry.other, entry.name, seed) if entry.other else cbsim.player(entry.name, seed=seed)
        )
        self.moves: list[tuple[str, float]] = []

    def _clock(self) -> float:
        return self._player.seconds if self._entry.other else time.process_time()

    def act(self, view: View) -> object:
        last_cards = self._entry.last_cards
        if last_cards and (view.decision != "card" or len(view.hand) > last_cards):
            return self._strong.act(view)
        started = self._clock()
        option = self._player.act(view)
        self.moves.append((view.decision, 1000 * (self._clock() - started)))
        return option


@functools.cache
def warm_up(game: str, rules: str | None, entry: Entry) -> None:
    """Have a player compile what it needs, so that none of that is timed."""
    player = Timed(entry)
    for log in played_deals(load_game(game, rules), "strong", 2):
        for state, _ in log.turns:
            if state.to_move == 0:
                player.act(view_of(state))


def duplicate_match(
    game: str, rules: str | None, entry: Entry, opponent: str, seed: int, keeps_records: bool
) -> dict[str, Any]:
    """Play one match from each seat. Return the sums of its figures over the deals, and its moves' times."""
    warm_up(game, rules, entry)
    player = Timed(entry, seed)
    result, records, text = recorded_arena(
        [player, *[opponent] * 3], game=game, rules=rules, deals=1, seed=seed, threads=1, timeout=3600
    )
    sums = {"deals": len(records), "margin": result.players[0].margin * len(records)}
    if opponent == "strong":
        gains = [gain_over_strong(record, record.players.index(US), seed) for record in records]
        sums["gain"], sums["gain_less_luck"] = np.sum(gains, axis=0).tolist()
    return sums | {"moves": player.moves, "records": text if keeps_records else ""}


def paired_matches(
    jobs: Jobs,
    game: str,
    rules: str | None,
    entries: Sequence[Entry],
    opponent: str,
    deals: int,
    keeps_records: bool = False,
) -> list[pd.DataFrame]:
    """Return a table for each entry, with a row of `duplicate_match` for each of the same seeds.

    There are about `deals` deals, each played from every seat. The entries take turns, so that a swing in the
    machine's speed falls on them alike.
    """
    seeds = range(1, max(round(deals / load_game(game, rules).rules.match.length), 2) + 1)
    to_play = [(game, rules, entry, opponent, seed, keeps_records) for seed in seeds for entry in entries]
    rows = list(jobs.map(duplicate_match, to_play))
    return [pd.DataFrame(rows[index :: len(entries)]) for index in range(len(entries))]


def a_deal(figure: str, matches: pd.DataFrame, less: pd.DataFrame | None = None) -> Estimate:
    """Return a figure's mean a deal, or how far it is above another player's in the same matches.

    Each seed counts as one sample, since its deals are related through the score and what a player remembers.
    """
    mean, residuals = 0.0, np.zeros(len(matches))
    for sign, table in [(1, matches)] + ([] if less is None else [(-1, less)]):
        own = table[figure].sum() / table.deals.sum()
        mean += sign * own
        residuals += sign * (table[figure] - own * table.deals).to_numpy() / table.deals.mean()
    return Estimate(mean, residuals.std(ddof=1) / np.sqrt(len(residuals)))


def times_of(matches: pd.DataFrame) -> pd.DataFrame:
    """Return the decision and the milliseconds of every move."""
    return pd.DataFrame([move for moves in matches.moves for move in moves], columns=["decision", "ms"])


def with_error(estimate: Estimate, unit: float = 1) -> str:
    return f"{estimate.mean / unit:+.3f} ± {estimate.stderr / unit:.3f}"
