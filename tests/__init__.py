"""The tests, laid out like the package. This runs before any of them imports NumPy or numba."""

import gc
import os

# These are the command line's own two settings, and cbsim/cli/__init__.py says why they are quicker.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
gc.set_threshold(50_000)
