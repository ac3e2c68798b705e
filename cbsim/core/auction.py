"""Replaying an auction that a user or a file describes."""

from collections.abc import Iterable
from typing import NamedTuple

from cbsim.core.actions import AUCTION_DECISIONS, Action, Decision, action_named, describe_choices
from cbsim.core.state import State
from cbsim.errors import AgainstTheRules, InputError
from cbsim.words import counted, quoted


class Turn(NamedTuple):
    state: State  # before the action
    action: Action


def replay_calls(state: State, names: Iterable[str]) -> tuple[list[Turn], State]:
    """Return each turn of an auction and the state that it leads to. Refuse a call that is not legal."""
    decisions = state.rules.spec.decisions
    noun = decisions[0] if decisions else Decision.CALL
    turns = []
    for name in names:
        if state.decision not in AUCTION_DECISIONS:
            so_far = counted(len(state.calls), noun)
            raise InputError(f"the auction ends after {so_far}, so {quoted(name)} is one too many.")
        legal = state.legal_actions()
        action = action_named(state.rules.synonyms(state).get(name, name), legal)
        if action is None:
            raise AgainstTheRules(
                f"seat {state.to_move + 1} cannot have {past_tense(noun)} {quoted(name)}: "
                f"its choices were {describe_choices(legal)}."
            )
        turns.append(Turn(state, action))
        state = state.apply(action)
    return turns, state


def past_tense(decision: Decision) -> str:
    """Return "called" or "bid", for the decision of an auction."""
    return "called" if decision is Decision.CALL else "bid"


def why_play_has_not_begun(state: State) -> str:
    """Say what is missing from a deal whose cards are given before its earlier decisions are."""
    decision = state.decision
    if decision is None:
        return "the deal was thrown in"
    if state.rules.spec.bids_tricks:
        return f"only {len(state.calls)} of the seats have a {decision}: give all four {decision}s"
    missing = "the auction is not over" if decision in AUCTION_DECISIONS else f"the {decision} is not given"
    return f"{missing}: it is for seat {state.to_move + 1} to decide"
