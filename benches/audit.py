import sys
from collections.abc import Iterator
from itertools import product

import click
import numpy as np
from shared import flags

from cbsim.games.choices import PausedStep
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.layout import MOVE, SEATS
from cbsim.kernel.simd.rng import rng_stream

DEALS, FEWEST_DEALS = 4096, 100
CLEARLY = 3  # standard errors
RIVALS = "basic", "random"
SEATS_TRIED = {"the seat itself": 0, "the next seat": 1, "the seat across": 2}
# Beside every preset: rules that force a choice or change the play, and rounds in which the deal differs.
MORE_RULES = {
    "callbreak": ["miss=shortfall", "overtrick-limit=2"],
    "spades": ["partners=off", "nil partners=off", "nil min-bid=4 bag-limit=5"],
    "hearts": ["jack=on"],
    "ohhell": ["hook=on", "hands=13", "scoring=penalty"],
    "euchre": ["defend-alone=on", "canadian-loner=on discard-turned=on need-trump=on"],
    "pinochle": ["pass-cards=0", "marriage=on"],
}
ROUNDS = {"ohhell": [1, 4, 7, 10, 12], "hearts": [1, 2, 3]}


def posed_in_most_deals(simulator: Simulator, step: int, deals: int) -> tuple[DealBatch, PausedStep]:
    """Return deals that have reached this step, and the choice that it poses in each.

    `strong` takes the earlier steps. If it then seldom gets this far, they are all made passes.
    """
    batch = draw_fresh_deals(simulator.game, deals, rng_stream("audit", step))
    simulator.take_steps(batch, rng_stream(0), range(step))
    posed = PausedStep(simulator, batch, step)
    if posed.kind.moves and posed.legal.any(axis=1).mean() < 0.5 and not posed.kind.is_optional:
        batch.write({MOVE + earlier: 0 for earlier in range(step)})
        posed = PausedStep(simulator, batch, step)
    return batch, posed


def audit(game: Game, policy: str = "strong", deals: int = DEALS) -> Iterator[tuple[str, float, float]]:
    """Yield each comparison: what it is, the rival's gain a deal, and the standard error of that."""
    simulator = Simulator(game, [read_policy(game, name) for name in (policy, *RIVALS)])
    steps, rules = game.kernel.steps, game.rules
    objectives = {"margin", rules.scoring.objective}

    def points(batch, step, policies, in_steps=False):
        batch.set_policies_by_deal(policies * in_steps)
        simulator.take_steps(batch, rng_stream(1), range(step + 1, len(steps)))
        batch.set_policies_by_deal(policies)
        simulator.play_out(batch, rng_stream(2), steps=())
        scores = batch.scores - rules.match.odds.bag * batch.next_bags
        return {each: rules.margins.signed_points(scores, each) for each in objectives}

    for step, kind in enumerate(steps):
        batch, posed = posed_in_most_deals(simulator, step, deals)
        for move in np.flatnonzero(posed.legal.sum(axis=0) >= FEWEST_DEALS):
            posed.take(1e6 * (np.arange(posed.legal.shape[1]) == move))
            forced = np.flatnonzero(posed.legal[:, move])
            usual = points(batch, step, np.zeros((deals, SEATS), int))
            for (who, turns), rival in product(SEATS_TRIED.items(), RIVALS):
                seats = (posed.movers + turns) % SEATS
                handed_over = (seats[:, None] == np.arange(SEATS)) * (1 + RIVALS.index(rival))
                for objective, other in points(batch, step, handed_over, in_steps=turns == 0).items():
                    gain = (other - usual[objective])[forced, seats[forced]]
                    what = f"step {step} ({kind.name}), move {move}: {rival} for {who}, by {objective}"
                    yield what, gain.mean(), gain.std() / len(gain) ** 0.5


@click.command()
@flags.games
@flags.size("deals", DEALS, "Random deals for each step.")
def main(games: tuple[str, ...], deals: int) -> None:
    """Does `strong` play soundly after unusual choices?

    Each option before the play is forced in turn, over random hands. Then one seat at a time is handed from
    `strong` to `basic` or `random` for the rest of the same deals. Wherever that does clearly better, by
    margin or by the game's own objective, it is listed, and the exit status is 1.

    The next seat and the one across are tried too, as in covering a nil. They are handed over only for the
    play, because in the auction they are right to believe the call that was forced.
    """
    faults = 0
    for name in games:
        presets = load_game(name).spec.rulebook.presets
        for rules, round in product([*presets, *MORE_RULES.get(name, ())], ROUNDS.get(name, [1])):
            game = load_game(name, rules)
            if round > max(len(game.rules.match.setups), 1):
                continue
            comparisons = list(audit(game.for_round(round), deals=deals))
            worse = [each for each in comparisons if each[1] > CLEARLY * each[2]]
            print(
                f"{name} {rules}, round {round}: {len(worse)} of {len(comparisons):,} comparisons lost",
                flush=True,
            )
            for what, gain, error in worse:
                print(f"  {what}: {gain:+.3f} ± {error:.3f}")
            faults += len(worse)
    sys.exit(faults > 0)


if __name__ == "__main__":
    main()
