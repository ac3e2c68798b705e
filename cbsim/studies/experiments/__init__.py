"""Experiments: the studies that a TOML spec lists, run into a folder of tables and a report.

- `run.py` has the public `experiment` function, and the order of the steps.
- `spec.py` reads and checks a spec. Each kind of study is in `studies/kinds/`.
- `claims.py` tests a spec's claims against the tables.
- `folder.py` keeps the folder: its checkpoints during a run, and its files afterwards.
- `manifest.py` records what the results depend on, so that other results are never taken for them.
- `tables.py` turns the tables into files and back, and `report.py` puts the report together.
"""
