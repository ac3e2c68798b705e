"""Checking a position against the rules, and turning it into a question that can be searched."""
