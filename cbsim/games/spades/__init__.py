"""Spades.

Two sides hold thirteen cards a seat, and spades are trumps. Each seat bids, and a side's bids add up.
Follow suit if able; spades may not be led until one has been played on another suit. A side that makes
its bid scores ten a trick bid and one for each trick over, a bag, and otherwise loses ten a trick bid.
Every ten bags cost 100.
"""
