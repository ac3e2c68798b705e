"""The line that says what has been learnt of the other players, in `cbsim follow` and on the page."""

from collections.abc import Callable, Sequence

from cbsim.advice.search.settings import Opponents
from cbsim.games.game import Game
from cbsim.games.named_policies import opponent_names
from cbsim.players.memory import TableMemory, is_stranger
from cbsim.policy.levels import boldness_in_a_word
from cbsim.policy.style import Style
from cbsim.rules.actions import AUCTION_DECISIONS
from cbsim.words import counted, listed, plural

SURE_ENOUGH = 0.8  # a thing is said of a player if it is true of this share of the styles that it may have

# What can be said of a player's cards, after a subject in the singular and in the plural. The first that is
# sure enough is said. Each limit lies between the numbers of two levels.
_WAYS_OF_PLAYING: dict[tuple[str, str], Callable[[Style], bool]] = {
    ("plays like strong", "play like strong"): lambda style: (
        style.play_by_rule < 0.15 and style.play_noise < 0.06 and style.slip < 0.02
    ),
    ("plays mostly by rule of thumb", "play mostly by rule of thumb"): lambda style: (
        style.play_by_rule > 0.55
    ),
    ("often plays unexpected cards", "often play unexpected cards"): lambda style: style.slip > 0.04,
    ("plays partly by rule of thumb", "play partly by rule of thumb"): lambda style: (
        style.play_by_rule > 0.15
    ),
}


def learnt_sentence(game: Game, memory: TableMemory, named: Opponents, me: int) -> str | None:
    """Return what advice has learnt, by the seats of the deal in which we have seat `me`, if it uses any."""
    seats = game.rules.seating.starting_with(me)[1:]
    learnt = {
        seat: impression
        for seat, name, impression in zip(seats, opponent_names(named), memory.impressions, strict=True)
        if is_stranger(name) and impression.deals
    }
    if not learnt:
        return None
    alike: dict[tuple[tuple[str, str], ...], list[int]] = {}
    for seat, impression in sorted(learnt.items()):
        if traits := _traits(game, impression.likely_styles(game.spec.bold_strangers)):
            alike.setdefault(traits, []).append(seat)
    clauses = [
        f"{listed(game.rules.seating.name_of(seat, me) for seat in seats)} "
        + listed(trait[len(seats) > 1] for trait in traits)
        for traits, seats in alike.items()
    ]
    deals = counted(max(impression.deals for impression in learnt.values()), "deal")
    return f"Learnt from {deals}: {'; '.join(clauses) or 'nothing stands out yet'}."


def _traits(game: Game, styles: Sequence[Style]) -> tuple[tuple[str, str], ...]:
    """Return what is clear about a player's calls, and then about its cards."""
    traits, call = [], game.spec.first_decision
    if call in AUCTION_DECISIONS and (word := boldness_in_a_word(styles)):
        traits.append((f"{plural(call)} {word}ly", f"{call} {word}ly"))
    sure = [
        way for way, fits in _WAYS_OF_PLAYING.items() if sum(map(fits, styles)) >= SURE_ENOUGH * len(styles)
    ]
    return (*traits, *sure[:1])
