"""A match that is played elsewhere, followed from one seat. It never prints, asks or waits."""

from copy import copy
from dataclasses import replace
from typing import NamedTuple

from cbsim.advice.hints import Hint, hint_for
from cbsim.advice.search.settings import Settings
from cbsim.errors import InputError
from cbsim.formats.cards import read_cards
from cbsim.formats.records import Record
from cbsim.formats.standing import read_standing
from cbsim.games.game import Game
from cbsim.games.scoresheet import Placing
from cbsim.play.followed_deal import FollowedDeal, Need
from cbsim.play.followed_lines import read_entries
from cbsim.play.followed_score import FollowedScore, standing_for_advice
from cbsim.rules.actions import Action
from cbsim.rules.cards import SMALL
from cbsim.rules.match import Setup, Standing


class Entry(NamedTuple):
    """One thing that was told, which is what `undo` takes back."""

    said: str
    before: FollowedDeal
    after: FollowedDeal
    then: FollowedDeal | None  # `after`, or the next deal if that has ended; None once the match has
    placing: Placing | None = None


class FollowedMatch:
    def __init__(self, game: Game, settings: Settings, seat: int, standing: Standing, setup: Setup) -> None:
        """`standing` and `setup` are those of the first deal, as far as the user gave them."""
        self._game, self._settings = game, settings
        self._start = FollowedScore.joining(game, standing, seat).in_round_with(setup)
        self._first = self._start.new_deal()
        self._entries: list[Entry] = []
        self._hints: dict[int, Hint] = {}  # by how many entries came before

    def _score_before(self, deal: FollowedDeal) -> FollowedScore:
        return FollowedScore(self._game, deal.standing, deal.me)

    @property
    def deal(self) -> FollowedDeal:
        """The deal in hand, or the last of a match that is over."""
        return (self._entries[-1].then or self._entries[-1].after) if self._entries else self._first

    @property
    def placing(self) -> Placing | None:
        """How the match ended, if it has."""
        return self._entries[-1].placing if self._entries else None

    @property
    def records(self) -> list[Record]:
        ended = [entry.after for entry in self._entries if entry.then is not entry.after]
        return [
            deal.record
            for deal in [*ended, *([] if self.placing else [self.deal])]
            if deal.state and not deal.is_face_down
        ]

    def enter(self, line: str) -> list[Entry]:
        """Take a typed line, and return its entries. If any is refused, none is taken."""
        if self.placing:
            raise InputError("the match is over.")
        entries, before = [], self.deal
        deal = before
        # The size of the first hand may show which round this is.
        if not (self._entries or deal.may_stay_face_down):
            size = len(read_cards(line, "the hand", deal.game.spec.pack))
            deal = self._start.in_round_with({"hand_size": size}).new_deal()
        for said, after in read_entries(line, deal):
            entries.append(self._entry(said, before, after))
            before = after
        self._entries += entries
        return entries

    def _entry(self, said: str, before: FollowedDeal, after: FollowedDeal) -> Entry:
        if after.need is not Need.NOTHING:
            return Entry(said, before, after, after)
        return _entry_ending_deal(said, before, after, self._score_before(after).after(after))

    def skip_to_next_deal(self, written: str) -> Entry:
        """Leave this deal as it stands. Any totals after it are `written` as for --scores, then any bags."""
        deal = self.deal
        standing = deal.standing
        totals, _, bags = written.lower().partition("bags")
        if totals.strip():
            rules = copy(deal.game.rules)
            rules.match = replace(rules.match, target=0)  # since these totals may have ended the match
            try:
                standing = read_standing(rules, totals, None, bags or None).by_seat(deal.me)
            except InputError as error:
                raise InputError(str(error).replace("--bags", f"next {totals.strip()} bags")) from None
        then = self._score_before(deal).after_round(standing.totals, standing.bags)
        self._entries.append(_entry_ending_deal("the move to the next deal", deal, deal, then))
        return self._entries[-1]

    def undo(self) -> Entry:
        """Take back the last entry, and return it."""
        if not self._entries:
            raise InputError("there is nothing to take back.")
        self._hints.pop(len(self._entries), None)
        return self._entries.pop()

    def hint(self) -> Hint:
        """Return the advice on our turn."""
        deal = self.deal
        if not deal.my_turn:
            raise InputError("it is not your turn.")
        if len(self._entries) not in self._hints:
            self._hints[len(self._entries)] = self._hint_in(deal)
        return self._hints[len(self._entries)]

    def _hint_in(self, deal: FollowedDeal) -> Hint:
        standing = standing_for_advice(deal.game.rules, deal.standing, self._settings.objective)
        return hint_for(deal.game, replace(deal.position, standing=standing), self._settings)

    def last_choice(self) -> tuple[FollowedDeal, Hint, Action | None]:
        """Return our latest decision with a choice: its deal, the advice, and what we did if we have."""
        turns: list[tuple[FollowedDeal, str | None]] = [(entry.before, entry.said) for entry in self._entries]
        for number, (deal, said) in reversed(list(enumerate([*turns, (self.deal, None)]))):
            if deal.my_turn and deal.state and len(legal := deal.state.legal_actions()) > 1:
                hint = self._hints.get(number) or self._hint_in(deal)
                return deal, hint, next((action for action in legal if str(action) == said), None)
        raise InputError("you have had no choice to make yet.")

    @property
    def has_small_cards(self) -> bool:
        """Whether any card of the records was an x."""
        return any(entry.said.startswith(SMALL) for entry in self._entries)


def _entry_ending_deal(
    said: str, before: FollowedDeal, after: FollowedDeal, then: FollowedScore | Placing
) -> Entry:
    if isinstance(then, Placing):
        return Entry(said, before, after, None, then)
    return Entry(said, before, after, then.new_deal())
