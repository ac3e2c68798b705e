"""Learning weights by self-play, for any game."""
