"""Learning a player's style from recorded deals."""

from collections.abc import Iterable

from cbsim.errors import InputError, unknown
from cbsim.formats.records import Record, player_named
from cbsim.plumbing.parallel import Progress
from cbsim.reviews.profile import Profile, StyleFitter
from cbsim.words import quoted


def fit_profile(records: Iterable[Record], player: str, progress: Progress | None = None) -> Profile:
    """Return the profile of a player, from the deals of one game in which their hand is known."""
    player = player_named(player)
    everyone: dict[str, None] = {}
    fitter, longest = StyleFitter(), None  # the game of their deal with the most cards
    for done, record in enumerate(records, 1):
        everyone |= dict.fromkeys(record.players)
        if player in record.players:
            fitter.add(record, record.players.index(player))
            longest = max(
                longest or record.game, record.game, key=lambda game: game.rules.trick_rules.hand_size
            )
        if progress:
            progress(done, 0)
    if longest is None:
        raise unknown("player", player, everyone)
    if not fitter.deals:
        raise InputError(
            f"no deal shows both the hand of {quoted(player)} and a choice made with it. "
            "Give the whole play, or add a hand line for that seat."
        )
    return fitter.profile(longest, player)
