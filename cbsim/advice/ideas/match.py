"""The idea `match`: giving up points in this deal for a better chance of winning the match, and the sum.

The sum is taken from the playouts. Among the deals in which the choice decides the match, it gives the totals
that come about most often.
"""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.ideas.idea import Claim, Idea, Proof
from cbsim.advice.ideas.spot import Spot
from cbsim.advice.search.figures import ActionStatistics
from cbsim.advice.search.objective import NEGLIGIBLE
from cbsim.advice.why.tricks import ByDeal
from cbsim.phrases import capitalised, phrase
from cbsim.present.wording import in_points, percent
from cbsim.rules.actions import Action
from cbsim.rules.scoreboard import match_winners
from cbsim.rules.scoring import score_sign

CLEAR_LEAD = 2  # the standard errors by which the rival must be better for points
# The match is also the idea if the rival throws it away: that is, if some option that is worse for points
# wins the match this much more often.
THROWS_THE_MATCH = 0.15
# The sum is given only if deals that end the match account for this share of the gain in its chance.
DECIDED_NOW = 0.5


class _Ends(NamedTuple):
    """How the match stands after each deal that follows one action."""

    totals: NDArray[np.int64]  # [deal, seat], in turn order from ours
    is_won: ByDeal
    is_lost: ByDeal


def play_for_the_match(spot: Spot) -> Claim | None:
    evaluation, rows = spot.evaluation, spot.evaluation.statistics
    if evaluation.objective != "win" or not spot.question.position.standing.in_match:
        return None
    rival = max(spot.rivals, key=lambda action: _points(spot, rows[action])[0])
    (ours, our_error), (theirs, their_error) = _points(spot, rows[spot.best]), _points(spot, rows[rival])
    least = max(CLEAR_LEAD * math.hypot(our_error, their_error), NEGLIGIBLE * spot.rules.scoring.stake)
    is_sacrifice = theirs - ours > least
    is_trap = any(rows[other].win - rows[rival].win >= THROWS_THE_MATCH for other in spot.rivals)
    if evaluation.is_sound(rival) or not (is_sacrifice or is_trap):
        return None
    cost = f", though it costs {theirs - ours:.{1 if theirs - ours >= 1 else 2}f} points on average"
    sentences = phrase("Play for the match{}. {}", cost if is_sacrifice else "", _sum(spot, rival))
    proof = Proof("you win the match {} of the time", rows[spot.best].win, rows[rival].win, is_chance=True)
    return Claim(Idea.MATCH, sentences, rival, proof)


def _points(spot: Spot, row: ActionStatistics) -> tuple[float, float]:
    """Return what an option would be worth if there were no match, and the standard error of that."""
    if spot.evaluation.usual_objective == "score":
        return score_sign(spot.rules.trick_rules) * row.expected_score, row.stderr
    return row.expected_margin, row.margin_stderr


def _ends(spot: Spot, action: Action) -> _Ends:
    position, results = spot.question.position, spot.worlds.after(action)
    totals = results.scores.astype(np.int64) + np.array(position.standing.totals_from(position.me), np.int64)
    is_last = np.full(len(totals), position.standing.round == position.standing.rounds)
    if decided := match_winners(spot.rules, totals, results.events, is_last):
        shares, goes_on = decided
        return _Ends(totals, shares[:, 0] > 0, (shares[:, 0] == 0) & ~goes_on)
    return _Ends(totals, *np.zeros((2, len(totals)), bool))


def _sum(spot: Spot, rival: Action) -> str:
    """Return the sentence that shows how the totals make the advised action better than its rival."""
    advised, other, share = _ends(spot, spot.best), _ends(spot, rival), spot.worlds.share
    wins, saves = advised.is_won & ~other.is_won, other.is_lost & ~advised.is_lost
    rows = spot.evaluation.statistics
    if max(share(wins), share(saves)) <= DECIDED_NOW * max(rows[spot.best].win - rows[rival].win, 0):
        return _state_of_the_match(spot)
    is_win = share(wins) >= share(saves)
    deciding = wins if is_win else saves
    pair = [(spot.best, advised), (rival, other)]
    (action, ends), (otherwise, other_ends) = pair if is_win else pair[::-1]
    totals, other_totals = _usual_totals(spot, ends.totals, other_ends.totals, deciding)
    turns, how = _how_it_ends(spot, totals, is_win)
    is_outright = (spot.worlds.after(action).events & spot.rules.match.winning_event).any(axis=1)
    if share(deciding & is_outright) > share(deciding) / 2:  # then the totals do not matter
        how, other_totals = f"{'you' if is_win else 'another player'} can win the match outright", totals
    when, instead = (
        spot.question.game.text.as_condition(spot.question.decision, each) for each in (action, otherwise)
    )
    sentence = capitalised(phrase("{}, {} ({} of deals)", when, how, percent(share(deciding))))
    if other_totals[turns] == totals[turns]:
        return sentence + "."
    whose = "your" if turns in spot.measures.ours else "their"
    return phrase(
        "{}; {}, {} total would be {}.", sentence, instead, whose, in_points(spot.rules, other_totals[turns])
    )


def _usual_totals(
    spot: Spot, first: NDArray[np.int64], second: NDArray[np.int64], among: ByDeal
) -> list[list[int]]:
    """Return the pair of totals, one after each action, that the marked deals most often end with."""
    pairs, pair_of_deal = np.unique(np.stack([first, second], axis=1)[among], axis=0, return_inverse=True)
    return list(pairs[np.bincount(pair_of_deal.ravel(), spot.worlds.weights[among]).argmax()].tolist())


def _how_it_ends(spot: Spot, totals: list[int], is_win: bool) -> tuple[int, str]:
    """Return the seat whose total decides the match, and a clause on how that total moves."""
    rules, position = spot.rules, spot.question.position
    before, sign = position.standing.totals_from(position.me), score_sign(rules.trick_rules)
    leader = max(spot.measures.theirs, key=lambda turns: sign * totals[turns])
    ours, theirs = in_points(rules, totals[0]), f"{_name(spot, leader)}'s {in_points(rules, totals[leader])}"
    place = ("behind", "level with", "ahead of")[1 + np.sign(sign * (totals[0] - totals[leader]))]
    if position.standing.rounds:
        turns, result = 0, f" and finish {place} {theirs}"
    elif sign > 0:
        turns, result = 0 if is_win else leader, " and win the match"
    else:  # the highest total ends the match, and the lowest wins it
        turns = max(rules.seating.seats, key=totals.__getitem__)
        result = f", which ends the match with your {ours} {place} {theirs}"
    start, end = (in_points(rules, each[turns]) for each in (before, totals))
    move = f"stay on {end}" if start == end else f"go from {start} to {end}"
    return turns, f"{_name(spot, turns)} can {move}{result}"


def _state_of_the_match(spot: Spot) -> str:
    rules, position = spot.rules, spot.question.position
    totals, sign = position.standing.totals_from(position.me), score_sign(rules.trick_rules)
    leader = max(spot.measures.theirs, key=lambda turns: sign * totals[turns])
    ours, theirs = (in_points(rules, totals[turns]) for turns in (0, leader))
    lead = sign * (totals[0] - totals[leader])
    verb = "lead" if lead > 0 else "trail" if lead < 0 else "are level with"
    who = "them" if spot.partner else spot.question.seat_name(leader)
    return f"You {verb} {who}, {ours} to {theirs}."


def _name(spot: Spot, turns: int) -> str:
    if spot.partner is None:
        return spot.question.seat_name(turns)
    return "your side" if turns in spot.measures.ours else "the other side"
