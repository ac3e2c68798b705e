"""Long runs of jobs, here or on a cluster, which can go on after a stop."""
