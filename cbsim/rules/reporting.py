"""How a user may tell of the calls, which is looser than how the rules have them made."""

from collections.abc import Mapping

from cbsim.rules.actions import Action
from cbsim.rules.state import State


class Reporting:
    """The defaults suit a game whose calls are told just as they were made, and need no particular cards."""

    def reported_actions(self, state: State) -> tuple[Action, ...]:
        """Return what the seat to move may be said to have done, by a user who was at the table."""
        return state.legal_actions()

    def unspoken_action(self, state: State) -> Action | None:
        """Return any action that goes without saying, if the deal is said to have gone on from here."""
        return None

    def is_said_for_form(self, state: State, name: str) -> bool:
        """Return whether a call that is told after the auction's end is a forced one, which changes nothing.

        Refuse a call that the seat which was forced could not have made.
        """
        return False

    def reason_against(self, state: State, name: str) -> str | None:
        """Return why a call is not legal, where the list of those that are would not show it."""
        return None

    def synonyms(self, state: State) -> Mapping[str, str]:
        """Return other names that players use for the calls of this turn, each with the call's own."""
        return {}

    def check_hands(self, state: State) -> None:
        """Refuse cards that the calls rule out. A hand may be known in part, or as it was played."""
