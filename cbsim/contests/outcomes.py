"""`Outcomes`: how every deal of some duplicate matches went, as arrays from which figures are summed."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.rules.rules import Rules
from cbsim.rules.scoreboard import Scoreboard
from cbsim.rules.scoring import ATTEMPTED, MADE
from cbsim.tables.match_loop import ScoredDeals

Array = NDArray[Any]


class Outcomes(NamedTuple):
    """Arrays of one shape, usually [replay, match, round, player]. Rounds after a match's end have zeros.

    A *replay* is one playing of the same deals, with the players in different seats.
    """

    scores: Array  # in the game's units, of which `Scoring.unit` make a point
    tricks: Array
    bids: Array  # of tricks, in a game that has such bids
    made: Array  # 1 if the player made its bid, or whatever the game counts as making
    attempted: Array  # 1 if it had a bid or a contract to make. A defender has none
    bags: Array  # those that it carries into the next deal. Only benches/match_odds.py reads these
    played: Array  # 1 for a deal that its match lasted long enough to reach
    wins: Array  # in a match's last deal, `WHOLE_WIN` for its winner, or a share of that for a tie

    def map(self, function: Callable[[Array], Array]) -> "Outcomes":
        """Return the outcomes with a function applied to each array, such as a sum over some axes."""
        return Outcomes._make(map(function, self))


def board_for_replay(rules: Rules, matches: int, replay: int) -> Scoreboard:
    """Begin a replay of some matches. In replay n, player 0 starts in seat n."""
    return Scoreboard.start(rules, matches, dealer=rules.seating.after(rules.seating.dealer, -replay))


def first_players_seat(rules: Rules, replay: int, rounds_played: int) -> int:
    """Return where player 0 sits after some rounds of a replay.

    Seats count from the dealer's left, so a player's seat number falls by one each time the deal passes.
    """
    return rules.seating.after(replay, -rounds_played)


def outcomes_by_round(deals: Iterable[ScoredDeals]) -> Iterator[Array]:
    """Yield each round of one replay as [field of `Outcomes`, match, player], once its redeals are done."""
    round = None
    for scored in deals:
        board, matches = scored.after, scored.deals.matches
        if round is None:
            round = np.zeros((len(Outcomes._fields), *board.totals.shape), np.int16)
        redealt = np.count_nonzero(board.redeals)
        if redealt < len(matches):  # a thrown-in deal is written too, and its redeal overwrites it
            # A slice is faster than a list of all the matches.
            round[:, matches if len(matches) < len(board.live) else slice(None)] = _by_player(scored)
        if not redealt:
            yield round
            round = None


def _by_player(scored: ScoredDeals) -> Array:
    """Return the outcomes of deals that all had the same seating, as [field of `Outcomes`, deal, player]."""
    rules, board, batch, matches = scored.after.rules, scored.after, scored.deals.batch, scored.deals.matches
    array = np.zeros((len(Outcomes._fields), *scored.scores.shape), np.int16)
    by_seat = Outcomes._make(array)
    by_seat.scores[:], by_seat.played[:] = scored.scores, 1
    by_seat.made[:], by_seat.attempted[:] = (scored.events & MADE) != 0, (scored.events & ATTEMPTED) != 0
    by_seat.tricks[:] = batch.tricks.take(scored.deals.indices, axis=0)
    if rules.spec.bids_tricks:
        by_seat.bids[:] = batch.bids.take(scored.deals.indices, axis=0)
    for field, values in (by_seat.bags, board.bags), (by_seat.wins, board.wins):
        if np.count_nonzero(values):
            # The board has moved on to the next deal, in which each player's seat number is one lower.
            field[:] = values.take(matches, axis=0).take(rules.seating.starting_with(-1), axis=1)
    seated = scored.before.seated(matches[0])
    return array.take(list(map(seated.index, rules.seating.seats)), axis=2)


def outcomes_of_replays(replays: Sequence[Sequence[Array]]) -> Outcomes:
    """Join the rounds of each replay of the same matches, as `outcomes_by_round` gave them."""
    fields, matches, players = replays[0][0].shape
    joined = np.zeros((fields, len(replays), matches, max(map(len, replays)), players), np.int16)
    for replay, rounds in enumerate(replays):
        for number, round in enumerate(rounds):
            joined[:, replay, :, number] = round
    return Outcomes._make(joined)


def joined_outcomes(parts: Sequence[Outcomes]) -> Outcomes:
    """Join the outcomes of different matches, padding the shorter ones with empty rounds."""
    longest = max(part.played.shape[2] for part in parts)
    padded = [np.pad(part, [(0, 0)] * 3 + [(0, longest - part.played.shape[2]), (0, 0)]) for part in parts]
    return Outcomes._make(np.concatenate(padded, axis=2))
