"""Euchre.

Two sides hold five cards a seat from a pack of 24, and one more is turned up. Each seat may order that
card's suit as trump, when the dealer takes it and discards; failing that, each may name another. The
maker may go alone. The jack of trump is highest, and then the other jack of its colour. Makers score 1
for three tricks, 2 for five and 4 for five alone; with fewer than three, the defenders score 2.
"""
