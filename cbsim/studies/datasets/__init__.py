"""Datasets for machine learning: positions from self-play, each labelled with cbsim's advice.

`rows.py` has the columns and makes a block of rows. `run.py` checks the flags, and runs the blocks in order.
"""
