"""Putting advice into words, tables and charts.

- `documents` lays out the brief answer and the whole one, for the terminal, the page and the notebook.
- `position`, `verdict`, `plan`, `options`, `histogram`, `reasons` and `example_deals` each word one part.
  `differences` has the sentences that `reasons` chooses among.
- `hand_chart` draws the answer with matplotlib, and `command` writes the command that would ask again.
"""
