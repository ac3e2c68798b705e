"""The score of a match that is played elsewhere, carried from deal to deal for `follow` and the page."""

import operator
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from cbsim.errors import AgainstTheRules, InputError
from cbsim.formats.standing import read_standing
from cbsim.games.game import Game
from cbsim.games.scoresheet import Placing, placing_of
from cbsim.play.followed_deal import FollowedDeal
from cbsim.rules.cards import SEATS, ZEROS
from cbsim.rules.match import MOST_ROUNDS, Setup, Standing
from cbsim.rules.numbers import read_count
from cbsim.rules.position import Position
from cbsim.rules.rules import Rules


def read_followed_standing(rules: Rules, scores: str | None, round: str | None, bags: str | None) -> Standing:
    """Read a standing as `advise` does, with one addition.

    Where the rules set no last round, a bare round such as 3 is just the number of this deal.
    """
    if round and round.strip().isdecimal() and rules.match.rounds in (None, 1):
        number = read_count(round, "the round", 1, MOST_ROUNDS)
        standing = read_standing(rules, scores, None, bags)
        return (
            replace(standing, round=number, rounds=None, round_is_assumed=False) if number > 1 else standing
        )
    return read_standing(rules, scores, round, bags)


def is_open_ended(rules: Rules, standing: Standing) -> bool:
    """Return whether deals go on for as long as the players like, with neither a last round nor a target."""
    return standing.rounds is None and not rules.match.target


def standing_for_advice(rules: Rules, standing: Standing, objective: str | None) -> Standing:
    """Return the standing to advise on.

    If play is open-ended, each deal counts by itself. A user who plays to win takes this deal as the last.
    """
    if not is_open_ended(rules, standing):
        return standing
    return Standing(standing.totals if objective == "win" else ZEROS, bags=standing.bags)


def setup_before_the_deal(game: Game, start: Position, has_pass: bool = False, asks: bool = False) -> Setup:
    """Return what is settled before the cards are dealt, as the user gave it or as the scores show it.

    That is where the pass goes, or a trump that goes round in turn. If the scores cannot show it, this
    `asks` for it, or else takes the first deal's, which suits a form that shows the choice.
    """
    for name in "direction", "trump":
        if getattr(start, name) and name not in game.rules.public_setup:
            raise AgainstTheRules(f"under these rules no {name} is set before the deal, so leave it out.")
    setup: Setup = start.public_parts
    if game.rules.public_setup and any(start.standing.totals):
        # A position before the play is taken to have a pass, so any other is asked about as an ending.
        with suppress(*() if asks else [InputError]):
            setup = game.inference.setup(start if has_pass else replace(start, won=ZEROS))
    return game.for_deal(setup).rules.public_setup


@dataclass(frozen=True)
class FollowedScore:
    """Where a followed match stands before a deal."""

    game: Game
    standing: Standing  # by seat
    me: int
    round_is_known: bool = True  # or else it is to be worked out from the deal

    @classmethod
    def joining(cls, game: Game, standing: Standing, me: int) -> "FollowedScore":
        """Start from a standing as the user gave it. One with no length takes that of the rules' match."""
        round_is_known = standing.rounds != 1 and not standing.round_is_assumed
        by_seat = replace(standing.by_seat(me), round_is_assumed=standing.round_is_assumed)
        if standing.rounds == 1:
            rounds = game.rules.match.rounds
            by_seat = replace(by_seat, rounds=None if rounds == 1 else rounds)
        return cls(game, by_seat, me, round_is_known)

    def in_round_with(self, setup: Setup) -> "FollowedScore":
        """Return the score in a round that has this setup, such as a hand's size or a pass's direction."""
        match, standing = self.game.rules.match, self.standing
        if setup not in match.setups:
            return self
        if self.round_is_known and (match.rounds or match.setup_of(standing.round) == setup):
            return self
        round = match.setups.index(setup) + 1
        if match.rounds and standing.round_is_assumed:
            round = match.standing_with(setup["hand_size"], standing).round
        return FollowedScore(self.game, replace(standing, round=round, round_is_assumed=False), self.me)

    def new_deal(self) -> FollowedDeal:
        return FollowedDeal(self.game.for_round(self.standing.round), self.standing, self.me)

    def after(self, deal: FollowedDeal) -> "FollowedScore | Placing":
        """Return the score after a deal that is over, or how the match ended."""
        state = deal.as_scored
        if state.is_redealt:
            return self
        result = state.result()
        totals = tuple(map(operator.add, self.standing.totals, result.scores))
        return self.after_round(totals, result.bags, result.events)

    def after_round(
        self, totals: tuple[int, ...], bags: tuple[int, ...], events: Sequence[int] = ZEROS
    ) -> "FollowedScore | Placing":
        """Return the score after a round that left these totals and bags by seat, or how the match ended."""
        rules, round, rounds = self.game.rules, self.standing.round, self.standing.rounds
        # Only a simulated match is stopped for being long.
        match = replace(rules.match, length=rounds or MOST_ROUNDS)
        (wins,) = match.win_shares(rules.trick_rules, np.array([totals]), np.array([events]), round)
        if wins.any():
            return placing_of(rules, totals, self.me, wins.tolist(), round)
        # The deal passes on, so each player's seat falls by one.
        ending = Standing(totals, bags=bags)
        standing = Standing(ending.totals_from(1), round + 1, rounds, ending.bags_from(1))
        return FollowedScore(self.game, standing, (self.me - 1) % SEATS)
