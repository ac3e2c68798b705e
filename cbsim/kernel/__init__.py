"""The compiled core, which deals, plays and scores 32 deals at once. How to play well is left to `policy`.

Each deal takes one 16-bit *lane* of a SIMD vector. A *row* is one fact about 32 deals, such as the first
seat's spades. A *stage* is a compiled function that Python calls on a whole batch of deals. A *world* is a
guess at all four hands that fits what one seat, the *asking seat*, has seen.

| File                          | Holds                                                        |
| `simd/`                       | The vector type, and how functions are compiled and cached   |
| `layout.py`                   | Which row holds which fact, and how cards are encoded        |
| `buffers.py`, `batch.py`      | Arrays of rows, and `DealBatch`, their named view for Python |
| `hands.py`                    | Helpers for hands and single cards                           |
| `dealing.py`                  | Dealing worlds that fit what is known                        |
| `exchanges.py`                | Cards that were passed or discarded out of sight             |
| `changes.py`                  | Small random changes to a world, such as swapping two cards  |
| `proposals.py`                | Metropolis moves, which are made of those changes            |
| `surrogate.py`                | A learnt guess at a world's likelihood, to guide moves       |
| `style_proposals.py`          | Proposing a new style for a seat in a world                  |
| `small_cards.py`              | Cards that the user wrote as x in the play                   |
| `table.py`, `legal_moves.py`  | The state of the card play, and which cards are legal        |
| `packing.py`                  | Gathering the deals that need some work into fewer vectors   |
| `ending.py`                   | Starting the play from the last few tricks                   |
| `tally.py`, `win_chance.py`   | Counting outcomes, and the chance of winning the match       |
| `interpreter.py`              | Running users' expressions and strategies                    |
| `holders.py`                  | Counting who holds each card                                 |

Each game's bidding and scoring are in `games/GAME/kernel.py`, and `games/simulator.py` runs the stages in
order. The plain Python rules in `rules` and `games/GAME/rules.py` do the same job slowly, and the tests hold
the two against each other.
"""
