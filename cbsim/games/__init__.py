"""The games. Each is a folder with four parts, `rules`, `kernel`, `inference` and `text`, and its weights."""
