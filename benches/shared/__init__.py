"""What the benchmark scripts have in common: flags, timing, sample deals, and OpenSpiel's speed."""

import sys
from pathlib import Path

sys.path.append(str(Path(__file__).parents[2]))  # two scripts drive cbsim with the tests' helpers
