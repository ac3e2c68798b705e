"""Advice as sentences, tables and charts."""
