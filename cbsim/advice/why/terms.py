"""What an explanation calls its two actions, the seats and its amounts."""

from cbsim.advice.why.explain import Explanation
from cbsim.positions.question import Question
from cbsim.rules.actions import Action, ActionKind
from cbsim.rules.cards import ACROSS, SEATS, without


def seat_name(question: Question, turn: int) -> str:
    """Return what to call the seat so many turns after the asking one."""
    if not turn:
        return "you"
    if turn == ACROSS and question.game.rules.trick_rules.partners:
        return "partner"
    if question.position.seat is None:
        return ("the next player", "the player across", "the previous player")[turn - 1]
    return f"seat {(question.position.me + turn) % SEATS + 1}"


def doing(instruction: str) -> str:
    """Return "passing QS" for "pass QS"."""
    verb, space, rest = instruction.replace(", alone", " alone").partition(" ")
    stem = "bidd" if verb == "bid" else verb.removesuffix("e")
    return f"{stem}ing{space}{rest}"


class Terms:
    """The advised action is the first, and the one that it is compared with the second."""

    def __init__(self, explanation: Explanation) -> None:
        versus = explanation.versus
        assert versus is not None
        self.explanation, self.evaluation = explanation, explanation.evaluation
        self.question, self.versus = self.evaluation.question, versus
        self.game, best = self.question.game, self.evaluation.best
        self.has_partner = self.game.rules.trick_rules.partners
        self.first, self.after_first = self._names(best, versus)
        self.second, self.after_second = self._names(versus, best)

    def _names(self, action: Action, other: Action) -> tuple[str, str]:
        """Return an action as a noun and as a condition. A pass is known by the cards that set it apart."""
        if action.kind is ActionKind.PLAY:
            return str(action), f"after {action}"
        if self.question.is_bid_of_tricks:
            return str(action), f"with {action}"
        distinct = action._replace(cards=without(action.cards, other.cards))
        instruction = self.game.text.instruction(self.question.decision, distinct)
        return doing(instruction), f"if you {instruction.replace(', alone', ' alone')}"

    def amount(self, value: float) -> str:
        if self.evaluation.objective == "win":
            return f"{100 * abs(value):.1f}%"
        return f"{abs(value):.{1 if abs(value) >= 1 else 2}f}"
