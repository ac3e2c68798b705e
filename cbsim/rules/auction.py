"""Replaying an auction that a user or a file describes."""

from collections.abc import Iterable
from typing import NamedTuple

from cbsim.errors import AgainstTheRules
from cbsim.rules.actions import AUCTION_DECISIONS, CONCEDE, Action, Decision, action_named, describe_choices
from cbsim.rules.state import State
from cbsim.words import counted, quoted


class Turn(NamedTuple):
    state: State  # before the action
    action: Action


def replay_calls(state: State, names: Iterable[str]) -> tuple[list[Turn], State]:
    """Return each turn of an auction and the state that it leads to. Refuse a call that is not legal."""
    rules, turns = state.rules, []
    noun = rules.spec.decisions[0] if rules.spec.decisions else Decision.CALL
    said_for_form = False  # which may happen once
    for name in names:
        if state.decision is Decision.BLIND and not action_named(name, state.legal_actions()):
            looked, state = take_unspoken_actions(state)
            turns += looked
        is_concession = state.decision is Decision.TRUMP and name == str(CONCEDE)
        if state.decision not in (*AUCTION_DECISIONS, Decision.BLIND) and not is_concession:
            if not said_for_form and rules.reporting.is_said_for_form(state, name):
                said_for_form = True
                continue
            so_far = counted(len(state.calls) + said_for_form, noun)
            raise AgainstTheRules(f"the auction ends after {so_far}, so {quoted(name)} is one too many.")
        legal = rules.reporting.reported_actions(state)
        action = action_named(rules.reporting.synonyms(state).get(name, name), legal)
        if action is None:
            choices = "choices were" if len(legal) > 1 else "only choice was"
            reason = rules.reporting.reason_against(state, name) or f"its {choices} {describe_choices(legal)}"
            raise AgainstTheRules(
                f"seat {state.to_move + 1} cannot have {past_tense(noun)} {quoted(name)}: {reason}."
            )
        turns.append(Turn(state, action))
        state = state.apply(action)
    return turns, state


def take_unspoken_actions(state: State) -> tuple[list[Turn], State]:
    """Return the turns that go without saying from here, and the state that they lead to."""
    turns = []
    while action := state.rules.reporting.unspoken_action(state):
        turns.append(Turn(state, action))
        state = state.apply(action)
    return turns, state


def past_tense(decision: Decision) -> str:
    """Return "called" or "bid", for the decision of an auction."""
    return "called" if decision is Decision.CALL else "bid"


def why_not_played(state: State) -> str:
    """Return a clause on why a deal has ended before its first card."""
    if state.is_redealt:
        total = sum(call.amount for call in state.calls)
        return f"the calls come to only {total}, and the cards are dealt again"
    return "the declarer concedes, and is set" if CONCEDE in state.calls else "the deal is thrown in"


def why_play_has_not_begun(state: State) -> str:
    """Say what is missing from a deal whose cards are given before its earlier decisions are."""
    decision = state.decision
    if decision is None:
        return "the deal was thrown in"
    if state.rules.spec.bids_tricks:
        noun = state.rules.spec.first_decision
        return f"only {len(state.calls)} of the seats have a {noun}: give all four {noun}s"
    missing = "the auction is not over" if decision in AUCTION_DECISIONS else f"the {decision} is not given"
    return f"{missing}: it is for seat {state.to_move + 1} to decide"
