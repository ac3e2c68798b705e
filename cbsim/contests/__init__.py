"""Contests between players: the arena and the ladder."""
