"""Holding a player to the rules and the clock."""

import traceback
from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeVar

from cbsim.core.actions import Action, action_named, describe_choices
from cbsim.core.state import State
from cbsim.core.view import view_of
from cbsim.errors import PlayerError
from cbsim.formats.bhoos import check_protocol_game
from cbsim.formats.position import read_action
from cbsim.games.game import Game
from cbsim.players.base import Player
from cbsim.players.clock import Clock, TimeUp
from cbsim.players.policy import PolicyPlayer
from cbsim.players.remote import RemoteBot
from cbsim.players.roster import MOVE_TIMEOUT, read_player
from cbsim.players.search import SearchPlayer
from cbsim.words import quoted

R = TypeVar("R")


@dataclass(frozen=True)
class Entrant:
    """A player, whose every fault becomes a `PlayerError` that names it."""

    game: Game
    title: str
    player: Player
    clock: Clock | None

    def guarded(self, ask: Callable[[], R]) -> R:
        """Return `ask()`, which runs the player's own code, within the time limit."""
        if self.clock is None:
            return ask()
        try:
            return self.clock.run(ask)
        except (TimeUp, TimeoutError):
            raise PlayerError(f"{self.title} timed out: no answer in {self.clock.seconds:g} s.") from None
        except PlayerError as error:
            raise PlayerError(f"{self.title} {error}.") from None
        except (Exception, SystemExit) as error:
            place = traceback.extract_tb(error.__traceback__)[-1]
            raise PlayerError(
                f"{self.title} raised {error!r} at {place.filename}, line {place.lineno}."
            ) from error

    def choose(self, state: State) -> Action:
        """Show the player its view, and return the legal action that it names."""
        assert state.decision
        view, legal = view_of(state), state.legal_actions()
        answer = self.guarded(lambda: self.player.act(view))
        written = answer if isinstance(answer, list | tuple) else str(answer)
        action = action_named(str(answer), legal) or read_action(self.game, state, written, legal)
        if action is None:
            trick = f" to {' '.join(view.trick)}" if view.trick else ""
            raise PlayerError(
                f"{self.title} chose an illegal {view.decision}, {quoted(answer)}{trick}, "
                f"when it could choose {describe_choices(legal, 'or')}."
            )
        return action


def entrant_for(game: Game, given: object, title: str, seed: int, timeout: float = MOVE_TIMEOUT) -> Entrant:
    """Return a user's choice of player, refereed. Built-in ones have no time limit: they may compile."""
    player = read_player(game, given, seed, timeout)
    if isinstance(player, RemoteBot):
        check_protocol_game(game)
    return Entrant(
        game, title, player, None if isinstance(player, PolicyPlayer | SearchPlayer) else Clock(timeout)
    )
