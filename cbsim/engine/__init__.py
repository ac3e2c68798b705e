"""The compiled core: lanes, random numbers, dealing and trick play. It knows no one game."""
