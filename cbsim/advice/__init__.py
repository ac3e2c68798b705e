"""Advice on a call or a card: sampling the hidden cards, playing them out, and explaining the result."""
