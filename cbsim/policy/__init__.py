"""Policies: the simulated players that run inside the kernel, 32 deals at a time.

`random` makes any legal move, `basic` follows rules of thumb, and `strong` uses small neural networks. A
*style* adds human-like errors to one of them, and a *strategy* overrules one by a user's own rules.
`games/named_policies.py` turns the names that users type into policies.

| File                             | Holds                                                             |
| `policy.py`, `lineup.py`         | One policy, and the policies at a table packed for compiled code  |
| `style.py`                       | A style's numbers, and the noise that they add to a choice        |
| `strategy.py`                    | A strategy's rules as data, which `cbsim.strategies` compiles     |
| `levels.py`, `profiles.py`       | The named levels and how to add one; `mixed`; and profile files   |
| `impressions.py`                 | What has been learnt of one player's style, from deal to deal     |
| `observation.py`, `steps.py`     | Choices before the card play: what a seat sees, and how it picks  |
| `play.py`                        | The loop that plays the cards                                     |
| `choosing.py`, `choosers.py`     | Finding the deals that have a real choice, and asking each policy |
| `overrides.py`                   | The hook by which a plan changes a card in that loop              |
| `moon.py`                        | When a seat goes for the moon, in a game that has one             |
| `reading.py`                     | How likely a seat was to make the choices that were seen          |
| `customs.py`                     | What people's customs say about a card that was seen              |
| `passes.py`                      | Reading a pass as a set of cards, in whatever order it was chosen |
| `basic.py`, `deductions.py`      | Rules of thumb, and what a seat can deduce from the table         |
| `candidates.py`                  | The few cards of each suit among which a network chooses          |
| `network.py`, `features.py`      | What all networks share, and the interface to their inputs        |
| `lookup/`, `dense/`              | The two kinds of network, each with its inputs                    |
| `weights.py`, `array_files.py`   | Trained weights, and their files                                  |
| `capture.py`                     | Recording networks' inputs and outputs, for `studies/training`    |
"""
