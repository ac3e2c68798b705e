"""Card play by lookup networks, as `strong` plays."""
