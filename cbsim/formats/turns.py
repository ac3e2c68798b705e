"""This goes once nothing uses it."""

from cbsim.formats.records import Record
from cbsim.rules.auction import Turn
from cbsim.rules.state import State


def hand_is_known(state: State, seat: int) -> bool:
    return state.rules.trick_rules.hand_size in (len(state.dealt[seat]), len(state.hand(seat)))


def known_turns(record: Record) -> list[Turn]:
    return record.log.known_turns
