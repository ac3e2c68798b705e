"""`cbsim odds` and `cbsim deals`: a user's own expressions, measured in deals that are played out.

- `source.py`: the deals that fit what the user said, from any position or from none.
- `sums.py`: adding up an expression's values, into means and distributions.
- `run.py`: `cbsim.odds`, and `result.py` its rows, sentences and chart.
- `deal_rows.py`: `cbsim.deals`, which keeps a row for each deal.
"""
