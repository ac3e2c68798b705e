"""`cbsim.Env`: many tables stepped at once, for training bots."""

import copy
import json
from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple
from warnings import warn

import numpy as np
from numpy.typing import ArrayLike, NDArray

from cbsim.errors import InputError, Notice
from cbsim.formats.deals.records import YOU, distinct_names
from cbsim.games.named_policies import opponent_names
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.from_arrays import ArrayPlayer, ChooseActions
from cbsim.players.outside import ask_outside_players, table_record
from cbsim.players.referee import Entrant, entrant_for
from cbsim.players.roster import player_name
from cbsim.rules.house_rules import RuleChanges, RuleChoice
from cbsim.rules.numbers import read_count, read_seed
from cbsim.rules.view import View
from cbsim.tables.endless import EndlessMatches, Finished
from cbsim.words import counted, listed, quoted

USUAL_TABLES, MOST_TABLES = 4096, 1 << 20
MOST_LISTED = 14  # legal actions that an error message names


class Step(NamedTuple):
    """What `Env.reset` and `Env.step` return. Seats count from 0. No later step overwrites the arrays."""

    observation: NDArray[np.int8]  # [table, feature]: what the seat to move can see
    legal: NDArray[np.bool_]  # [table, action]
    seat: NDArray[np.int64]  # the one to move
    reward: NDArray[np.float64]  # [table, seat]: the scores of a deal that has just ended, and otherwise 0
    done: NDArray[np.bool_]  # a deal has just ended, and the other arrays are of the next
    margin: NDArray[np.float64]  # [table, seat]: a score less its opponents' mean, so that more is better


