"""Deals played straight through, for studies that count what happens to one hand."""

from cbsim.games.dealer import draw_deals
from cbsim.games.named_policies import read_table
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.dealing import Recipe
from cbsim.kernel.simd.rng import rng_stream
from cbsim.plumbing.parallel import Block
from cbsim.studies.kinds.base import Study


def play_block(study: Study, recipe: Recipe, block: Block) -> DealBatch:
    """Play a block in which the study's player has the recipe's first hand, in each seat in turn."""
    game = study.game
    simulator = Simulator(game, read_table(game, study.players[0], study.opponents[0]))
    batch = draw_deals(game, recipe, None, block.size, rng_stream(study.seed, "deal", block.number))
    batch.set_policies_from_me(simulator.indices)
    simulator.play_out(batch, rng_stream(study.seed, "play", block.number))
    return batch
