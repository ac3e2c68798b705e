from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import click
import numpy as np
from numpy.typing import NDArray
from shared import flags

from cbsim.games.choices import Choices
from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.kernel.simd.llvm import TABLE_SIZE
from cbsim.plumbing.saving import checkpoint_for, write_atomically
from cbsim.policy.features import CardFeatures
from cbsim.policy.lookup.features import LookupFeatures
from cbsim.policy.network import HIDDEN_CEILING, INPUT_SCALE, OUTPUTS, Network
from cbsim.policy.weights import Features, Networks, Weights
from cbsim.studies.training.float_network import dequantised
from cbsim.studies.training.learner import Learner, TrainingPlan
from cbsim.studies.training.selfplay import SelfPlay
from cbsim.words import counted

Floats = NDArray[np.float64]
SEED = 9
RIDGE = 0.1  # keeps the weights for inputs and units that are seldom seen near to what they were
CLOSENESS = 2  # in a fit, a card counts for less by a factor of e for each 1/2 that it scores behind the best
STEPS_BETWEEN_SAVES = 200
# The networks for choices before the play need their usual widths to learn from scratch, but by the end of a
# run from a third to two thirds of their units never fire.
STEP_WIDTHS = {
    "bid": 32,
    "order": 24,
    "name": 16,
    "discard": 8,
    "trump": 12,
    "limit": 8,
    "pass": 12,
    "return": 12,
}


def lean_set(game: Game) -> CardFeatures:
    for each in game.kernel.card_features:
        if each.name.endswith("-lean"):
            return each
    raise click.UsageError(f"{game} has no lean set of inputs. They are in cbsim/policy/lookup/lean_sets.py.")


def examples(game: Game, weights: Weights, batches: int) -> Iterator[tuple[str, NDArray[np.uint8], Floats]]:
    """Yield each network's name, with inputs that it meets in self-play and how much each output matters.

    Those are [position, the seat and then each suit, input] and [position, suit, output].
    """
    plays = [SelfPlay(game, weights, 0, SEED, batch) for batch in range(batches)]

    def closeness(choices: Choices) -> Floats:
        best = choices.scores.max(axis=1, keepdims=True, where=choices.legal, initial=-np.inf)
        return np.exp(CLOSENESS * np.where(choices.legal, choices.scores - best, -np.inf)).reshape(
            -1, 4, OUTPUTS
        )

    cards = Choices.joined([play.card_choices for play in plays])
    numbers = weights.features.cards.network_numbers(cards.times[:, None] % 4, np.arange(4))
    for number, name in enumerate(weights.features.cards.networks):
        yield name, cards.inputs[:, 0], closeness(cards) * (numbers == number)[..., None]
    for kind in game.kernel.step_kinds:
        steps = Choices.joined([play.step_choices[kind] for play in plays if kind in play.step_choices])
        inputs = steps.inputs.reshape(-1, *steps.inputs.shape[2:])
        scored = np.isin(np.arange(4), weights.features.steps[kind.name].slots)[:, None]
        yield (
            kind.name,
            inputs,
            closeness(steps) if kind.gives_card else scored * np.ones((len(inputs), 4, 2)).repeat(2, 2),
        )


def fitted(gram: Floats, weights: Floats, kept: NDArray[np.bool_]) -> Floats:
    """Return weights for the kept columns that do the work of all, as nearly as least squares can."""
    ridge = RIDGE * np.eye(kept.sum())
    return weights[kept] + np.linalg.solve(gram[kept][:, kept] + ridge, gram[kept][:, ~kept] @ weights[~kept])


def fewer_units(
    hidden: Floats, matters: Floats, output: Floats, width: int
) -> tuple[NDArray[np.bool_], Floats]:
    """Drop one unit after another, always the one that the rest best make up for.

    Return which are kept, and their output weights.
    """
    grams = [(hidden.T * column) @ hidden for column in matters.T]

    def refitted(kept: NDArray[np.bool_]) -> Floats:
        new = np.zeros_like(output)
        new[kept] = np.column_stack(
            [fitted(gram, old, kept) for gram, old in zip(grams, output.T, strict=True)]
        )
        return new

    def error(kept: NDArray[np.bool_]) -> float:
        return sum(
            change @ gram @ change for gram, change in zip(grams, (refitted(kept) - output).T, strict=True)
        )

    kept, units = np.ones(len(output), bool), np.arange(len(output))
    while kept.sum() > width:
        kept = min((kept & (units != unit) for unit in units[kept]), key=error)
    return kept, refitted(kept)[kept]


