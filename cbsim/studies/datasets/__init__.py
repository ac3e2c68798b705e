"""Datasets of positions from self-play, each labelled with its advice."""
