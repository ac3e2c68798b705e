"""Oh Hell.

Hands run from twelve cards down to one and back. The next card of the pack is shown and sets trump, and
the rest stay out of play. Each seat bids the tricks that it will take, and must follow suit if able. It
scores a point a trick, and ten more for taking exactly its bid.
"""
