"""Reviewing played deals: judging each decision, and learning a player's style."""
