"""Pinochle.

Two sides hold twelve cards a seat, from two each of A 10 K Q J 9. The last seat left in the auction
names trump, and its partner passes it three cards and gets three back. Each hand scores its meld. A seat
must follow suit, beat the trick and trump if able. Aces, tens, kings and the last trick are a point each.
The declaring side scores its meld and points if they reach its bid, and otherwise loses the bid.
"""
