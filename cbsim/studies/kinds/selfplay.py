"""Deals played straight through, with one seat watched."""

import numpy as np

from cbsim.cards import SEATS
from cbsim.engine import deals as rows
from cbsim.engine.dealing import Dealing
from cbsim.engine.deals import Deals
from cbsim.engine.policy import line_up
from cbsim.engine.rng import stream
from cbsim.games.playout import draw, play_out, seat_policies
from cbsim.games.policies import read_policy
from cbsim.studies.kinds.base import Study


def watched_deals(study: Study, recipe: Dealing, block: tuple[int, int]) -> Deals:
    """The study's player has the recipe's first hand, in each seat in turn, and makes its own call."""
    game, me, opponents = study.table_for_one
    lineup, (mine, theirs) = line_up([read_policy(game, me), read_policy(game, opponents)])
    deals = draw(game, recipe, None, block[1], stream(study.seed, "deal", block[0]))
    seat_policies(deals, mine, theirs)
    play_out(game, deals, lineup, stream(study.seed, "play", block[0]))
    return deals


def watched(deals: Deals, first: int, number: int, step: int = 1) -> np.ndarray:
    """The watched seat's entry in rows that go by seat, for the first so many deals."""
    by_seat = rows.rows_of(deals, first, SEATS * step)[::step]
    return np.array(by_seat[rows.row_of(deals, rows.ME)[:number], np.arange(number)], np.int64)
