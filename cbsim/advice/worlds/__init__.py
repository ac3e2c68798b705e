"""Sampling worlds. A world is a whole deal that fits everything that the asking seat has seen."""
