"""The commands that ask many questions at once, or that play many deals to learn from them.

- `batch/` advises on every hand in a file.
- `odds/` answers a user's own questions of the deals, and hands over the deals themselves.
- `datasets/` writes positions from self-play, each labelled with its advice.
- `experiments/` runs the studies that a user lists in a TOML file, called a *spec*, and writes their tables
  and a report.
- `kinds/` has a file for each kind of study: its keys in a spec, its jobs, its table and its chart.
- `chart.py` draws one chart, of a hand's advice or of a study.
- `training/` trains a policy's networks, and `bench.py` measures the kernel's speed.

Batches, datasets and experiments hand their jobs to `cbsim.runs`, which lets a stopped run resume.
"""
