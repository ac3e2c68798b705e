"""Contests between players on duplicate deals: the arena, for one table, and the ladder, for a whole field.

A *duplicate* deal is played several times, with the players in different seats, so that the luck of the cards
cancels out.

Playing gives `Outcomes`, which has every player's score, tricks and bid in every deal. All the figures are
summed from those, so a new figure or column usually needs only `arena_result.py` or `ladder_result.py`.

- `arena.py` and `ladder.py` have `cbsim.arena` and `cbsim.ladder`, which read their keywords and run.
- `duplicate.py` draws the deals, and plays them when all the players are policies.
- `outside_players.py` plays them when some players are users' bots or `search`.
- `outcomes.py` has `Outcomes`.
- `arena_result.py` sums an arena's figures, and lays out its table and chart.
- `ratings.py` sums a ladder's ratings and runs its sequential test, and `ladder_result.py` lays them out.
- `result.py` has what the two results share.
"""
