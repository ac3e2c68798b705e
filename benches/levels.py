"""Is each level clearly ahead of the one before, in every game? `python benches/levels.py [GAME...]`"""

import sys
from itertools import pairwise

import cbsim
from cbsim.games.registry import GAMES, load_game
from cbsim.policy.levels import LEVELS

DEALS = 40_000


def main(*names):
    for name in names or GAMES:
        has_partners, margins = load_game(name).rules.trick_rules.partners, []
        for lower, higher in pairwise([*LEVELS, "strong"]):
            table = [higher, lower, higher if has_partners else lower, lower]
            first = cbsim.arena(table, game=name, deals=DEALS).players[0]
            margins.append(f"{higher} {first.margin:+.3f} ± {first.margin_stderr:.3f}")
        print(f"{name:10}", *margins, sep="   ", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
