"""Questions about many deals at once: duplicate matches, reviews, benchmarks and experiments."""
