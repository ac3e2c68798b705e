"""Keeping the score of a match from deal to deal.

`match.py` describes how a game's matches run, and has `Standing`, the score before one deal. A `Scoreboard`
produces one standing after another. It holds any number of matches in arrays, so that the same code serves a
person's match, one that is followed at a real table, and the thousands that the arena plays at once.

The rules for ending a match are in three places, which must agree: `match_winners` here,
`kernel/win_chance.py` for advice, and `target_is_reached` in `totals.py` for the scores that a user types.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.rules.match import MOST_ROUNDS, WHOLE_WIN, Setup, Standing
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import MADE, DealResult, score_sign
from cbsim.rules.totals import round_by_totals

Integers = NDArray[np.int64]


class Placing(NamedTuple):
    """How a finished match went for one player."""

    place: int  # how many players finished ahead, so 0 is first
    tied: bool
    win_share: float  # 1 for a win, alone or with a partner; 0.5 if two sides tie for first
    deals: int
    reached_target: bool  # False if the match was stopped for being too long, and went to the leader


@dataclass(frozen=True, eq=False)
class Scoreboard:
    """The score of one or more matches, before their next deal. Scoring a deal returns a new board.

    A *seat* is a place in the turn order of one deal: seat 0 goes first, and the last seat deals. A *player*
    keeps one number for the whole match, and drops one seat each time the deal passes to the left. Unless
    `start` is given a dealer, players are numbered by their seats in the board's first deal.

    Methods that take `match` are about one of the matches, and a board of one match can leave it out.
    """

    rules: Rules
    totals: Integers  # [match, seat], in the game's units. Partners both have their side's total
    bags: Integers  # [match, seat]
    wins: Integers  # [match, seat]: shares of `WHOLE_WIN`, which are all 0 while a match goes on
    live: NDArray[np.bool_]  # [match]: True until it is over
    round: Integers  # [match]: the number of the next deal, from 1. A deal that is dealt again keeps it
    redeals: Integers  # [match]: how many times this round's cards have had to be dealt again
    dealer: Integers  # [match]: the player who deals next
    rounds: int | None  # the agreed length, or None if the match has no last round
    last_round: int  # the round after which the leader wins, whatever the totals
    deal_passes: bool = True
    # The last two are for a match that a user joins at a real table, and apply until its first deal is
    # scored. If they did not give the round, `in_round_with` may still move the board to another.
    round_is_known: bool = True
    round_is_assumed: bool = False  # they gave totals without it, so the totals may show which it is

    @classmethod
    def start(
        cls, rules: Rules, matches: int = 1, dealer: int | Integers | None = None, deal_passes: bool = True
    ) -> "Scoreboard":
        """Begin matches that cbsim deals itself. One to a target is stopped after `Match.longest` rounds.

        `dealer` is the player who deals first, in every match or in each. If `deal_passes` is False, the
        same player always deals, so every player keeps one seat.
        """
        seating = rules.seating
        totals, bags, wins = np.zeros((3, matches, seating.size), np.int64)
        return cls(
            rules,
            totals,
            bags,
            wins,
            live=np.ones(matches, bool),
            round=np.ones(matches, np.int64),
            redeals=np.zeros(matches, np.int64),
            dealer=np.full(matches, seating.dealer if dealer is None else dealer, np.int64),
            rounds=rules.match.rounds,
            last_round=rules.match.longest,
            deal_passes=deal_passes,
        )

    @classmethod
    def joining(cls, rules: Rules, standing: Standing, me: int) -> "Scoreboard":
        """Take up one match at a real table, from the standing that the user in seat `me` gave.

        If they did not say how many rounds there are, the house rules decide. Where those say one round, as
        Call Break's do by default, the match has no end, and goes on for as long as the players like.
        """
        by_seat, has_length = standing.by_seat(me), standing.rounds != 1
        usual_rounds = None if rules.match.rounds == 1 else rules.match.rounds
        rounds = standing.rounds if has_length else usual_rounds
        return replace(
            cls.start(rules),
            totals=np.array([by_seat.totals], np.int64),
            bags=np.array([by_seat.bags], np.int64),
            round=np.array([standing.round], np.int64),
            rounds=rounds,
            last_round=rounds or MOST_ROUNDS,
            round_is_known=has_length and not standing.round_is_assumed,
            round_is_assumed=standing.round_is_assumed,
        )

    def in_round_with(self, setup: Setup) -> "Scoreboard":
        """Return the board of a joined match, moved to a round that has this setup.

        For example, a user who joins Hearts at a pass across is taken to be in round 3. A round that the user
        gave is kept, unless the match has no fixed length and that round has another setup.
        """
        match, standing = self.rules.match, self.standing()
        if setup not in match.setups:
            return self
        if self.round_is_known and (match.rounds or match.setup_of(standing.round) == setup):
            return self
        round = match.setups.index(setup) + 1
        if match.usual_totals and self.round_is_assumed:
            round = round_by_totals(match, setup["hand_size"], sum(standing.totals))
        return replace(self, round=np.array([round], np.int64), round_is_known=True, round_is_assumed=False)

    def standing(self, match: int = 0) -> Standing:
        """Return where a match stands before its next deal, by seat."""
        totals, bags = tuple(self.totals[match].tolist()), tuple(self.bags[match].tolist())
        return Standing(
            totals, self.round.item(match), self.rounds, bags, round_is_assumed=self.round_is_assumed
        )

    def seated(self, match: int = 0) -> tuple[int, ...]:
        """Return the player in each seat of a match's next deal."""
        first = self.dealer.item(match) + 1
        return *range(first, self.rules.seating.size), *range(first)

    def seat_of(self, player: int, match: int = 0) -> int:
        """Return a player's seat in the next deal. After a match, that is the first deal of another."""
        return self.seated(match).index(player)

    def redeal_key(self, match: int = 0) -> tuple[int, ...]:
        """Return extra arguments for `rng_stream`, so that a round which is dealt again gets other cards."""
        redeals = self.redeals.item(match)
        return (redeals,) if redeals else ()

    @property
    def is_over(self) -> bool:
        """Whether every match has ended."""
        return not np.count_nonzero(self.live)

    def placing(self, player: int, match: int = 0) -> Placing | None:
        """Return how a player finished, or None while the match goes on."""
        if self.live[match]:
            return None
        totals, wins, seat = (
            self.totals[match].tolist(),
            self.wins[match].tolist(),
            self.seat_of(player, match),
        )
        sign, target = score_sign(self.rules.trick_rules), self.rules.match.target
        # A winner comes first even with a lower total, as after a call that wins the match outright.
        ranks = [(win, sign * total) for win, total in zip(wins, totals, strict=True)]
        return Placing(
            place=sum(rank > ranks[seat] for rank in ranks),
            tied=ranks.count(ranks[seat]) > 1,
            win_share=wins[seat] / WHOLE_WIN,
            deals=self.round.item(match) - 1,
            reached_target=not target or max(totals) >= target,
        )

    def after(self, result: DealResult) -> "Scoreboard":
        """Return the board of one match after a deal."""
        return self.after_deals(np.array([0]), *(np.array([by_seat], np.int64) for by_seat in result))

    def after_totals(self, totals: Sequence[int], bags: Sequence[int]) -> "Scoreboard":
        """Return the board of one match after a deal that was not followed, given the new totals and bags."""
        scores = tuple((np.array(totals) - self.totals[0]).tolist())
        return self.after(DealResult(scores, self.rules.seating.each(0), tuple(bags)))

    def after_deals(
        self, matches: NDArray[np.intp], scores: NDArray[Any], events: NDArray[Any], bags: NDArray[Any] | None
    ) -> "Scoreboard":
        """Return the board after a deal in each of some live matches, which are given in order.

        The arrays are [one of those matches, seat], and `bags` is ignored in a game that has none. A deal
        that must be dealt again only adds to `redeals`.
        """
        rules, board = self.rules, self
        if rules.scoring.redeal_event:
            counts = (events[:, 0] & rules.scoring.redeal_event) == 0
            board = self._with(matches, redeals=np.where(counts, 0, self.redeals[matches] + 1))
            if not np.count_nonzero(counts):
                return board
            matches, scores, events = matches[counts], scores[counts], events[counts]
            bags = None if bags is None else bags[counts]
        totals, round = self.totals.take(matches, axis=0) + scores, self.round[matches]
        by_seat, by_match = {"totals": totals}, {"round": round + 1}
        if rules.scoring.has_bags and bags is not None:
            by_seat["bags"] = bags.astype(np.int64)
        if decided := match_winners(rules, totals, events, round >= self.last_round):
            by_seat["wins"], by_match["live"] = decided
        if self.deal_passes:
            # Each player drops one seat, and the player in seat 0 becomes the dealer.
            old_seats = [*range(1, rules.seating.size), 0]
            by_seat = {name: values.take(old_seats, axis=1) for name, values in by_seat.items()}
            by_match["dealer"] = (self.dealer[matches] + 1) % rules.seating.size
        board = board._with(matches, **by_seat, **by_match)
        if not self.round_is_known:
            return replace(board, round_is_known=True, round_is_assumed=False)
        return board

    def restarted(self) -> "Scoreboard":
        """Return the board with a new match in place of each one that is over."""
        (over,) = (~self.live).nonzero()
        if not len(over):
            return self
        totals, bags, wins = np.zeros((3, len(over), self.rules.seating.size), np.int64)
        live, round = np.ones(len(over), bool), np.ones(len(over), np.int64)
        return self._with(over, totals=totals, bags=bags, wins=wins, live=live, round=round)

    def _with(self, matches: NDArray[np.intp], **arrays: Any) -> "Scoreboard":
        """Return a copy in which some matches, given in order, have new values in the named arrays."""
        if len(matches) < len(self.live):
            for name, values in arrays.items():
                arrays[name] = getattr(self, name).copy()
                arrays[name][matches] = values
        return Scoreboard(**vars(self) | arrays)


