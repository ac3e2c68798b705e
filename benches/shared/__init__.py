"""What the benchmark scripts have in common: flags, timing, sample deals, and OpenSpiel's speed."""
