"""Experiments: studies described by a spec, run into a folder that can be resumed."""
