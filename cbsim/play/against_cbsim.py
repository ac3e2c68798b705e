"""A match that cbsim deals, between one person and computer players, with hints, warnings and undo.

`cbsim play` and the page's Play screen both move a `MatchInProgress` on one action at a time. Each deal is a
`DealLog`, and the score is kept on a `Scoreboard`.

The page stores a match as just its seed and the ids of its actions. So a seed must deal the same cards in
every release, or stored matches would no longer open.
"""

from collections.abc import Iterable

from cbsim.advice.hints import Hint, hint_for, is_for_the_match
from cbsim.advice.search.settings import Opponents, Settings
from cbsim.errors import InputError
from cbsim.formats.deals.records import YOU, Record, distinct_names
from cbsim.formats.notation.entries import read_option
from cbsim.games.game import Game
from cbsim.games.kernel_states import random_states
from cbsim.games.named_policies import MIXED, opponent_names
from cbsim.kernel.simd.rng import rng_stream
from cbsim.play.commentary import deal_heading, news_of_action
from cbsim.play.results import ending_document, score_sheet
from cbsim.players.policy import PolicyPlayer
from cbsim.players.referee import entrant_for
from cbsim.present.document import Document
from cbsim.reviews.judging import GRADES, judge_choice
from cbsim.rules.actions import Action
from cbsim.rules.deal_log import DealLog
from cbsim.rules.rules import State
from cbsim.rules.scoreboard import Placing, Scoreboard
from cbsim.rules.view import View, position_of, view_of


