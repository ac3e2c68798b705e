"""Whoever fills a seat. A player is given a `View`, and so never sees another seat's cards."""
