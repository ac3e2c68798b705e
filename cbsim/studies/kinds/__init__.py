"""The kinds of study that an experiment's spec can ask for.

Each kind is one subclass of `Study`, which has its keys in a spec, its jobs, its table, its chart and its
section of the report. To add a kind, write that class in a new file, list it in `registry.py`, and give it a
row in docs/studies.md. `tricks.py` is a short example.

- `study.py` has `Study`, and the keys that several kinds share. `sweep.py` runs one for several values.
- `registry.py` lists the kinds, and `running.py` takes studies from their jobs to their tables.
- `means.py` adds up the jobs' sums into means with standard errors.
- `sections.py` and `charts.py` have the tables and charts from which kinds build their sections.
- `first_decisions.py` gives advice on a sample of hands, for `best_options.py` and the cheat sheets.
- `cheat_sheets.py` has what `counting.py` and `priorities.py` share.
- `rules_of_thumb.py` reads the file in which each game lists what its players count and try.

The other files are each one kind, and all but `order_up.py` serve every game.
"""