def smaller_lookups(
    network: Network,
    old: LookupFeatures,
    new: LookupFeatures,
    width: int,
    inputs: NDArray[np.uint8],
    matters: Floats,
) -> Network:
    """Fold the inputs that the new set lacks into those that it has, and then drop units."""
    positions, suits = np.nonzero(matters.any(axis=2))
    values = np.hstack([inputs[positions, 0, : len(old.seat)], inputs[positions, suits + 1, : len(old.suit)]])
    columns = values + TABLE_SIZE * np.arange(values.shape[1])
    rows = np.concatenate([network.seat, network.suit]).reshape(-1, network.width).astype(float)
    gram = sum(
        np.bincount((len(rows) * first[:, None] + columns).ravel(), minlength=len(rows) ** 2)
        for first in columns.T
    )
    stays = np.array(
        [
            name in wanted
            for names, wanted in zip(old.input_names, new.input_names, strict=True)
            for name in names
        ]
    )
    kept = stays.repeat(TABLE_SIZE)
    rows[kept] = fitted(gram.reshape(len(rows), -1), rows, kept)
    hidden = sum(rows[column] for column in columns.T[stays]).clip(0, HIDDEN_CEILING)
    units, output = fewer_units(hidden, matters[positions, suits], network.output.astype(float), width)
    tables = rows[kept][:, units].reshape(stays.sum(), TABLE_SIZE, -1)
    return Network(tables[: len(new.seat)], tables[len(new.seat) :], output)


def smaller_dense(network: Network, width: int, inputs: NDArray[np.uint8], matters: Floats) -> Network:
    """Drop units, from the weights for trumps and from those for side suits."""
    by_class = []
    for is_side, (seat, suit, output) in enumerate(zip(*network, strict=True)):
        positions, suits = np.nonzero(matters.any(axis=2) & ((np.arange(4) > 0) == is_side))
        sums = inputs[positions, 0, : len(seat)] @ seat + inputs[positions, suits + 1, : len(suit)] @ suit
        hidden = (sums / INPUT_SCALE).clip(0, HIDDEN_CEILING).astype(float)
        units, output = fewer_units(hidden, matters[positions, suits], output.astype(float), width)
        by_class.append((seat[:, units], suit[:, units], output))
    return Network(*map(np.stack, zip(*by_class, strict=True)))


def smaller_networks(game: Game, weights: Weights, features: Features, batches: int) -> Networks:
    networks = {}
    for name, inputs, matters in examples(game, weights, batches):
        old, new = weights.features.by_network[name], features.by_network[name]
        network = dequantised(weights.networks[name], old)
        width = min(network.width, STEP_WIDTHS.get(name, new.usual_width))
        if isinstance(old, LookupFeatures):
            network = smaller_lookups(network, old, new, width, inputs, matters)
        else:
            network = smaller_dense(network, width, inputs, matters)
        networks[name] = Network(
            *(
                layer.clip(-127 / scale, 127 / scale).astype(np.float32)
                for layer, scale in zip(network, new.scales, strict=True)
            )
        )
    return networks


@click.command()
@click.argument("out", type=click.Path(path_type=Path))
@click.option("--game", "name", required=True)
@click.option("--rules", default="standard", show_default=True)
@click.option(
    "--start", default="strong", show_default=True, help="The weights to make smaller, or train on."
)
@click.option(
    "--casual", default=0, show_default=True, help="The percentage of other seats that basic fills."
)
@click.option("--head-start", default=0.55, show_default=True, help="How much of the schedule to skip.")
@flags.size("steps", 4000, "Steps of training.")
@flags.size("batches", 8, "Batches of deals on which the smaller networks are fitted to the larger.")
def main(
    out: Path, name: str, rules: str, start: str, casual: int, head_start: float, steps: int, batches: int
) -> None:
    """Shrink weights to the game's lean set of inputs, train them on, and write them to OUT.

    Repeat the command to go on after a stop.
    """
    game = load_game(name, rules)
    weights, checkpoint = read_policy(game, start).weights, checkpoint_for(out)
    plan = TrainingPlan(name, dict(game.rules.house.values), steps, None, SEED, casual / 100, weights.digest)
    if checkpoint.exists():
        learner = Learner.resume(game, plan, checkpoint)
    else:
        features = weights.features._replace(cards=lean_set(game))
        networks = smaller_networks(game, weights, features, batches)
        zeros = {key: Network(*map(np.zeros_like, network)) for key, network in networks.items()}
        learner = Learner(game, plan, features, 0, networks, zeros, zeros)
    learner = replace(learner, head_start=head_start)
    while learner.step < steps:
        if learner.step % STEPS_BETWEEN_SAVES == 0:
            write_atomically(checkpoint, learner.to_bytes())
        learner = learner.stepped(threads=1)
    write_atomically(out, learner.weights().to_bytes())
    checkpoint.unlink()
    print(f"Saved {out} after {counted(steps, 'step')}.")


if __name__ == "__main__":
    main()
