"""Reading where a match stands when the user starts to follow it, which may be part of the way through.

The flags of `cbsim follow` and the fields of the page's address are both read here, so they mean the same.
"""

from dataclasses import replace

from cbsim.errors import AgainstTheRules
from cbsim.formats.notation.position import read_position
from cbsim.formats.notation.standing import read_followed_standing
from cbsim.games.game import Game
from cbsim.rules.match import Setup
from cbsim.rules.position import Position
from cbsim.rules.totals import setup_shown_by


def read_start(
    game: Game, scores: str | None, round: str | None, bags: str | None, **parts: str | None
) -> Position:
    """Return a position with no hand yet, but with the match's standing and any other `parts` given."""
    start = read_position(game, "", bags=bags, **parts)  # which refuses bags in a game that has none
    return replace(start, standing=read_followed_standing(game.rules, scores, round, bags))


def first_setup(game: Game, start: Position, has_pass: bool = False, may_guess: bool = False) -> Setup:
    """Return what is settled before the cards are dealt: where Hearts' pass goes, or Whist's rotating trump.

    If the user did not say, it is worked out from the totals, which show how many deals have been played.
    `has_pass` rules out the rounds in which no cards are passed.

    Where the totals do not settle it, an error asks for it. With `may_guess`, the setup of a match's first
    deal is taken instead. That suits the page, whose form shows the guess for the user to correct.
    """
    rules, totals = game.rules, start.standing.totals
    setup: Setup = start.public_parts
    for name in "direction", "trump":
        if name not in rules.public_setup and getattr(start, name):
            raise AgainstTheRules(
                f"under these rules no {name} is set before the deal, so leave it out.", field=name
            )
    if any(totals) and not all(getattr(start, name) for name in rules.public_setup):
        shown = setup_shown_by(rules, totals, has_pass)
        setup = shown or (setup if may_guess else game.inference.setup(start))
    return game.for_deal(setup).rules.public_setup