def match_winners(
    rules: Rules, totals: Integers, events: NDArray[Any], is_last_round: NDArray[np.bool_]
) -> tuple[Integers, NDArray[Any]] | None:
    """Decide which matches a deal has ended. Return each seat's share of `WHOLE_WIN`, and which go on.

    The shares are 0 in a match that goes on. Partners who win both get a whole win. To save time, the result
    is None when it is plain that no match has ended.
    """
    match, over = rules.match, is_last_round
    may_reach_target = match.target and totals.max(initial=0) >= match.target
    if not (may_reach_target or match.winning_event or np.count_nonzero(over)):
        return None
    totals, events = totals.T.copy(), events.T.copy()  # NumPy reduces a short first axis far faster
    leads = score_sign(rules.trick_rules) * totals
    first = leads == leads.max(axis=0)
    if match.target:
        reached = totals >= match.target
        if match.declarer_wins_ties:
            # Totals that a user types for a skipped deal do not say who declared, so the leader wins.
            made = (events & MADE) != 0
            first = np.where(reached.all(axis=0) & made.any(axis=0), made, first)
        sides_are_level = first.all(axis=0) & rules.seating.partners
        over = over | (reached.any(axis=0) & ~sides_are_level)
    if match.winning_event:
        outright = (events & match.winning_event) != 0
        first = np.where(outright.any(axis=0), outright, first)
        over = over | outright.any(axis=0)
    winners = first & over
    count = winners.sum(axis=0)
    shares = WHOLE_WIN * len(rules.seating.side_of(0)) // np.maximum(count, 1)
    return np.ascontiguousarray((winners * shares).T), count == 0
