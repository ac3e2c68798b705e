"""Hearts.

Four players hold thirteen cards each, and pass three. There are no trumps. The two of clubs opens, no
points may be discarded on the first trick, and a heart may not be led until one has been played. Each
heart taken is a point and the queen of spades thirteen, unless one seat takes all 26. The lowest wins.
"""
