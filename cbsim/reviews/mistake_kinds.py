"""Naming a mistake as a player would, by how the option that was chosen differs from the best one.

A review groups each player's mistakes by these names, and shows them in its tables, chart and JSON.
"""

from cbsim.positions.question import Question
from cbsim.rules.actions import BLIND_NIL, DEFEND_ALONE, NIL, PASS, Action, Decision
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import Card


def kind_of_mistake(question: Question, chosen: Action, best: Action) -> str:
    """Return what a player would call the fault, such as "leading too low"."""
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
