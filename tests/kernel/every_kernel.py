"""Runs every compiled stage, and returns what they answered. `test_cpus.py` compares that between CPUs."""

import random
import zlib
from dataclasses import replace

from cbsim import Env, odds
from cbsim.advice.request import advise
from cbsim.advice.search.evaluation import evaluate
from cbsim.advice.search.settings import Settings
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import GAMES, load_game
from cbsim.positions.question import question_for_advice
from cbsim.rules.view import position_of, view_of
from cbsim.studies.bench import bench
from cbsim.studies.training.gradients import Temperatures, gradients_from
from cbsim.studies.training.selfplay import SelfPlay
from tests.advice.planned_positions import THROW_IN
from tests.helpers import STORED, played_deals, turns_of, with_small_cards

# Rules that bring in all of a game's own stages.
RULES = {
    "callbreak": "bhoos min-total=8",
    "spades": "nil blind-nil=on min-bid=4",
    "hearts": "jack=on",
    "euchre": "defend-alone=on need-trump=on",
    "pinochle": "marriage=on",
}
# Networks take the longest to compile, and all games share their code. Between them, these have both kinds of
# network for cards and for the choices before them, and both kinds of candidate card.
POLICIES = {
    "callbreak": ["strong", "mixed", "basic:aces=first"],
    "hearts": ["strong", str(STORED / "weights-1-hearts.npz")],
}


def checksums(game, policies):
    return [speed.checksum for speed in bench(game, policies, 500, 1, 1).values()]


def advice_at_each_decision(game, opponents):
    found = {}
    settings = Settings(me="basic", plan=True, opponents=opponents, deals=32, objective="win")
    deals = played_deals(game, ["basic"] * 4, 8)
    for state, _ in (turn for lane in range(8) for turn in turns_of(game, deals, lane)[:-1]):
        is_late = bool(state.play) and len(state.play.cards) > 12
        if (key := f"{state.decision} {state.to_move == 3} {is_late}") not in found:
            position = position_of(game.rules, view_of(state))
            if is_late:
                written = with_small_cards(state.play, state.to_move, random.Random(0), 1)
                position = replace(position, played=written)
            answer = evaluate(question_for_advice(game, position), settings).to_dict()
            found[key] = [answer["options"], answer["holders"]]
    return found


def plan_of_a_throw_in():
    return advise(**THROW_IN, me="basic", plan=True, opponents="basic", deals=512).to_dict()["options"]


def odds_of_a_rare_deal():
    where = "spades >= 8 and next.hearts >= 7"
    return odds(of="tricks / 3 + aces", where=where, me="basic", opponents="basic", deals=500)["mean"][0]


def steps_of_env(name):
    env = Env(name, 33, ["basic", None, "random"], rules=RULES.get(name))
    steps = [env.reset(), *(env.step(env.random_actions()) for _ in range(60))]
    return zlib.crc32(b"".join(array.tobytes() for step in steps for array in step))


def inputs_in_training(game):
    weights = read_policy(game, "strong").weights
    self_play = SelfPlay(game, weights, 0, 1)
    gradients_from(self_play, weights, Temperatures(0.02, 0.1))  # in floating point, so CPUs may differ
    return int(self_play.card_choices.inputs.sum())


def answers():
    found = {}
    for name in GAMES:
        game = load_game(name, RULES.get(name))
        found[name] = {
            "checksums": checksums(game, ["random", "basic", *POLICIES.get(name, ())]),
            "advice": advice_at_each_decision(game, "mixed" if name in POLICIES else "basic"),
            "plan": name == "callbreak" and plan_of_a_throw_in(),
            "odds": name == "callbreak" and odds_of_a_rare_deal(),
            "env": steps_of_env(name),
            "training": name in POLICIES and inputs_in_training(game),
        }
    return found
