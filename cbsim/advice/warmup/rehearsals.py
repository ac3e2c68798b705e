"""A helper process: it runs each `Rehearsal` that no other process is already compiling."""

import gc
import json
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable

from cbsim.advice.request import answer, request_for
from cbsim.advice.search.settings import Settings
from cbsim.advice.warmup.helpers import Part, Rehearsal
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import MIXED, read_policy
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.holders import count_holders
from cbsim.kernel.simd import cache
from cbsim.kernel.simd.rng import rng_stream
from cbsim.kernel.tally import Tally
from cbsim.kernel.win_chance import match_outlook
from cbsim.rules.match import Standing
from cbsim.rules.rules import State
from cbsim.rules.view import position_of, view_of

DEALS = 32
# Work that is done ahead gives way to the user's. It must not starve, since they may be waiting for it.
NICENESS = 10
PAUSE_SECONDS = 0.05  # before trying again a rehearsal that another process was in the middle of


def _simulator(game: Game, policy: str) -> Simulator:
    return Simulator(game, [read_policy(game, policy)])


def _play(game: Game) -> None:
    _simulator(game, "random").play_cards(DealBatch.empty(1), rng_stream())


def _tally(game: Game) -> None:
    batch, rules = DealBatch.empty(1), game.rules
    game.kernel.start_play(batch.rows)
    Tally(
        rules,
        match_outlook(rules, rules.match.odds, Standing.start(rules.seating), 0),
        1,
        batch,
        measures_win=True,
    ).record(0, batch)
    count_holders(batch, in_play=False)


def _dealing(game: Game) -> None:
    draw_fresh_deals(game, 1, rng_stream())


def _steps(game: Game) -> None:
    _simulator(game, "random").take_steps(DealBatch.empty(1), rng_stream(), range(len(game.kernel.steps)))


def _networks(game: Game) -> None:
    _simulator(game, MIXED)


def _turns(game: Game) -> list[State]:
    """Return the turns of a deal that goes on to the play."""
    batch = draw_fresh_deals(game, DEALS, rng_stream())
    _simulator(game, MIXED).play_out(batch, rng_stream())
    logs = (kernel_log(game, batch.deal(index)) for index in range(DEALS))
    return [state for state, _ in next(log for log in logs if log.state.play).turns]


def _advise(game: Game, state: State) -> None:
    position = position_of(game.rules, view_of(state))
    answer(request_for(game, position, Settings(deals=DEALS)), why=len(state.legal_actions()) > 1).to_dict()


def _calls(game: Game) -> None:
    """Advise on the first decision of each kind before the play. In a game with none, that is the lead."""
    turns = _turns(game)
    for state in {
        each.decision: each for each in reversed(turns) if not each.play or each is turns[0]
    }.values():
        _advise(game, state)


def _cards(game: Game) -> None:
    """Advise on a card in mid-deal, which reads the calls and the play, and learns a plan."""
    choices = [each for each in _turns(game) if each.play and len(each.legal_actions()) > 1]
    _advise(game, choices[len(choices) // 2])


_PARTS: dict[Part, Callable[[Game], None]] = {
    "play": _play,
    "tally": _tally,
    "dealing": _dealing,
    "steps": _steps,
    "networks": _networks,
    "calls": _calls,
    "cards": _cards,
}


def rehearse(rehearsal: Rehearsal) -> None:
    _PARTS[rehearsal.part](load_game(rehearsal.game, rehearsal.rules))
    rehearsal.receipt.touch()


def _end_with_parent() -> None:
    sys.stdin.buffer.read()
    os._exit(0)


def main() -> None:
    listed, is_urgent = json.loads(sys.argv[1])
    threading.Thread(target=_end_with_parent, daemon=True).start()
    if not is_urgent and hasattr(os, "nice"):
        os.nice(NICENESS)
    cache.waits_for_others = False
    gc.disable()  # each compile collects its own garbage
    to_do = deque(Rehearsal(*each) for each in listed)
    while to_do:
        rehearsal = to_do.popleft()
        try:
            if not rehearsal.receipt.exists():
                rehearse(rehearsal)
        except cache.BeingCompiled:
            to_do.append(rehearsal)
            time.sleep(PAUSE_SECONDS)
    os._exit(0)


if __name__ == "__main__":
    main()
