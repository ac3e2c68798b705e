"""The games. Each has a folder, and `docs/new-game.md` walks through adding one.

A game's folder has up to six classes, each in a file of its own, its trained `weights/`, and the
`rules-of-thumb.toml` from which studies make its cheat sheet:

- `rules.py`: its house rules, what is legal and how a deal scores, in plain Python.
- `kernel.py`: the same rules again, compiled, for many deals at once.
- `inference.py`: what a user's position implies about the hidden cards.
- `text.py`: the words that are particular to it.
- `phases.py`: its turns before the play, for players that run outside the kernel.
- `vocabulary.py`: its own names and options, for expressions and strategies.

Their base classes are in `rules/rules.py`, in `expressions/vocabulary.py`, and in the files of the same names
here. `bidding/` has versions for the games with one round of bids. `Game`, in `game.py`, bundles the six
under one set of house rules, and `registry.py` loads one by name. `remedies.py` suggests house rules that
would allow a refused position.

The remaining files run a game in the kernel:

- `simulator.py`: plays a batch of deals, with a policy in each seat. Start here.
- `dealer.py` and `redeals.py`: drawing deals that the game accepts, and scoring those that are dealt again.
- `named_policies.py` and `shipped_weights.py`: finding a policy by name, and the weights that suit a deal.
- `kernel_states.py`: turning the kernel's deals into the plain rules' states and logs.
- `match_odds.py`: what a lead in a match is worth under any house rules.
- `choices.py`: a policy's choices in self-play, for training.
"""
