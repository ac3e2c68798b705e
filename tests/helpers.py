import itertools
import os
import subprocess
import sys

import numpy as np
import pytest
from hypothesis import strategies as st

import cbsim
from cbsim.cards import FULL_PACK, SEATS
from cbsim.engine import deals as rows
from cbsim.engine.policy import line_up
from cbsim.engine.rng import stream
from cbsim.games.playout import as_dealt, as_played, draw, fresh_dealing, play_out
from cbsim.games.policies import KINDS, read_policy
from cbsim.games.registry import find_game, load_game
from cbsim.games.view import view_of

HAND = "AH 4H KD QD 7D QS 9S 7S 5S 3S 6C 4C 2C"
COMMAND = [sys.executable, "-m", "cbsim"]
PACK = tuple(FULL_PACK.bit)

seeds = st.integers(0, 2**32)
tables = st.lists(st.sampled_from(list(KINDS)), min_size=SEATS, max_size=SEATS)


@st.composite
def games(draw_from, name="callbreak"):
    """A game under any mixture of house rules, in any round of a match."""
    rules = {
        rule.name: draw_from(st.sampled_from(list(rule.values)[:40]))
        for rule in find_game(name).rulebook.house_rules
        if rule.name not in ("rounds", "target")
    }
    if "min-call" in rules:
        rules["min-call"], rules["max-call"] = sorted([rules["min-call"], rules["max-call"]])
    return load_game(name, rules).in_round(draw_from(st.integers(1, 23)))


def seat_players(game, deals, names):
    lineup, indices = line_up([read_policy(game, name) for name in names])
    for seat, index in enumerate(indices):
        deals[:, rows.POLICY + seat] = index
    return lineup


def played_deals(game, names, number, seed=0, recipe=None, given=()):
    deals = draw(game, recipe or fresh_dealing(game), 0, number, stream(seed, "test deals"), dict(given))
    play_out(game, deals, seat_players(game, deals, names), stream(seed, "test play"))
    return deals


def moves_of(game, deals, index, standing=None):
    """Each state of one of the kernel's deals by the plain rules, with the move made; at the end, None."""
    written = rows.one_deal(deals, index)
    deal = as_dealt(game, written, standing)
    cards = iter(as_played(game, written, deal)[1])
    while deal.decision:
        move = next(cards) if deal.play else game.option_in(deal, written)
        yield deal, move
        deal = game.apply(deal, move)
    yield deal, None


def play_on(game, deal, moves):
    """After these moves, which must be legal. Commas split them."""
    for move in filter(None, map(str.strip, moves.split(","))):
        assert move in game.options(deal), f"{move} is not among {game.options(deal)}"
        deal = game.apply(deal, move)
    return deal


class Wrapped:
    """A policy that goes through the plain rules, because the arena cannot tell what it is."""

    def __init__(self, name):
        self.name, self.inner, self.views = name, cbsim.player(name), []

    def act(self, view):
        self.views.append(view)
        return self.inner.act(view)


def process(*args, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, args)], env=os.environ | environment, capture_output=True, text=True, timeout=240
    )


def assert_chance(happened, chance, rounding=5e-6):
    assert happened.mean() == pytest.approx(
        chance, abs=4 * np.sqrt(chance * (1 - chance) / happened.size) + rounding
    )


def positions_of(game, seed=0):
    """As a user would type them: one for each decision, and a card in mid-deal."""
    found = {}
    deals = played_deals(game, ["strong"] * 4, 32, seed)
    for deal, move in itertools.chain.from_iterable(moves_of(game, deals, lane) for lane in range(4)):
        view = view_of(game, deal) if deal.decision else None
        if not view or len(view.options) < 2 or (deal.play and len(view.played) < 5):
            continue
        first = view.played_by[0] - 1 if game.direction and view.played else 0  # in Hearts, seat 1 opens
        flags = {
            "calls": ",".join(view.calls),
            "turned": view.turned,
            "trump": view.trump,
            "direction": view.direction,
            "passed": " ".join(view.passed),
            "discarded": " ".join(view.passed),
            "received": " ".join(view.received),
            "meld": " ".join(
                f"{seat}:{' '.join(cards) or 'none'}" for seat, cards in enumerate(view.meld or (), 1)
            ),
        }
        flags = {flag: value for flag, value in flags.items() if value and flag in game.flags}
        flags |= {"seat": (view.seat - 1 - first) % 4 + 1} | (
            {"played": " ".join(view.played)} if view.played else {}
        )
        found.setdefault(view.decision, (" ".join(view.hand), flags, view, move))
    assert set(found) == {*game.decisions, "card"}
    return found
