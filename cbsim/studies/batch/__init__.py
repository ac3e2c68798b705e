"""Advice for a file of hands."""
