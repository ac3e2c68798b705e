"""Working out from a match's totals what a user or a file left unsaid: the round, the bags, or its end.

People remember the score and little else. But a Spades total ends in its side's bags, Hearts' totals grow by
26 a deal, and in Oh Hell the size of the hand leaves only a round or two to choose from.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

from cbsim.errors import InputError, Remedy, Setting
from cbsim.rules.match import Match, Setup, Standing
from cbsim.rules.rules import Rules

# When two rounds deal hands of the same size, the totals must make one of them this many times as likely as
# the other. Otherwise the user is asked which it is.
CLEARLY_LIKELIER = 20
# The standard deviation of what one deal of Oh Hell adds to the sum of all the totals. It is taken to be
# about the score of one exact bid.
SPREAD_OF_A_DEAL = 12


def target_is_reached(rules: Rules, totals: Sequence[int]) -> bool:
    """Return whether these totals have ended a match to a target. Two sides that are level play on."""
    sides_are_level = rules.seating.partners and len(set(totals)) == 1
    return bool(rules.match.target) and max(totals) >= rules.match.target and not sides_are_level


def is_open_ended(rules: Rules, standing: Standing) -> bool:
    """Return whether deals go on for as long as the players like, with neither a last round nor a target."""
    return standing.rounds is None and not rules.match.target


def bags_shown_by(rules: Rules, totals: Sequence[int]) -> tuple[int, ...] | None:
    """Return the bags that go with each total, or None if these rules let a total hide them."""
    if not (rules.scoring.has_bags and any(totals)):
        return (0,) * len(totals)
    carried = tuple(bags for bags in map(rules.scoring.bags_shown_by, totals) if bags is not None)
    return carried if len(carried) == len(totals) else None


def round_shown_by(rules: Rules, totals: Sequence[int], has_pass: bool = False) -> int | None:
    """Return the next round, if its setup matters and the totals show how many deals have been played.

    If the deal is known to have a pass, rounds without one are ruled out.
    """
    match = rules.match
    if not (match.count_deals and any(totals) and len(match.setups) > 1):
        return None
    rounds = (deals + 1 for deals in match.count_deals(totals))
    return next(
        (each for each in rounds if not has_pass or match.setup_of(each)["direction"] != "none"), None
    )


def setup_shown_by(rules: Rules, totals: Sequence[int], has_pass: bool = False) -> Setup | None:
    """Return the setup of the round that `round_shown_by` finds, such as the direction of Hearts' pass."""
    round = round_shown_by(rules, totals, has_pass)
    return None if round is None else rules.match.setup_of(round)


def with_round_of_hand(rules: Rules, standing: Standing) -> Standing:
    """Return the standing with the round that the size of these rules' hand shows, as it does in Oh Hell.

    A round that the user gave is kept, and is refused if it deals another number of cards.
    """
    match, hand_size = rules.match, rules.trick_rules.hand_size
    if not match.usual_totals:
        return standing
    if standing.round_is_assumed:
        return replace(standing, round=round_by_totals(match, hand_size, sum(standing.totals)))
    if standing.rounds == match.length > 1 and standing.round not in match.rounds_with(hand_size):
        dealt = match.setup_of(standing.round)["hand_size"]
        raise InputError(f"round {standing.round} deals {dealt} cards, but the hand has {hand_size}.")
    return standing


def round_by_totals(match: Match, hand_size: int, total: int) -> int:
    """Return which of the rounds that deal this many cards best fits the sum of all the totals."""
    points_off = {round: abs(total - match.usual_totals[round - 1]) for round in match.rounds_with(hand_size)}
    nearest, *others = sorted(points_off, key=points_off.__getitem__)
    if not others:
        return nearest
    # Take the sum as normally distributed, with a variance that grows with each deal played.
    first, second = sorted([nearest, others[0]])
    variance = SPREAD_OF_A_DEAL**2 * (second - 1)
    log_odds = (points_off[others[0]] ** 2 - points_off[nearest] ** 2) / (2 * variance)
    is_first_deal = total == 0 and first == 1
    if log_odds < math.log(CLEARLY_LIKELIER) and not is_first_deal:
        raise InputError(
            f"by the hand and the scores, this could be round {first} or round {second}.",
            "round",
            Remedy("Say which, as in {}.", Setting("round", str(first))),
        )
    return nearest
