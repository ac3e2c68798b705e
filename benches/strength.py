from itertools import pairwise

import click
from shared import flags
from shared.deals import margin

import cbsim
from cbsim.games.kernel_states import random_states
from cbsim.games.registry import load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.policy.levels import LEVELS
from cbsim.rules.actions import action_named
from cbsim.rules.view import view_of

SEED = 20


def nil_agreement(auctions: int) -> None:
    """Go through auctions by `strong`, and print how often it bids nil where advice would."""
    game, strong = load_game("spades", "nil"), cbsim.player("strong")
    bids = []
    for number, state in enumerate(random_states(game, auctions, rng_stream(SEED))):
        while not state.play:
            view = view_of(state)
            own = strong.act(view)
            advice = cbsim.advise(
                view.hand, game="spades", rules="nil", seat=view.seat, bids=view.calls, deals=2000,
                only={own, "nil", "1", "2", "3"}, opponents="strong", seed=number, threads=1,
            )  # fmt: skip
            bids.append((advice.best, own))
            state = state.apply(action_named(own, state.legal_actions()))
    agreed = [own == "nil" for advised, own in bids if advised == "nil"]
    print(f"of {len(bids):,} hands, advice bids nil in {len(agreed)}")
    if agreed:
        share = sum(agreed) / len(agreed)
        print(f"strong does too in {share:.0%} ± {(share * (1 - share) / len(agreed)) ** 0.5:.0%} of those")


@click.command()
@flags.games
@flags.parts("presets", "levels", "nil")
@click.option("--rival", default="basic", show_default=True, help="A policy, such as a file of weights.")
@flags.size("deals", 400_000, "Duplicate deals against the rival. Each level plays a tenth as many.")
@flags.size("auctions", 500, "Spades auctions in which nil is checked.")
def main(games: tuple[str, ...], parts: tuple[str, ...], rival: str, deals: int, auctions: int) -> None:
    """Measure `strong` against a rival under every preset, and each level against the one below it."""
    for game in games:
        for rules in load_game(game).spec.rulebook.presets if "presets" in parts else ():
            print(f"{game} {rules}: {margin(game, rules, 'strong', rival, deals, SEED)}", flush=True)
        for lower, higher in pairwise([*LEVELS, "strong"]) if "levels" in parts else ():
            print(
                f"{game}, {higher} over {lower}: {margin(game, None, higher, lower, deals // 10, 1)}",
                flush=True,
            )
        if game == "spades" and "nil" in parts:
            nil_agreement(auctions)


if __name__ == "__main__":
    main()
