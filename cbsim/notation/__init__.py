"""Reading cards and numbers in the ways that people write them."""
