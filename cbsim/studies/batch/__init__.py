"""Advice for every hand in a file."""
