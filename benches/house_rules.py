"""Does `strong` understand the house rules? `python benches/house_rules.py [strength] [boldness] [blind-nil]`

`strength`: where a rule changes the play, `strong` meets `basic`, and the weights trained without the rule.
`boldness`: where a rule changes the scoring, `strong` meets itself bidding a little higher and lower.
`blind-nil`: after two bids of 3, what advice makes of a blind nil, beside whether `strong` bids it.
"""

import sys

import cbsim
from cbsim.games.kernel_states import random_states
from cbsim.games.registry import load_game
from cbsim.games.shipped_weights import shipped_weights_path
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import LOOK, bid_of
from cbsim.rules.match import Standing
from cbsim.rules.state import new_state
from cbsim.rules.view import view_of

DEALS, SEED = 400_000, 20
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


def margin(name, rules, player, rival, deals=DEALS):
    partner = player if load_game(name, rules).rules.trick_rules.partners else rival
    arena = cbsim.arena([player, rival, partner, rival], game=name, rules=rules, deals=deals, seed=SEED)
    return f"{arena.players[0].margin:+.4f} ± {arena.players[0].margin_stderr:.4f}"


def strength():
    for name, rules, without in TRAINED_FOR:
        ignoring = str(shipped_weights_path(load_game(name, without)))
        print(
            f"{name} {rules}: against basic {margin(name, rules, 'strong', 'basic')}; "
            f"against weights that ignore the rule {margin(name, rules, 'strong', ignoring)}",
            flush=True,
        )


def boldness():
    for name, rules in SCORING_RULES:
        gains = [
            f"bold={bold} {margin(name, rules, f'strong:bold={bold}', 'strong', DEALS // 8)}"
            for bold in (-0.25, 0.25)
        ]
        against_basic = margin(name, rules, "strong", "basic", DEALS // 8)
        print(f"{name} {rules}: against basic {against_basic}; {'; '.join(gains)}", flush=True)


def blind_nil():
    game, strong = load_game("spades", "app"), cbsim.player("strong")
    (deal,) = random_states(game, 1, rng_stream(SEED))
    for theirs in 300, 400, 440, 480:
        cells = []
        for behind in 100, 150, 200, 300:
            standing = Standing((theirs - behind, theirs) * 2, rounds=None)
            state = new_state(game.rules, deal.dealt, None, standing)
            view = view_of(state.apply(LOOK).apply(bid_of(3)).apply(bid_of(3)))
            advice = cbsim.advise(view, objective="win", opponents="strong", deals=50_000, seed=SEED)
            wins = {option.option: option.win for option in advice.options}
            cells.append(
                f"{behind} behind: {strong.act(view)}, blind {wins['blind-nil']:.1%} to {wins['look']:.1%}"
            )
        print(f"they have {theirs}; {'; '.join(cells)}", flush=True)


if __name__ == "__main__":
    parts = {"strength": strength, "boldness": boldness, "blind-nil": blind_nil}
    for part in sys.argv[1:] or parts:
        parts[part]()
