"""Dense networks, which make passes, discards and Pinochle's bids, and play the cards for format 1 weights.
"""
