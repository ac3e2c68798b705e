"""Runs every kernel at every decision of every game, and prints what they answered."""

import json

import numba
import numpy as np

from cbsim.advice.advise import pose, weigh_quietly
from cbsim.engine.lanes import store
from cbsim.games.policies import KINDS, read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.games.view import position_of, view_of
from cbsim.learn.selfplay import SelfPlay
from cbsim.studies.bench import bench
from tests.helpers import moves_of, played_deals

answers = {}
for name in GAMES:
    game = load_game(name, "bhoos" if name == "callbreak" else None)
    found = answers[name] = {
        policy: speed.checksum for policy, speed in bench(game, KINDS, 500, 1, 1).items()
    }
    for turn, (deal, _) in enumerate(moves_of(game, played_deals(game, ["strong"] * 4, 1), 0)):
        if deal.decision and (deal.decision not in found or turn % 9 == 0):
            advice = weigh_quietly(pose(game, position_of(game, view_of(game, deal))), "basic", None, 32, 1)
            found.setdefault(deal.decision, []).append([outlook.expected_score for outlook in advice.options])
    table = SelfPlay(game, read_policy(game, "strong").weights, 0, 1)
    lessons = [*table.card_lessons(1, 20), *map(table.model_lessons, range(len(game.models)))]
    found["lessons"] = [int(part.offered.sum()) for part in lessons]

if numba.config.BOUNDSCHECK:
    try:
        numba.njit(lambda rows: store(rows, 1, 0))(np.zeros((2, 32), np.int16)[:1])
    except IndexError:
        answers["catches a stray vector"] = True
print(json.dumps(answers))
