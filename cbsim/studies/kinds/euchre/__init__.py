"""The kinds of study that are only for Euchre."""
