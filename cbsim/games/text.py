"""The fourth of a game's five interfaces: the words that it needs, for reading and for showing."""

from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple

from cbsim.rules.actions import Action, ActionKind, Decision
from cbsim.rules.cards import SUIT_NAMES, Hand
from cbsim.rules.position import Position
from cbsim.rules.rules import RulesT
from cbsim.rules.state import State


class Remarks(NamedTuple):
    """What an answer adds for one game."""

    sentences: Sequence[str] = ()
    json_keys: Mapping[str, object] = {}


class Text(Generic[RulesT]):
    made_heading = "Make"  # over the chance of the event MADE
    event_headings: tuple[str, ...] = ()  # one for each of `Scoring.events`
    # The events as clauses that "40% of the time" can follow. Without one, an event is never a reason.
    made_clause = attempted_clause = ""  # a game that bids tricks needs neither
    event_clauses: tuple[str, ...] = ()
    distribution_title = ""  # for `Scoring.distribution`
    most_listed: int | None = None  # how many actions an answer lists, for a decision before the play

    def __init__(self, rules: RulesT) -> None:
        self.rules = rules

    def action_name(self, decision: Decision, written: str) -> str:
        """Return the name of the action that a user means by this lower-case word. Cards never come here."""
        return written

    def instruction(self, decision: Decision, action: Action) -> str:
        """Return an action as something to do, such as "bid 3" or "play QS"."""
        if action.kind is ActionKind.NAME:
            said = f"name {SUIT_NAMES[action.suit]}"
        elif action.kind is ActionKind.ORDER:
            said = "order it up"
        elif action.kind is ActionKind.PASS:
            said = "pass"
        else:
            said = f"{'play' if decision is Decision.CARD else decision} {action}"
        return f"{said}, alone" if action.alone else said

    def setup_phrase(self) -> str | None:
        """Return a few words for the line that sums up a position, such as "passing left"."""
        return None

    def announcements(self, state: State, me: int) -> list[str]:
        """Return what a seat is told as a deal begins, beside the turned card."""
        return []

    def contract(self, state: State) -> str | None:
        """Return who is trying to do what, where the calls do not say so plainly."""
        return None

    def remarks(self, position: Position, state: State, losses: Mapping[Action, float]) -> Remarks:
        """Return what else an answer should say, given each action's loss, best first."""
        return Remarks()

    def kinds_of_hand(self, hand: Hand) -> tuple[str, ...]:
        """Return the headings under which `batch` totals the cost of a player's choices with this hand."""
        return ()
