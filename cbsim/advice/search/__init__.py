"""Answering a question: play every action out in the same worlds, and rank the actions."""
