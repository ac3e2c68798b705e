"""A match that is played elsewhere, followed from one seat. It never prints, asks or waits."""

import operator
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cbsim.api.followed_deal import FollowedDeal, Need
from cbsim.api.followed_lines import read_entries
from cbsim.api.hints import Hint, hint_for
from cbsim.core.actions import Action
from cbsim.core.cards import SEATS, SMALL, ZEROS
from cbsim.core.match import Setup, Standing
from cbsim.core.position import Position
from cbsim.errors import AgainstTheRules, InputError
from cbsim.experiments.scoresheet import Placing, placing_of
from cbsim.formats.cards import read_cards
from cbsim.formats.records import Record
from cbsim.formats.standing import read_standing
from cbsim.games.game import Game
from cbsim.search.settings import Settings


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
        match = game.rules.match
        # With no match in the rules, deals go on for as long as the user likes, and each counts by itself.
        self.is_open_ended = standing.rounds == 1 and match.rounds == 1
        self._round_is_given = standing.round > 1
        if standing.rounds == 1:
            standing = replace(standing, rounds=match.rounds)
        self._first = self._new_deal(self._in_round_of(setup, standing).by_seat(seat), seat)
        self._entries: list[Entry] = []
        self._hints: dict[int, Hint] = {}  # by how many entries came before

    def _in_round_of(self, setup: Setup, standing: Standing) -> Standing:
        """Return the standing in the first round that has this setup, unless the round was given."""
        setups = self._game.rules.match.setups
        return (
            replace(standing, round=setups.index(setup) + 1)
            if setup in setups and not self._round_is_given
            else standing
        )

    def _new_deal(self, standing: Standing, me: int) -> FollowedDeal:
        return FollowedDeal(self._game.for_round(standing.round), standing, me)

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
            deal = self._new_deal(self._in_round_of({"hand_size": size}, deal.standing), deal.me)
        for said, after in read_entries(line, deal):
            entries.append(self._entry(said, before, after))
            before = after
        self._entries += entries
        return entries

    def enter_deal(self, deal: FollowedDeal) -> Entry:
        """Take the whole of the deal in hand at once, as it was followed by itself."""
        self._entries.append(self._entry("the deal", self.deal, replace(deal, standing=self.deal.standing)))
        return self._entries[-1]

    def _entry(self, said: str, before: FollowedDeal, after: FollowedDeal) -> Entry:
        if after.need is not Need.NOTHING:
            return Entry(said, before, after, after)
        if after.with_every_hand.is_redealt:
            return Entry(said, before, after, self._new_deal(after.standing, after.me))
        result = after.with_every_hand.result()
        totals = tuple(map(operator.add, after.standing.totals, result.scores))
        return self._entry_ending_deal(
            said, before, after, replace(after.standing, totals=totals, bags=result.bags), result.events
        )

    def _entry_ending_deal(
        self, said: str, before: FollowedDeal, after: FollowedDeal, ending: Standing, events: Sequence[int]
    ) -> Entry:
        """Return the entry that ends a deal. `ending` is the standing after it."""
        rules, round = self._game.rules, ending.round
        if not self.is_open_ended:
            match = replace(rules.match, length=ending.rounds or rules.match.length)
            (wins,) = match.win_shares(
                rules.trick_rules, np.array([ending.totals]), np.array([events]), round
            )
            if wins.any():
                return Entry(
                    said,
                    before,
                    after,
                    None,
                    placing_of(rules, ending.totals, after.me, wins.tolist(), round),
                )
        # The deal passes on, so each player's seat falls by one.
        standing = Standing(
            ending.totals_from(1),
            round + 1,
            round + 1 if self.is_open_ended else ending.rounds,
            ending.bags_from(1),
        )
        return Entry(said, before, after, self._new_deal(standing, (after.me - 1) % SEATS))

    def skip_to_next_deal(self, totals: str) -> Entry:
        """Leave this deal as it stands. `totals` are the match's after it, written as --scores has them."""
        deal = self.deal
        standing = deal.standing
        if totals.strip():
            standing = replace(
                standing, totals=read_standing(deal.game.rules, totals, None, None).by_seat(deal.me).totals
            )
        self._entries.append(
            self._entry_ending_deal("the move to the next deal", deal, deal, standing, ZEROS)
        )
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
        position = replace(deal.position, standing=Standing()) if self.is_open_ended else deal.position
        return hint_for(deal.game, position, self._settings)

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


def first_setup_of(game: Game, start: Position) -> Setup:
    """Return what the flags say of the first deal's setup, such as where the pass goes."""
    setup = game.for_deal(start.public_parts).rules.public_setup
    if start.trump and "trump" not in setup:
        raise AgainstTheRules("--trump is for a deal whose trump is set before it is dealt.")
    return setup