class Env:
    """Many tables, each waiting for one of your seats to move. When a deal ends, the next is dealt.

    `opponents` is one player for all the other seats, or three in turn order after you. At table n you sit in
    seat `n % 4`. You also move for any opponent that is None, so `opponents=None` is self-play.
    """

    def __init__(
        self,
        game: str = DEFAULT_GAME,
        size: int | str = USUAL_TABLES,
        opponents: object = DEFAULT_POLICY,
        seed: int | str | None = None,
        *,
        rules: RuleChoice = None,
        rule: RuleChanges = (),
    ) -> None:
        self._game = load_game(game, rules, rule)
        self.size, self.seed = read_count(size, "size", 1, MOST_TABLES), read_seed(seed)
        self._players = (None, *_each_opponent(opponents, self._game.rules.seating.size - 1))
        self._names = distinct_names([YOU if each is None else player_name(each) for each in self._players])
        self._matches = self._new_matches()
        self.actions: tuple[str, ...] = self._matches.space.names
        self.features: tuple[str, ...] = self._matches.features
        self._resets = 0
        self._finished: list[Finished] = []
        self._is_ready = False

    def _new_matches(self) -> EndlessMatches:
        entrants = [
            None if each is None else self._entrant(turn, each) for turn, each in enumerate(self._players)
        ]
        policies = [entrant.policy if entrant else None for entrant in entrants]
        to_ask = [None if policy else entrant for entrant, policy in zip(entrants, policies, strict=True)]
        ask = partial(ask_outside_players, entrants=to_ask) if any(to_ask) else None
        # The learner is player 0, and has seat n % 4 at table n. In self-play it has seat 0 everywhere.
        seating = self._game.rules.seating
        my_seats = np.arange(self.size) if any(entrants) else np.zeros(self.size, np.int64)
        return EndlessMatches(self._game, (seating.dealer - my_seats) % seating.size, policies, ask)

    def _entrant(self, turn: int, given: object) -> Entrant:
        entrant = entrant_for(self._game, given, f"opponent {turn} ({player_name(given)})", self.seed)
        if self.size > 1 and entrant.clock and not entrant.takes_many:  # only a user's bot has a clock
            warn(
                f"{entrant.title} is asked about {self.size:,} tables in turn, so it must not remember "
                "a deal from move to move. Give it act_many(views) to say that it does not.",
                Notice,
                stacklevel=1,
            )
        return entrant

    def __reduce__(self) -> tuple[Any, ...]:
        """Pickle only the arguments. The tables hold addresses of compiled code, which cannot be sent."""
        like_this = partial(Env, rules=dict(self._game.rules.house.values))
        return like_this, (self._game.spec.name, self.size, self._players[1:], self.seed)

    def __deepcopy__(self, memo: dict[int, object]) -> "Env":
        """Copy the tables as they stand. Without this, `deepcopy` would use `__reduce__` and lose them."""
        other = object.__new__(Env)
        vars(other).update(copy.deepcopy(vars(self), memo))
        return other

    def __repr__(self) -> str:
        return f"<Env: {counted(self.size, 'table')} of {self._game}>"

    def reset(self, seed: int | str | None = None) -> Step:
        """Start a new match at every table. Given a seed, this starts as a new `Env` with that seed would."""
        if seed is not None:
            self.seed, self._resets = read_seed(seed), 0
            if self._matches.asks_players:  # `search` keeps the seed that it was made with
                self._matches = self._new_matches()
        self._is_ready, self._finished = False, []
        self._matches.start(self.seed, self._resets)
        self._is_ready, self._resets = True, self._resets + 1
        return self._step()

    def step(self, actions: ArrayLike) -> Step:
        """Take one action at each table, as an index of `env.actions`. If any is illegal, none is taken."""
        ids = self._legal_ids(actions)
        # If a player fails or Ctrl-C is pressed, the tables are left half moved, and need a reset.
        self._is_ready, self._finished = False, []
        self._finished = self._matches.play(ids)
        self._is_ready = True
        return self._step()

    def random_actions(self) -> NDArray[np.int64]:
        """Return a legal action for each table, chosen uniformly at random."""
        return self._ready_matches().random_actions()

    def view(self, table: int) -> View:
        """Return the `View` of the seat to move at one table, as a bot gets it. `advise` takes it too."""
        table = read_count(table, "the table", 0, self.size - 1)
        return self._ready_matches().views_of(table).view(table)

    def records(self) -> dict[int, dict[str, Any]]:
        """Return the deal record of each table whose deal ended in the last step."""
        records = {}
        for finished in self._finished:
            for table in finished.tables.tolist():
                records[table] = json.loads(table_record(finished.views, table, self._names).line())
        return dict(sorted(records.items()))

    def player(self, choose: ChooseActions, name: str = "bot") -> ArrayPlayer:
        """Return a player for the arena, whose `choose(observation, legal)` returns actions as for `step`."""
        if not callable(choose):
            raise InputError(f"player takes a function choose(observation, legal), not {quoted(choose)}.")
        return ArrayPlayer(self._game, self._matches.space, self.features, choose, name)

    def _ready_matches(self) -> EndlessMatches:
        if not self._is_ready:
            cause = (
                "the last step was interrupted"
                if self._resets
                else "no cards are dealt yet, as in a new Env or a pickled one"
            )
            raise InputError(f"{cause}. Call reset() first.")
        return self._matches

    def _legal_ids(self, actions: ArrayLike) -> NDArray[np.int64]:
        """Return the actions as an array of ids, or raise an error that names the first that is wrong."""
        matches = self._ready_matches()
        try:
            given = np.asarray(actions)
        except (ValueError, TypeError, RuntimeError) as error:
            raise InputError(f"actions are an array of whole numbers, and these are not: {error}") from None
        if given.shape != (self.size,):
            raise InputError(
                f"step takes one action for each table, in shape ({self.size},), not {given.shape}."
            )
        if given.dtype.kind not in "iu":
            raise InputError(
                f"an action is its index in env.actions, as an integer, not {quoted(given.tolist()[0])}."
            )
        ids = np.array(given, np.int64)
        if (table := matches.first_illegal(ids)) is not None:
            action, legal = int(given[table]), np.flatnonzero(matches.observe()[1][table]).tolist()
            name = self.actions[action] if 0 <= action < len(self.actions) else "no action's id"
            choices = [f"{each} ({self.actions[each]})" for each in legal]
            if len(legal) > MOST_LISTED:
                choices[MOST_LISTED - 2 : -1] = ["..."]
            raise InputError(
                f"table {table} cannot take action {action} ({name}), so nothing has moved. "
                f"It can take {listed(choices, 'or')}."
            )
        return ids

    def _step(self) -> Step:
        rules = self._game.rules
        shape = self.size, rules.seating.size
        reward, margin = np.zeros(shape), np.zeros(shape)
        done = np.zeros(self.size, bool)
        for tables, scores, _ in self._finished:
            reward[tables], done[tables] = scores / rules.scoring.unit, True
            margin[tables] = rules.margins.in_points(scores)
        return Step(*self._matches.observe(), reward, done, margin)


def _each_opponent(opponents: object, number: int) -> Sequence[object]:
    """Return this many opponents, given one for all their seats or one for each."""
    if isinstance(opponents, str):
        return opponent_names(opponents)
    others = list(opponents) if isinstance(opponents, list | tuple) else [opponents]
    if len(others) not in (1, number):
        raise InputError(
            f"opponents takes one player, or {number} in turn order after you, not {len(others)}."
        )
    return others * (number // len(others))
