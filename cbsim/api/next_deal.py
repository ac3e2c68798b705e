"""What comes after a deal that was told on the page: the next one's address, or the end of the match."""

from dataclasses import replace

import msgspec

from cbsim.api.address import Address
from cbsim.api.analysis import Analysis
from cbsim.api.follow import FollowedMatch
from cbsim.core.actions import Decision
from cbsim.experiments.scoresheet import Placing
from cbsim.formats.standing import read_standing
from cbsim.report.command import match_flags
from cbsim.search.settings import Settings


def after_deal(analysis: Analysis) -> Address | Placing:
    """Move the seat on and carry the scores, as `follow` does. The deal must be over."""
    address, game = analysis.address, analysis.deal.game
    standing = read_standing(game.rules, address.scores or None, address.round or None, address.bags or None)
    setup = game.rules.public_setup or {"hand_size": len(analysis.hand)}
    match = FollowedMatch(game, Settings(), analysis.deal.me, standing, setup)
    if placing := match.enter_deal(analysis.deal).placing:
        return placing
    me, standing = match.deal.me, match.deal.standing
    position = replace(analysis.deal.position, seat=me, standing=standing)
    flags = match_flags(game.rules, position, Decision.CARD, Settings(objective="win"))
    carried = {} if match.is_open_ended else {name: value for name, value in flags if name != "objective"}
    gone = dict.fromkeys(("hand", "moves", "versus", "scores", "round", "bags"), "")
    return msgspec.structs.replace(
        address, **gone | carried, **match.deal.game.rules.public_setup, seat=str(me + 1)
    )
