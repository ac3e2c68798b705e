"""The one runner behind batches, datasets and experiments, which can resume after any kind of stop.

- `runner.py` runs numbered jobs in order, saves each result, and decides which saved results still hold.
- `checkpoint.py` is the file in which those results are saved.
- `digests.py` hashes cbsim and the players' files, so that a change to either is noticed.
- `workers.py` hands the jobs to local threads, or by way of `cluster.py` to a Dask cluster.
- `row_file.py` writes a run's rows to the user's table as they come.
"""
