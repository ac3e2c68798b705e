"""The runner behind batches, datasets and experiments, which can resume after any kind of stop.

- `runner.py` runs numbered jobs in order, saves each result, and decides which saved results still hold.
- `checkpoint.py` is the file in which those results are saved.
- `digests.py` hashes cbsim and the players' files, so that a change to either is noticed.
- `cluster.py` runs the jobs on a Dask cluster, in place of local threads.
- `row_file.py` writes a run's rows to the user's table as they come.

A command that writes a table and can resume needs no change here. It does this, as `studies/datasets/run.py`
does in full:

    with reserve_row_file(path, "csv", force) as out:
        series = Series(jobs, list[Row], settings, out.checkpoint)
        out.write((row for _, rows in run_series([series], threads) for row in rows), columns)
"""
