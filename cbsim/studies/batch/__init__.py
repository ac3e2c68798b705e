"""Advice for every hand in a file. `formats/` reads the file into rows, and this package answers them.

- `run.py` takes the rows through the runner, and has the output's columns and the public `batch` function.
- `rows.py` answers one row.
- `columns.py` turns a row's cells into keywords of `advise`, and warns of columns that look misnamed.
- `costs.py` adds up what the choices in a column `chosen` lost.
- `frames.py` turns a DataFrame or a list into rows.
"""
