"""Judging the decisions of played deals."""
