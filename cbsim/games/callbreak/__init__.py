"""Call Break.

Four players hold thirteen cards each, and spades are trumps. Each calls, in turn, the tricks that it
expects to take. A seat must follow suit and beat the best card of that suit if it can; when void, it
must play a spade that would take the trick if it has one. A call that is made scores itself, and a
tenth for each trick over. One that is missed is lost.
"""
