import click
from shared import flags
from shared.deals import margin

import cbsim
from cbsim.games.kernel_states import random_states
from cbsim.games.registry import load_game
from cbsim.games.shipped_weights import shipped_weights_path
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import LOOK, bid_of
from cbsim.rules.match import Standing
from cbsim.rules.rules import new_state
from cbsim.rules.view import view_of

SEED = 20
# Each game, the rules to play by, and the nearest rules that lack the one in question.
TRAINED_FOR = [
    *(
        ("callbreak", f"{preset} overtrick-limit={limit}", preset)
        for preset in ("standard", "call-bridge")
        for limit in (1, 2)
    ),
    ("hearts", "jack=on", "standard"),
    ("spades", "nil partners=off", "nil"),
    ("spades", "partners=off", "standard"),
    ("euchre", "defend-alone=on", "standard"),
    ("whist", "trump=none", "standard"),
    ("ohhell", "hands=13", "standard"),
    ("pinochle", "pass-cards=0", "standard"),
]
SCORING_RULES = [
    *(("callbreak", rules) for rules in ("miss=shortfall", "min-total=10")),
    *(("callbreak", f"overtrick-limit={limit}") for limit in (3, 4)),
    ("spades", "spade-lead=any"),
    *(("spades", rules) for rules in ("bag-limit=5", "bag-penalty=0", "min-bid=4", "ten-for-200=on")),
    *(("ohhell", f"scoring={scoring}") for scoring in ("exact", "penalty")),
]


def blind_nil(deals: int) -> None:
    game, strong = load_game("spades", "app"), cbsim.player("strong")
    (deal,) = random_states(game, 1, rng_stream(SEED))
    for theirs in 300, 400, 440, 480:
        cells = []
        for behind in 100, 150, 200, 300:
            standing = Standing((theirs - behind, theirs) * 2, rounds=None)
            state = new_state(game.rules, deal.dealt, None, standing)
            view = view_of(state.apply(LOOK).apply(bid_of(3)).apply(bid_of(3)))
            advice = cbsim.advise(view, objective="win", opponents="strong", deals=deals, seed=SEED)
            wins = {option.option: option.win for option in advice.options}
            cells.append(
                f"{behind} behind: {strong.act(view)}, blind {wins['blind-nil']:.1%} to {wins['look']:.1%}"
            )
        print(f"they have {theirs}; {'; '.join(cells)}", flush=True)


@click.command()
@flags.games
@flags.parts("strength", "boldness", "blind-nil")
@flags.size("deals", 400_000, "Duplicate deals for strength. The other parts play an eighth as many.")
def main(games: tuple[str, ...], parts: tuple[str, ...], deals: int) -> None:
    """Does `strong` understand the house rules?

    \b
    strength: where a rule changes the play, `strong` meets `basic`, and the weights trained without the rule.
    boldness: where a rule changes the scoring, `strong` meets itself bidding a little higher and lower.
    blind-nil: after two bids of 3, what advice makes of a blind nil, beside whether `strong` bids it.
    """
    for game, rules, without in TRAINED_FOR if "strength" in parts else ():
        if game in games:
            rivals = {
                "basic": "basic",
                "weights that ignore it": str(shipped_weights_path(load_game(game, without))),
            }
            margins = (
                f"over {name} {margin(game, rules, 'strong', rival, deals, SEED)}"
                for name, rival in rivals.items()
            )
            print(f"{game} {rules}:", "; ".join(margins), flush=True)
    for game, rules in SCORING_RULES if "boldness" in parts else ():
        if game in games:
            pairs = [("strong", "basic"), ("strong:bold=-0.25", "strong"), ("strong:bold=0.25", "strong")]
            margins = (
                f"{one} over {other} {margin(game, rules, one, other, deals // 8, SEED)}"
                for one, other in pairs
            )
            print(f"{game} {rules}:", "; ".join(margins), flush=True)
    if "spades" in games and "blind-nil" in parts:
        blind_nil(deals // 8)


if __name__ == "__main__":
    main()
