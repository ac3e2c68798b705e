"""Compiling in other processes, so that a first run uses every core and a later question does not stall.

numba compiles one function at a time. So `helpers.py` starts processes that run the small `rehearsals.py`,
and what those compile reaches this one through the disk cache.
"""
