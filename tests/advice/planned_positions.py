"""Positions that need a plan of two steps or more, as the keywords of `cbsim.advise`."""

# Cash AD, and lead 2C. Seat 2 must then lead into the spades.
THROW_IN = {
    "hand": "AS QS AD 2C",
    "seat": 1,
    "calls": "4,3,2,2",
    "won": "1,3,3,2",
    "unseen": "KJ.T9876543.2.A",
    "known": "2:KS JS AC 2D",
}
ENDPLAY = {
    "hand": "7S QS AS 2D 6C",
    "seat": 1,
    "calls": "5,2,2,2",
    "won": "2,2,2,2",
    "unseen": "9S TH JH 3D 4D 2S 5S 8S JS 8D 6S 2H JC QC AC",
    "known": ["2:9S TH JH 3D 4D", "3:2S 5S 8S JS 8D"],
}
UNBLOCK = {
    "hand": "AH 2C 3D 4D",
    "game": "whist",
    "rule": "trump=none",
    "seat": 1,
    "won": "3,6",
    "unseen": "2.KQ43.AKQJ.A43",
    "known": ["3:KH QH AC 2S", "2:AD KD 3H 3C"],
}
# A typed deal of Spades that reaches the same throw-in at trick 10. By then seats 3 and 4 have only hearts.
DEAL_BEFORE_THE_THROW_IN = """\
game: spades
rules: nil spade-lead=any
calls: 11 1 1 1
hand 1: AQT98..AKQJ.KQJ2
KD 4D 5D 6D   TS 3S 4S 2S   9S 5S 6S 3D   8S 7S 3C 2H   QD 7D 8D 9D
JD TD 3H 4H   KC 4C 5C 6C   QC 7C 8C 9C   JC TC 5H 6H
"""
