"""A dataset's rows: positions from self-play, each labelled with advice's figures for every option."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count, islice
from typing import Any

import numpy as np

from cbsim import __version__
from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.contests.duplicate import Duplicate
from cbsim.errors import InputError
from cbsim.formats.table_writers import Columns
from cbsim.games.game import Game
from cbsim.games.named_policies import read_table
from cbsim.kernel.simd.rng import Rng, random_fractions, random_words, rng_stream
from cbsim.plumbing.parallel import Block
from cbsim.plumbing.statistics import without_infinities
from cbsim.positions.question import question_of
from cbsim.rules.actions import Decision
from cbsim.rules.rules import State
from cbsim.rules.view import View, position_of, view_of
from cbsim.runs.digests import package_digests
from cbsim.tables.batch import action_space
from cbsim.tables.features import features_of
from cbsim.tables.view_features import features_in

DATASET_FORMAT = 1
POSITIONS_IN_A_JOB = 32
# Positions are found by playing this many matches at a time, which is one *try*. Each deal gives at most one
# position, so in most games one try fills a job.
MATCHES_AT_ONCE = 8
MOST_TRIES = 500  # after this many in a row without the wanted decision, we conclude that it never arises
_OUR_NAME = "me"  # by which we find our seat in a deal's record

Row = dict[str, Any]

_OPTION_COLUMNS: Columns = {"option": str} | dict.fromkeys(
    ("expected_score", "stderr", "expected_margin", "margin_stderr", "loss", "loss_stderr", "make"), float
)
# The fields of a `View`, so that `View.from_dict` can read a row. Its options are in the column `options`.
_VIEW_COLUMNS: Columns = {
    **dict.fromkeys(("seat", "round", "rounds"), int),
    **dict.fromkeys(("decision", "trump", "turned", "direction"), str),
    **{name: [str] for name in ("hand", "calls", "played", "trick", "passed", "received")},
    **{name: [int] for name in ("played_by", "won", "points", "bags")},
    "scores": [float],
    "meld": [[str]],
}


@dataclass(frozen=True)
class Labeller:
    """Makes any block of rows from its number alone, so blocks can be made anywhere and in any order."""

    game: Game
    settings: Settings
    decision: Decision | None  # the only kind of position that is wanted, or None for every kind

    @property
    def columns(self) -> Columns:
        return {
            "format": int,
            "labels": str,
            "model": str,
            "position": int,
            "game": str,
            "rules": dict.fromkeys(self.game.rules.house.values, str),
            **_VIEW_COLUMNS,
            "observation": [np.int8],
            **dict.fromkeys(("me", "opponents", "objective", "plan"), str),
            **dict.fromkeys(("deals", "seed"), int),
            "best": str,
            "options": [_OPTION_COLUMNS],
        }

    def rows(self, block: Block) -> list[Row]:
        """Return the labelled rows of one block."""
        features = list(features_of(self.game, action_space(self.game)))
        states, first = islice(self._states(block.number), block.size), POSITIONS_IN_A_JOB * block.number
        return [self._row(number, view_of(state), features) for number, state in enumerate(states, first)]

    def _states(self, number: int) -> Iterator[State]:
        """Yield positions for the block with this number, without end.

        `--me` plays whole matches against `--opponents`. From each deal, in random order, we take one random
        turn at which `--me` had more than one option.
        """
        game, settings, empty_tries = self.game, self.settings, 0
        table = read_table(game, settings.me, settings.opponents)
        for attempt in count():
            rng = rng_stream(settings.seed, "dataset", number, attempt)
            # Our player starts in each seat in turn, since the seats differ in a match's first round.
            turns = [(number + attempt + turn) % len(table) for turn in range(len(table))]
            names = [_OUR_NAME if turn == 0 else str(turn) for turn in turns]
            duplicate = Duplicate(game, _as_seed(rng), names, replays=1)
            policies = [table[turn] for turn in turns]
            records = list(duplicate.in_kernel(policies, Block(0, MATCHES_AT_ONCE), recording=True).records)
            order = np.argsort(random_fractions(rng, len(records)), kind="stable")
            draws = random_fractions(rng, len(records))
            empty_tries += 1
            for index in order.tolist():
                me = records[index].players.index(_OUR_NAME)
                if states := [
                    state for state, _ in records[index].log.known_turns if self._is_wanted(state, me)
                ]:
                    empty_tries = 0
                    yield states[int(draws[index] * len(states))]
            if empty_tries > MOST_TRIES:
                raise InputError(
                    f"at this table, {table[0].name} almost never has a {self.decision} to choose."
                )

    def _is_wanted(self, state: State, me: int) -> bool:
        return (
            state.to_move == me and self.decision in (None, state.decision) and len(state.legal_actions()) > 1
        )

    def _row(self, number: int, view: View, features: list[str]) -> Row:
        game = self.game
        # Each position has a seed of its own, so that the errors of the labels are independent.
        settings = replace(self.settings, seed=_as_seed(rng_stream(self.settings.seed, "label", number)))
        evaluation = evaluate(question_of(game, position_of(game.rules, view)), settings)
        by_name = {each.option: vars(each) for each in evaluation.statistics.values()}
        observed = features_in(game, view)
        return {
            "format": DATASET_FORMAT,
            "labels": "model-labelled",
            "model": f"cbsim {__version__}, weights {package_digests()['weights']}",
            "position": number,
            "game": view.game,
            "rules": dict(view.rules),
            **{name: getattr(view, name) for name in _VIEW_COLUMNS},
            "observation": [int(observed[feature]) for feature in features],
            "me": evaluation.me,
            "opponents": evaluation.opponents,
            "objective": evaluation.objective,
            "plan": "on" if evaluation.planned else "off",
            "deals": settings.deals,
            "seed": settings.seed,
            "best": str(evaluation.best),
            "options": [
                without_infinities({key: by_name[option][key] for key in _OPTION_COLUMNS})
                for option in view.options
            ],
        }


def _as_seed(rng: Rng) -> int:
    """Return a seed of 48 bits, which is exact even where JSON's numbers are read as floats."""
    return int.from_bytes(random_words(rng, 3).astype("<i2").tobytes(), "little")
