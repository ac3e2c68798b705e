"""Runs every kernel at every decision of every game, and prints what they answered."""

import json
import random
import zlib
from dataclasses import replace

import numba
import numpy as np

from cbsim import Env
from cbsim.advice.search.evaluate import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.games.named_policies import POLICY_NAMES, read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.kernel.simd.lanes import store
from cbsim.positions.question import question_for_advice
from cbsim.rules.view import position_of, view_of
from cbsim.studies.bench import bench
from cbsim.studies.training.gradients import Temperatures, gradients_from
from cbsim.studies.training.selfplay import SelfPlay
from tests.helpers import played_deals, turns_of, with_small_cards

answers = {}
for name in GAMES:
    game = load_game(name, "bhoos" if name == "callbreak" else None)
    found = answers[name] = {
        policy: speed.checksum for policy, speed in bench(game, POLICY_NAMES, 500, 1, 1).items()
    }
    for turn, (state, _) in enumerate(turns_of(game, played_deals(game, ["strong"] * 4, 1), 0)):
        if state.decision and (state.decision not in found or turn % 9 == 0):
            question = question_for_advice(game, position_of(game.rules, view_of(state)))
            answer = evaluate(question, Settings(me="basic", deals=32)).to_dict()
            found.setdefault(state.decision, []).append([answer["options"], answer["holders"]])
            if state.play and turn > 16 and "x" not in found:
                written = with_small_cards(state.play, state.to_move, random.Random(0), 1)
                unnamed = question_for_advice(game, replace(question.position, played=written))
                found["x"] = evaluate(unnamed, Settings(me="basic", deals=32)).to_dict()["holders"]
    self_play = SelfPlay(game, read_policy(game, "strong").weights, 0, 1)
    gradients_from(self_play, read_policy(game, "strong").weights, Temperatures(0.02, 0.1))
    found["training"] = int(self_play.card_choices.inputs.sum())
    env = Env(name, 33, ["casual", None, "random"], rules="bhoos" if name == "callbreak" else None)
    steps = [env.reset(), *(env.step(env.random_actions()) for _ in range(60))]
    found["env"] = zlib.crc32(b"".join(array.tobytes() for step in steps for array in step))

if numba.config.BOUNDSCHECK:
    try:
        numba.njit(lambda rows: store(rows, 1, 0))(np.zeros((2, 32), np.int16)[:1])
    except IndexError:
        answers["catches a stray vector"] = True
print(json.dumps(answers))
