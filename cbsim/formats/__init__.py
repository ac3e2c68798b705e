"""Reading and writing what users have: cards, positions, records, tables, PBN and the tournament protocol."""
