"""Showing results: one kind of document, and the ways to render it."""
