"""Why one action beats another, as figures from the playouts."""
