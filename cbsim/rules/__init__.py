"""What every game is made of, in plain Python: cards, actions, states, positions and matches."""
