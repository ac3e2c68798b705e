"""Dense networks: for passes, discards and Pinochle's bids, and for card play in weights of format 1."""
