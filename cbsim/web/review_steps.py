"""A reviewed deal step by step: what is face up, and the page that analyses each position."""

from typing import Any

import msgspec

from cbsim.advice.search.settings import Settings
from cbsim.formats.records import Record
from cbsim.formats.turns import every_turn, hand_is_known
from cbsim.games.named_policies import fewest_names
from cbsim.play.news import action_sentence
from cbsim.rules.cards import SEATS
from cbsim.rules.state import State
from cbsim.rules.view import view_of
from cbsim.web.address import address_of
from cbsim.web.card_table import card_table


def steps_of(record: Record, me: int, settings: Settings) -> list[dict[str, Any]]:
    """Return the table before each action, and then as the deal was left."""
    game, turns = record.game, list(every_turn(record))
    known = [seat for seat in range(SEATS) if hand_is_known(record.state, seat)]
    changed = {turn.state.to_move for turn, is_known in turns if not is_known}  # and known only as played

    def step(state: State, mover_is_known: bool) -> dict[str, Any]:
        face_up = [seat for seat in known if state.play or seat not in changed]
        seat = state.to_move if mover_is_known else me
        address = None
        if state.decision and seat in face_up:
            # Three opponents are in turn order after the one who is judged.
            is_same_table = seat == me or len(fewest_names(settings.opponents)) == 1
            address = msgspec.to_builtins(
                address_of(view_of(state, seat), settings if is_same_table else Settings())
            )
        return {"table": card_table(game, state, me, record.players, face_up), "address": address}

    steps = [
        step(state, is_known) | {"action": action_sentence(game, state, action, None), "cards": action.cards}
        for (state, action), is_known in turns
    ]
    last = turns[-1][0].state.apply(turns[-1][0].action) if turns else record.state
    return [*steps, step(last, last.to_move in known) | {"action": None, "cards": ()}]
