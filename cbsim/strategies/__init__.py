"""Strategies: users' rules, such as "lead trumps when I hold five", which run in the kernel as programs.

A rule for a card narrows the cards among which the base policy then chooses. A rule for a call replaces the
call that the base made. A policy may have several strategies, one on top of another, as `mine.toml:offset=1`
does.

| File          | Holds                                                             |
| `files.py`    | Reading a strategy's TOML file, and writing one                   |
| `habits.py`   | Habits such as `aces=first`, each of which is short for a rule    |
| `sight.py`    | The names that a rule may use, which are what its seat can see    |
| `programs.py` | Turning the rules of everybody at a table into programs           |
| `firings.py`  | Counting how often each rule fired                                |

`policy/strategy.py` has the rules as data, and `games/simulator.py` runs the programs.
"""
