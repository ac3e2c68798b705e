"""The games. Each is a folder with its weights and up to five interfaces, which `game.py` lists."""
