"""Results as sentences, tables and charts."""
