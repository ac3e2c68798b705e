"""Lookup networks, with which `strong` plays its cards and makes most of its calls.

An input is a number from 0 to 15, and a hidden unit looks up a separate weight for each of its values.

| File                                | Holds                                                    |
| `network.py`, `gradient.py`         | Running a network, and backpropagating through it        |
| `features.py`                       | The form of a feature set, and helpers for making inputs |
| `knowledge.py`                      | What the seat to play knows, from which inputs are made  |
| `seat_inputs.py`, `suit_inputs.py`  | The inputs for playing a card, one function each         |
| `feature_sets.py`                   | Which of those inputs each game's networks use           |
| `lean_sets.py`                      | Smaller sets, into which trained weights are fitted      |
| `chooser.py`                        | Choosing a card                                          |
| `hand_values.py`                    | The inputs for bids and calls                            |

To add an input for card play:

1. Write its function in `seat_inputs.py` or `suit_inputs.py`, from what `knowledge.py` offers. The kernel
   remembers which cards have gone and which suits each seat has led, but not who played each card or how
   often a suit was led. A fact of that kind first needs rows of its own: `kernel/table.py` says how.
2. List it in a set with a new name in `feature_sets.py`, and put that set last in the `card_features` of the
   game's kernel. Call Break and Hearts set that again in `__init__`, for some house rules.
3. Work it out again in plain Python in `tests/policy/plain_*.py`, and list the set in
   `tests/policy/test_features.py`.
4. Train with `cbsim train --start strong`, and put the result in the game's `weights` folder. Until then,
   `strong` does not see the input.
"""
