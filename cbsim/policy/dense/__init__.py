"""The inputs of dense networks: for some steps, and for the card play of `strong-1` and weights like it."""
