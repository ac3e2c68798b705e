"""Studies of Euchre alone."""
