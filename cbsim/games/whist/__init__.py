"""Whist.

Two sides hold thirteen cards a seat. The dealer's last card is shown, sets trump, and stays in the
dealer's hand. Follow suit if able. A side scores a point for each trick over six.
"""
