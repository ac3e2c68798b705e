"""The policies that run inside the kernel: `random`, `basic`'s rules of thumb, and `strong`'s networks."""
