"""Naming the idea behind the advice, such as a finesse or covering partner's nil.

Each idea is one function, which makes a `Claim` in three steps:

1. It checks that the advised action looks like the idea. To draw trumps, it must be a trump that is led.
2. It asks for a *rival*: the best option that does not share the idea, such as the best lead of a side suit.
3. It names the `Evidence` that the playouts must show against that rival, such as fewer ruffs by opponents.

The claim is made only if the evidence is clear, and accounts for a fair share of what the advice gains.

- `naming` is the way in. It tries the ideas in order, and so decides which is the main one.
- `idea` lists their names. `spot` has what every function is given, and `evidence` what it can measure.
- `aims` and `match` have the ideas that say what the seat is playing for, such as setting a bid.
- `leading`, `following` and `losing` have the ways of playing a card, and `before_play` has calls and passes.

To add an idea, give it a name in `idea.py`, a function in one of those files, a place in that file's list,
and a row in docs/why.md. `benches/ideas.py` measures how often the ideas that are named are the right ones.
"""
