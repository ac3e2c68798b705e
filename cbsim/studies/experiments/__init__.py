"""Experiments: running the studies that a spec lists, and writing their tables and report."""
