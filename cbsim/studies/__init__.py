"""Questions about many deals or hands at once."""
