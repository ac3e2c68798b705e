"""Learning a player's style from recorded deals."""

from collections.abc import Sequence

from cbsim.errors import InputError, unknown
from cbsim.experiments.profile import Profile, StyleFitter
from cbsim.formats.records import Record
from cbsim.parallel import Progress
from cbsim.words import quoted


def fit_profile(records: Sequence[Record], player: str, progress: Progress | None = None) -> Profile:
    """Return the profile of a player, from the deals of one game in which their hand is known."""
    everyone = dict.fromkeys(name for record in records for name in record.players)
    if player not in everyone:
        raise unknown("player", player, everyone)
    theirs = [record for record in records if player in record.players]
    fitter = StyleFitter()
    for done, record in enumerate(theirs, 1):
        fitter.add(record, record.players.index(player))
        if progress:
            progress(done, len(theirs))
    if not fitter.deals:
        raise InputError(
            f"no deal shows both the hand of {quoted(player)} and a choice made with it. "
            "Give the whole play, or add a hand line for that seat."
        )
    longest = max(theirs, key=lambda record: record.game.rules.trick_rules.hand_size)
    return fitter.profile(longest.game, player)
