"""What comes after a deal that was told on the page: the next deal of its match, or a new match."""

from typing import NamedTuple

from msgspec.structs import replace

from cbsim.formats.standing import names_in_scores
from cbsim.games.scoresheet import Placing
from cbsim.play.followed_score import FollowedScore
from cbsim.present.wording import in_points
from cbsim.rules.cards import SEATS
from cbsim.web.address import Address
from cbsim.web.analysis import Analysis


class NextDeal(NamedTuple):
    address: Address  # with no hand yet
    placing: Placing | None = None  # if the match has ended, and so the address starts another


def after_deal(analysis: Analysis) -> NextDeal:
    """Move the seat on and carry the scores, as `follow` does. The deal must be over."""
    score, address = analysis.score, replace(analysis.address, hand="", moves="", versus="")
    then = score.after(analysis.deal)
    if then is score:  # the same seat deals again
        return NextDeal(address)
    if isinstance(then, FollowedScore):
        setup = then.new_deal().game.rules.public_setup
        return NextDeal(replace(address, seat=str(then.me + 1), **setup, **_standing_in_words(then)))
    seat = (score.me - 1) % SEATS + 1
    rounds, usual_rounds = score.standing.rounds, score.game.rules.match.rounds
    round = f"1/{rounds}" if rounds and rounds != usual_rounds else ""
    return NextDeal(
        replace(address, seat=str(seat), direction="", trump="", scores="", bags="", round=round), then
    )


def _standing_in_words(score: FollowedScore) -> dict[str, str]:
    rules, standing = score.game.rules, score.standing

    def by_name(values: list[str]) -> str:
        return ",".join(map("=".join, zip(names_in_scores(rules), values, strict=False)))

    round = f"{standing.round}/{standing.rounds}" if standing.rounds else str(standing.round)
    setups = rules.match.setups
    # A match to a target needs the deal's number only if its setup does not show what comes next.
    needs_round = not rules.match.target or any(setups.count(setup) > 1 for setup in setups)
    # Bags that the totals show are left out, so that they still fit if a total is corrected.
    needs_bags = (
        rules.scoring.has_bags and tuple(map(rules.scoring.bags_shown_by, standing.totals)) != standing.bags
    )
    return {
        "scores": by_name([in_points(rules, total) for total in standing.totals_from(score.me)]),
        "bags": by_name(list(map(str, standing.bags_from(score.me)))) if needs_bags else "",
        "round": round if needs_round else "",
    }
