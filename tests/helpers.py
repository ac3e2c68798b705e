import os
import subprocess
import sys

from hypothesis import strategies as st

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.dealing import dealing
from cbsim.engine.policy import line_up
from cbsim.engine.rng import stream
from cbsim.games.playout import draw, play_out
from cbsim.games.policies import KINDS, read_policy
from cbsim.games.registry import load_game

HAND = "AH 4H KD QD 7D QS 9S 7S 5S 3S 6C 4C 2C"
COMMAND = [sys.executable, "-m", "cbsim"]

seeds = st.integers(0, 2**32)
tables = st.lists(st.sampled_from(list(KINDS)), min_size=SEATS, max_size=SEATS)


@st.composite
def games(draw_from):
    """Call Break under any mixture of house rules."""
    rules = {
        rule.name: draw_from(st.sampled_from(list(rule.values)))
        for rule in load_game().rulebook.house_rules
        if rule.name != "rounds"
    }
    rules["min-call"], rules["max-call"] = sorted([rules["min-call"], rules["max-call"]])
    return load_game(rules=rules)


def seat_players(game, deals, names):
    lineup, indices = line_up([read_policy(game, name) for name in names])
    for seat, index in enumerate(indices):
        deals[:, rows.POLICY + seat] = index
    return lineup


def played_deals(game, names, number, seed=0, recipe=None):
    deals = draw(game, recipe or dealing(13), 0, number, stream(seed, "test deals"))
    play_out(game, deals, seat_players(game, deals, names), stream(seed, "test play"))
    return deals


def moves_of(deals, index):
    """One deal's calls and cards, as the plain rules write them."""
    calls = [str(call) for call in rows.rows_of(deals, rows.CALL)[:, index]]
    return [*calls, *rows.cards_played(deals, index)]


def process(*args, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, args)], env=os.environ | environment, capture_output=True, text=True, timeout=240
    )
