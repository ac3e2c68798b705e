"""Naming a mistake as a player would: by the idea that was missed, or else by how the choice was wrong.

A review groups each player's mistakes by these names, and shows them in its tables, chart and JSON.
"""

from cbsim.advice.ideas.idea import Idea
from cbsim.advice.ideas.spot import FAIR_SHARE
from cbsim.advice.search.evaluation import Evaluation
from cbsim.positions.question import Question
from cbsim.rules.actions import BLIND_NIL, DEFEND_ALONE, NIL, PASS, Action, Decision
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import Card

# The ideas of the auction are not here, since "calling too high" says more than "miscounting tricks" would.
_MISSED = {
    Idea.MATCH: "not playing for the match",
    Idea.COVER_NIL: "not covering partner's nil",
    Idea.SET: "missing a set",
    Idea.STOP_MOON: "not stopping a moon",
    Idea.SHOOT_MOON: "missing a moon",
    Idea.AVOID_BAGS: "taking bags",
    Idea.CASH: "not cashing a winner",
    Idea.DRAW_TRUMPS: "not drawing trumps",
    Idea.FINESSE: "missing a finesse",
    Idea.ESTABLISH: "not setting up a suit",
    Idea.UNBLOCK: "blocking a suit",
    Idea.THROW_IN: "missing a throw-in",
    Idea.RUFF: "missing the right ruff",
    Idea.FORCE: "not forcing a ruff",
    Idea.WIN_TRICK: "not winning with the right card",
    Idea.KEEP_GUARD: "giving up a winner or its guard",
    Idea.LEAD_TO_PARTNER: "not leading to partner",
    Idea.LEAVE_TO_PARTNER: "overtaking partner",
    Idea.SMEAR: "not giving partner a counter",
    Idea.DUCK: "not ducking",
    Idea.EXIT: "not getting off lead",
    Idea.MAKE_VOID: "not making a void",
    Idea.UNLOAD: "keeping a dangerous card",
    Idea.DRIVE_OUT_QUEEN: "not driving out the queen",
}


def nearest_good_option(evaluation: Evaluation, chosen: Action) -> Action:
    """Return the best option, unless one that is more like the mistake is nearly as good.

    A player who throws an ace, when a ruff is only just better than a small discard, threw the wrong card.
    """
    play, rows = evaluation.question.state.play, evaluation.statistics
    if not (play and play.trick):
        return evaluation.best
    good = (action for action in rows if rows[action].loss < FAIR_SHARE * rows[chosen].loss)
    alike = (action for action in good if play.is_trump(action.card) == play.is_trump(chosen.card))
    return next(alike, evaluation.best)


def kind_of_mistake(question: Question, chosen: Action, best: Action, idea: Idea | None = None) -> str:
    """Return what a player would call the fault, such as "not drawing trumps" or "leading too low"."""
    if idea and idea in _MISSED:
        return _MISSED[idea]
    if question.state.play:
        return _kind_of_card(question.state.play, chosen.card, best.card)
    if chosen.cards:  # passing, returning or discarding
        return f"{question.decision}ing the wrong {'cards' if len(chosen.cards) > 1 else 'card'}"
    calling = "calling" if question.decision is Decision.CALL else "bidding"
    if BLIND_NIL in (chosen, best):
        return "bidding blind" if chosen == BLIND_NIL else "missing a blind nil"
    if DEFEND_ALONE in (chosen, best):
        return "defending alone" if chosen == DEFEND_ALONE else "not defending alone"
    if NIL in (chosen, best):
        return "bidding nil" if chosen == NIL else "missing a nil"
    if PASS in (chosen, best):
        return "passing too readily" if chosen == PASS else f"{calling} on too little"
    if chosen.amount != best.amount:
        return f"{calling} too {'high' if chosen.amount > best.amount else 'low'}"
    if chosen.suit != best.suit:
        return "naming the wrong trump"
    return "going alone" if chosen.alone else "not going alone"


def _kind_of_card(play: CardPlay, chosen: Card, best: Card) -> str:
    suit, height = play.ranking.suit, play.ranking.height
    too = "too high" if height[chosen] > height[best] else "too low"
    if not play.trick:
        if suit[chosen] == suit[best]:
            return f"leading {too}"
        if play.is_trump(chosen) or play.is_trump(best):
            return "leading trumps" if play.is_trump(chosen) else "not leading trumps"
        return "leading the wrong suit"
    if suit[chosen] == suit[play.trick[0]]:
        return f"following {too}"
    if play.is_trump(chosen):
        return f"ruffing {too}" if play.is_trump(best) else "ruffing needlessly"
    return "not ruffing" if play.is_trump(best) else "throwing the wrong card"