class MatchInProgress:
    """One person's match against computer players, which a front end moves on an action at a time.

    Until `log.is_over`, call `play` when it is `my_turn` and `play_opponent` when it is not. Then call
    `next_deal`, unless the match `is_over`. "My" and "me" are the person. `log` and `state` hold every hand,
    so the person must be shown only their own `view` of them.
    """

    def __init__(
        self, game: Game, opponents: Opponents, seed: int, seat: int | None = None, plan: bool | None = None
    ) -> None:
        """`seat` is the person's in the first deal, or else the seed picks it. `plan` is for their hints."""
        seating = game.rules.seating
        self._base_game, self._seed, self._plan = game, seed, plan
        # The scoreboard numbers the players by their seats in the first deal.
        self._person = seed % seating.size if seat is None else seat
        _, *others = seating.starting_with(self._person)
        given = dict(zip(others, opponent_names(opponents), strict=True))
        self._names = distinct_names([given.get(player, YOU) for player in seating.seats])
        self._opponents = {
            player: entrant_for(game, name, self._names[player], seed) for player, name in given.items()
        }
        self._scoreboards = [Scoreboard.start(game.rules)]  # at the start, and after each deal that counted
        self.scoreboard = self._scoreboards[0]
        self._earlier_records: list[Record] = []
        self._deal()

    def _deal(self) -> None:
        standing = self.scoreboard.standing()
        self._seated = self.scoreboard.seated()  # kept, since the scoreboard moves on once the deal is over
        self.game = self._base_game.for_round(standing.round)
        rng = rng_stream(self._seed, "game", standing.round, *self.scoreboard.redeal_key())
        (state,) = random_states(self.game, 1, rng, standing)
        self.log = DealLog(state)

    # Where the match has got to

    @property
    def state(self) -> State:
        return self.log.state

    @property
    def my_seat(self) -> int:
        return self._seated.index(self._person)

    @property
    def my_turn(self) -> bool:
        return not self.log.is_over and self.state.to_move == self.my_seat

    @property
    def view(self) -> View:
        """What the person sees on their turn."""
        self._check_my_turn()
        return view_of(self.state)

    @property
    def is_over(self) -> bool:
        return self.scoreboard.is_over

    @property
    def placing(self) -> Placing | None:
        """How the match ended for the person, or None while it goes on."""
        return self.scoreboard.placing(self._person)

    @property
    def records(self) -> list[Record]:
        """Every deal so far, including the present one and any that were thrown in."""
        names = tuple(self._names[player] for player in self._seated)
        return [*self._earlier_records, Record(self.game, names, self.log)]

    @property
    def action_ids(self) -> list[int]:
        """Every seat's actions over the whole match, as `resume` takes them."""
        return [action.id for record in self.records for action in record.log.actions]

    # Moving it on

    def read_action(self, written: str) -> Action:
        """Return the legal action that the person's text names."""
        self._check_my_turn()
        return read_option(self.game, self.state, written, self.state.legal_actions())

    def play(self, action: Action) -> None:
        self._check_my_turn()
        if action not in self.state.legal_actions():
            raise InputError(f"{action} is not a legal {self.state.decision} here.")
        self._apply(action)

    def play_opponent(self) -> None:
        if self.log.is_over or self.my_turn:
            raise InputError("no opponent is to move.")
        self._apply(self._opponents[self._seated[self.state.to_move]].choose(self.state))

    def _apply(self, action: Action) -> None:
        self.log = self.log.after(action)
        if self.log.is_over:
            self.scoreboard = self.scoreboard.after(self.log.result())
            if not self.state.is_redealt:
                self._scoreboards.append(self.scoreboard)

    def next_deal(self) -> None:
        if not self.log.is_over or self.is_over:
            raise InputError("there is no deal to start now.")
        self._earlier_records = self.records
        self._deal()

    def resume(self, action_ids: Iterable[int]) -> None:
        """Replay the `action_ids` of an earlier match with the same game and seed, from its start."""
        for number, wanted in enumerate(action_ids, 1):
            if self.log.is_over and not self.is_over:
                self.next_deal()
            action = next((action for action in self.state.legal_actions() if action.id == wanted), None)
            if action is None:
                raise InputError(f"move {number} of the saved match is not legal there.")
            if not self.my_turn:
                self._opponents[self._seated[self.state.to_move]].remind(self.state)
            self._apply(action)

    @property
    def can_undo(self) -> bool:
        return self.my_turn and self._last_choice() is not None

    def undo(self) -> Action:
        """Take back the person's last choice in this deal, and everything since. Return that choice."""
        self._check_my_turn()
        index = self._last_choice()
        if index is None:
            raise InputError("you have made no choice yet in this deal.")
        action, self.log = self.log.actions[index], self.log.up_to(index)
        return action

    def _last_choice(self) -> int | None:
        """Return the index in the log of the person's last action that was not forced."""
        for index in reversed(range(len(self.log.actions))):
            state = self.log.state_after(index)
            if state.to_move == self.my_seat and len(state.legal_actions()) > 1:
                return index
        return None

    def _check_my_turn(self) -> None:
        if not self.my_turn:
            raise InputError("it is not your turn.")

    # Advice

    def settings(self, threads: int = 1) -> Settings:
        """Return the settings for advice at this table.

        A user's bot or `search` cannot run inside the playouts, so it is taken as a player of unknown skill.
        """
        players = [opponent.player for opponent in self._opponents.values()]
        names = [player.name if isinstance(player, PolicyPlayer) else MIXED for player in players]
        return Settings(opponents=names, plan=self._plan, seed=self._seed, threads=threads)

    def hint(self, threads: int = 1, also: Iterable[Action] = ()) -> Hint:
        """Advise the person. The hint compares the plausible actions, and any in `also`."""
        return hint_for(self.game, position_of(self.game.rules, self.view), self.settings(threads), also)

    def warning_about(self, action: Action, least_grade: str, threads: int = 1) -> str | None:
        """Return a warning if a review would grade the person's action as `least_grade` or worse."""
        if len(self.view.options) == 1:
            return None
        judged = judge_choice(self.game, self.view, action, self.settings(threads))
        if not judged.grade or GRADES[judged.grade] < GRADES[least_grade]:
            return None
        # A review counts only points, but giving some up can be the best way to win the match.
        if is_for_the_match(self.state.standing) and self.hint(threads, [action]).evaluation.is_sound(action):
            return None
        loss = judged.loss.mean
        digits = 2 if loss < 0.1 else 1  # an inaccuracy in Euchre can be as small as 0.03
        return f"{judged.grade.capitalize()}? {action} loses about {loss:.{digits}f} points."

    # What the person is shown

    @property
    def heading(self) -> str:
        return deal_heading(self.game.rules, self.state.standing, self.my_seat)

    def opening(self) -> Document:
        """Lay out the start of the deal: its heading, any turned card, and facts such as the bags."""
        document = Document()
        document.gap()
        document.heading(self.heading)
        if self.state.turned:
            seating = self.game.rules.seating
            dealer = seating.name_of(seating.dealer, self.my_seat)
            deals = "deal, and turn" if seating.dealer == self.my_seat else "deals, and turns"
            document.say(f"{dealer.capitalize()} {deals} up {self.state.turned}.")
        document.say(*self.game.text.announcements(self.state, self.my_seat))
        return document

    def news(self) -> list[str]:
        """Return what the person learns from the action that has just been taken."""
        return news_of_action(self.game, self.log.up_to(-1).state, self.state, self.my_seat)

    def ending(self) -> Document:
        """Lay out the result of the deal, which must be over, and of the match if that is over too."""
        return ending_document(self.game, self.log, self.my_seat, self.placing)

    def score_sheet(self) -> Document:
        return score_sheet(self._scoreboards, self._person, self.my_seat)
