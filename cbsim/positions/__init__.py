"""Checks a `Position` against the rules, and turns it into a `Question` that advice can search.

- `question.py`: the entry point, and the checks on a decision before the play.
- `replay.py`: replays the calls and exchanges, and plans how the kernel carries on from them.
- `history.py`: checks a position in the play that lists every card so far.
- `ending.py`: checks one that gives only the tricks won and the cards left.
- `consistency.py`: finds the fault when no deal fits the known cards and the play.
- `unseen.py`: the cards that the seat has not seen, and how to deal them fairly.
- `conditions.py`: reads a `where`, and `direct_dealing.py` deals straight to one that is rare.
- `fresh.py`: deals in which nobody has yet acted, for questions that are not about one decision.
- `naming_small_cards.py`: finds one card that fits each x among the cards played.
- `averaging_small_cards.py`: lets advice average over all the cards that each x could be.

An **x** is a small card whose rank the user did not note, as in "xH". What is particular to one game comes
from its `Inference`, in `games/`.

A fact about who holds which cards passes through three forms:

1. `Constraints`, from `games/inference.py`. `constraints_with_hand` in `consistency.py` builds them, and
   `ending.py` builds its own from those.
2. `UnseenCards`, which `question.py`, `consistency.py` and `averaging_small_cards.py` each build.
3. A `Recipe` by which `kernel/dealing.py` deals the cards, and the `Changes` by which `kernel/changes.py`
   then swaps them.

`Constraints` can say only that a seat has or lacks particular cards. Any other kind of fact, such as the
length of a suit, is given as a condition.
"""
