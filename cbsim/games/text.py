"""`Text`: the words that are particular to a game, both for reading its calls and for wording advice."""

from collections.abc import Mapping, Sequence
from typing import Generic, NamedTuple

from cbsim.phrases import phrase
from cbsim.rules.actions import AUCTION_DECISIONS, Action, ActionKind, Decision
from cbsim.rules.cards import SUIT_NAMES, Hand
from cbsim.rules.position import Position
from cbsim.rules.rules import RulesT, State


class Remarks(NamedTuple):
    """Extra sentences for an answer, and extra keys for its JSON."""

    sentences: Sequence[str] = ()
    json_keys: Mapping[str, object] = {}
    details: Sequence[str] = ()  # sentences that only the full answer has room for


class Text(Generic[RulesT]):
    """The defaults suit a game with no events of its own, whose calls are typed just as they are named."""

    made_heading = "Make"  # the heading of the column that gives the chance of the event `MADE`
    event_headings: tuple[str, ...] = ()  # likewise, one for each of `Scoring.events`
    # Each event as a clause that can come before "40% of the time", such as "your side is set". Explanations
    # never mention an event that has no clause.
    made_clause = attempted_clause = ""  # a game that bids tricks needs neither
    event_clauses: tuple[str, ...] = ()
    distribution_title = ""  # the title of the chart of `Scoring.distribution`
    most_listed: int | None = None  # the most options that an answer lists for a decision before the play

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

    def as_condition(self, decision: Decision, action: Action) -> str:
        """Return an action as the start of a sentence on what follows: "after QS" or "if you order it up"."""
        if action.kind is ActionKind.PLAY:
            return f"after {action}"
        if self.rules.spec.bids_tricks and decision in AUCTION_DECISIONS:
            return phrase("with {}", action)
        return f"if you {self.instruction(decision, action).replace(', alone', ' alone')}"

    def setup_phrase(self) -> str | None:
        """Return a few words for the line that sums up a position, such as "passing left"."""
        return None

    def announcements(self, state: State, me: int) -> list[str]:
        """Return what a seat is told as a deal begins, beside the turned card."""
        return []

    def contract(self, state: State, me: int | None) -> str | None:
        """Return the contract, such as "seat 2 declares at 25", in a game whose auction leads to one."""
        return None

    def remarks(self, position: Position, state: State, losses: Mapping[Action, float]) -> Remarks:
        """Return what else an answer should say. `losses` has each action's loss to the best, best first."""
        return Remarks()

    def kinds_of_hand(self, hand: Hand) -> tuple[str, ...]:
        """Return the categories of this hand, such as "spades: 5 or more", by which `batch` groups losses."""
        return ()
