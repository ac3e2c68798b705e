"""The kinds of study that an experiment's spec can ask for.

Each kind is one subclass of `Study`, which has its keys in a spec, its jobs, its table, its chart and its
section of the report. To add a kind, write that class in a new file, list it in `registry.py`, and give it a
row in docs/studies.md. `callbreak/tricks.py` is a short example.

- `study.py` has `Study`, and the keys that several kinds share.
- `registry.py` lists the kinds, and `running.py` takes studies from their jobs to their tables.
- `means.py` adds up the jobs' sums into means with standard errors.
- `sections.py` and `charts.py` have the tables and charts from which kinds build their sections.
- `arena.py` and `hands.py` are the kinds for every game. A kind for one game goes in a folder named
  after that game, such as `callbreak/` or `euchre/`, and sets `only_for`.
"""
