"""A match in progress between a person and three other players. It never prints, asks or waits."""

from collections.abc import Iterable

from cbsim.advice.hints import Hint, hint_for, is_for_the_match
from cbsim.advice.search.settings import Opponents, Settings
from cbsim.errors import InputError
from cbsim.formats.records import YOU, Record, distinct_names, record_of
from cbsim.games.game import Game
from cbsim.games.kernel_states import random_states
from cbsim.games.named_policies import MIXED, opponent_names
from cbsim.games.scoresheet import Placing, Scoresheet
from cbsim.kernel.simd.rng import rng_stream
from cbsim.players.policy import PolicyPlayer
from cbsim.players.referee import entrant_for
from cbsim.reviews.judging import judge_choice
from cbsim.rules.actions import Action
from cbsim.rules.auction import Turn
from cbsim.rules.cards import SEATS
from cbsim.rules.view import View, position_of, view_of


class MatchInProgress:
    """While `state` has a decision, call `play` on the person's turn and `play_opponent` on the others.

    Then call `next_deal`, unless the match is `over`. `state` holds every hand, so show the person only
    `view`.
    """

    def __init__(self, game: Game, opponents: Opponents, seed: int, seat: int | None = None) -> None:
        """`seat` is the person's in the first deal. By default the seed picks it."""
        self._base_game = game
        self._seed = seed
        self._person = seed % SEATS if seat is None else seat  # players are numbered by their first seats
        by_player = {
            (self._person + turn) % SEATS: name for turn, name in enumerate(opponent_names(opponents), 1)
        }
        self._names = distinct_names([by_player.get(player, YOU) for player in range(SEATS)])
        self._entrants = {
            player: entrant_for(game, name, self._names[player], seed) for player, name in by_player.items()
        }
        self._sheet = Scoresheet(game.rules)
        self._earlier_records: list[Record] = []
        self.history: list[Action] = []  # every seat's, over the whole match
        self._deal()

    def _deal(self) -> None:
        standing = self._sheet.standing()
        self._seated = self._sheet.seated
        # The person's choices in this deal, less those that were forced, each with its place in `history`.
        self._choices: list[tuple[int, Turn]] = []
        self.game = self._base_game.for_round(standing.round)
        redeals = sum(record.state.standing.round == standing.round for record in self._earlier_records)
        again = [redeals] if redeals else []  # a first deal's stream has no such number
        rng = rng_stream(self._seed, "game", standing.round, *again)
        (self.state,) = random_states(self.game, 1, rng, standing)

    @property
    def my_seat(self) -> int:
        return self._seated.index(self._person)

    @property
    def my_turn(self) -> bool:
        return self.state.decision is not None and self.state.to_move == self.my_seat

    @property
    def view(self) -> View:
        """What the person sees on their turn."""
        self._check(self.my_turn, "it is not your turn.")
        return view_of(self.state)

    @property
    def can_undo(self) -> bool:
        return self.my_turn and bool(self._choices)

    @property
    def over(self) -> bool:
        return not self._sheet.live.any()

    @property
    def placing(self) -> Placing:
        self._check(self.over, "the match is not over.")
        return self._sheet.placing(self._person)

    @property
    def records(self) -> list[Record]:
        """Every deal so far, the one in hand included."""
        names = [self._names[player] for player in self._seated]
        return [*self._earlier_records, record_of(self.game, names, self.state)]

    def play(self, action: Action) -> None:
        self._check(self.my_turn, "it is not your turn.")
        self._check(
            action in self.state.legal_actions(), f"{action} is not a legal {self.state.decision} here."
        )
        if len(self.state.legal_actions()) > 1:
            self._choices.append((len(self.history), Turn(self.state, action)))
        self._apply(action)

    def play_opponent(self) -> None:
        self._check(self.state.decision is not None and not self.my_turn, "no opponent is to move.")
        self._apply(self._entrants[self._seated[self.state.to_move]].choose(self.state))

    def resume(self, history: Iterable[int]) -> None:
        """Play a new match up to where an earlier `history` left it, given the ids of those actions."""
        for number, wanted in enumerate(history, 1):
            if not self.state.decision and not self.over:
                self.next_deal()
            action = next((action for action in self.state.legal_actions() if action.id == wanted), None)
            if action is None:
                raise InputError(f"move {number} of the saved match is not legal there.")
            (self.play if self.my_turn else self._apply)(action)

    def _apply(self, action: Action) -> None:
        self.history.append(action)
        self.state = self.state.apply(action)
        if not self.state.decision:
            self._sheet.add_state(self.state)

    def next_deal(self) -> None:
        self._check(not self.state.decision and not self.over, "there is no deal to start now.")
        self._earlier_records = self.records
        self._deal()

    def undo(self) -> Action:
        """Take back the person's last real choice in this deal, with all that followed, and return it."""
        self._check(self.my_turn, "it is not your turn.")
        self._check(self.can_undo, "you have made no choice yet in this deal.")
        place, (self.state, action) = self._choices.pop()
        del self.history[place:]
        return action

    def hint(self, threads: int = 1, also: Iterable[Action] = ()) -> Hint:
        """Evaluate the person's decision: the actions worth it, and `also` these."""
        return hint_for(self.game, position_of(self.game.rules, self.view), self.settings(threads), also)

    def cost_of(self, action: Action, threads: int = 1) -> tuple[str | None, float]:
        """Return an action's grade in a review, and its loss. A sound gamble for the match has no grade."""
        if len(self.view.options) == 1:
            return None, 0.0
        judged = judge_choice(self.game, self.view, action, self.settings(threads))
        may_be_a_gamble = judged.grade and is_for_the_match(self.state.standing)
        is_sound = may_be_a_gamble and self.hint(threads, [action]).evaluation.is_sound(action)
        return None if is_sound else judged.grade, judged.loss.mean

    def settings(self, threads: int = 1) -> Settings:
        """Return the settings by which advice knows this table."""
        opponents = [
            entrant.player.name if isinstance(entrant.player, PolicyPlayer) else MIXED
            for entrant in self._entrants.values()
        ]
        return Settings(opponents=opponents, seed=self._seed, threads=threads)

    @staticmethod
    def _check(holds: bool, otherwise: str) -> None:
        if not holds:
            raise InputError(otherwise)
