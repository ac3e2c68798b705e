"""Replaying an auction that a user or a file describes, and explaining why one did not lead to play.

Most callers reach the replay through `DealLog.after_calls`. The last methods of `Rules` say how loosely
each game's calls may be reported.
"""

from collections.abc import Iterable
from typing import NamedTuple

from cbsim.errors import AgainstTheRules
from cbsim.phrases import phrase
from cbsim.rules.actions import AUCTION_DECISIONS, CONCEDE, Action, Decision, action_named, describe_choices
from cbsim.rules.numbers import spelt
from cbsim.rules.rules import State
from cbsim.words import counted, quoted


class Turn(NamedTuple):
    """One action of a deal, with the state in which it was taken."""

    state: State
    action: Action


def replay_calls(state: State, names: Iterable[str]) -> tuple[list[Turn], State]:
    """Return each turn of an auction and the state that it leads to. Refuse a call that is not legal."""
    rules, turns = state.rules, []
    noun = rules.spec.first_decision if rules.spec.decisions else Decision.CALL
    had_formality = False  # one extra call is allowed after the auction ends: see `Rules.is_formality`
    for name in names:
        if state.decision is Decision.BLIND and not action_named(name, state.legal_actions()):
            looked, state = take_unspoken_actions(state)
            turns += looked
        is_concession = state.decision is Decision.TRUMP and name == str(CONCEDE)
        if state.decision not in (*AUCTION_DECISIONS, Decision.BLIND) and not is_concession:
            if not had_formality and rules.is_formality(state, name):
                had_formality = True
                continue
            so_far = counted(len(state.calls) + had_formality, noun)
            raise AgainstTheRules(f"the auction ends after {so_far}, so {quoted(name)} is one too many.")
        legal = rules.reported_actions(state)
        action = action_named(rules.synonyms(state).get(name, name), legal)
        if action is None:
            choices = "choices were" if len(legal) > 1 else "only choice was"
            reason = rules.reason_against(state, name) or f"its {choices} {describe_choices(legal)}"
            refused = f"seat {state.to_move + 1} cannot have {past_tense(noun)} {quoted(name)}"
            raise AgainstTheRules(phrase("{}: {}.", refused, reason))
        turns.append(Turn(state, action))
        state = state.apply(action)
    return turns, state


def take_unspoken_actions(state: State) -> tuple[list[Turn], State]:
    """Take the actions that players do not announce. Return those turns, and the state that they lead to."""
    turns = []
    while action := state.rules.unspoken_action(state):
        turns.append(Turn(state, action))
        state = state.apply(action)
    return turns, state


def past_tense(decision: Decision) -> str:
    """Return "called" or "bid", for the decision of an auction."""
    return "called" if decision is Decision.CALL else "bid"


def why_not_played(state: State) -> str:
    """Return a clause that says why a deal ended before any card was played."""
    if state.is_redealt:
        total = sum(call.amount for call in state.calls)
        return f"the calls come to only {total}, and the cards are dealt again"
    return "the declarer concedes, and is set" if CONCEDE in state.calls else "the deal is thrown in"


def why_play_has_not_begun(state: State) -> str:
    """Return a clause that says what is missing, when cards are reported but the play is not yet due."""
    decision = state.decision
    if decision is None:
        return "the deal was thrown in"
    if state.rules.spec.bids_tricks:
        noun, everyone = state.rules.spec.first_decision, spelt(state.rules.seating.size)
        return f"only {len(state.calls)} of the seats have a {noun}: give all {everyone} {noun}s"
    missing = "the auction is not over" if decision in AUCTION_DECISIONS else f"the {decision} is not given"
    return f"{missing}: it is for seat {state.to_move + 1} to decide"
