"""`strong` against `strong-1` and `basic` under every preset: `python benches/strength.py [GAME...]`.

For Spades it also counts how often `strong` bids nil where advice does.
"""

import sys

import cbsim
from cbsim.games.kernel_states import random_states
from cbsim.games.registry import GAMES, load_game
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import action_named
from cbsim.rules.view import view_of

DEALS, SEED = 400_000, 20
NIL_HANDS, NIL_DEALS = 2000, 2000


def nil_agreement():
    """Take each seat in turn through auctions by `strong`, and ask advice too."""
    game, strong = load_game("spades", "nil"), cbsim.player("strong")
    advised = bid = both = 0
    for number, state in enumerate(random_states(game, NIL_HANDS // 4, rng_stream(SEED))):
        while not state.play:
            view = view_of(state)
            own = strong.act(view)
            advice = cbsim.advise(
                view.hand, game="spades", rules="nil", seat=view.seat, bids=view.calls, deals=NIL_DEALS,
                only={own, "nil", "1", "2", "3"}, opponents="strong", seed=number, threads=1,
            )  # fmt: skip
            advised += advice.best == "nil"
            bid += own == "nil"
            both += advice.best == own == "nil"
            state = state.apply(action_named(own, state.legal_actions()))
    share = both / advised
    print(
        f"of {NIL_HANDS:,} hands, advice bids nil in {advised} and strong in {bid}; "
        f"strong agrees in {share:.0%} ± {(share * (1 - share) / advised) ** 0.5:.0%} of advice's"
    )


def main(*names):
    for name in names or GAMES:
        game = load_game(name)
        for rules in game.spec.rulebook.presets:
            results = []
            for rival in "strong-1", "basic":
                partner = "strong" if game.rules.trick_rules.partners else rival
                first = cbsim.arena(
                    ["strong", rival, partner, rival], game=name, rules=rules, deals=DEALS, seed=SEED
                ).players[0]
                results.append(
                    f"against {rival} {first.margin:+.4f} ± {first.margin_stderr:.4f}, wins {first.win:.0%}"
                )
            print(f"{name} {rules}: {'; '.join(results)}", flush=True)
        if name == "spades":
            nil_agreement()


if __name__ == "__main__":
    main(*sys.argv[1:])
