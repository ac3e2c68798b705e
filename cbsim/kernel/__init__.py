"""Compiled code that knows the rules of trick play, and nothing of how to play well."""
