"""Hearts' own names, for expressions and strategies."""

from cbsim.expressions.terms import is_nonzero
from cbsim.expressions.values import Number
from cbsim.expressions.vocabulary import SeatFacts, Vocabulary
from cbsim.games.hearts.rules import OWN_MOON, HeartsRules
from cbsim.kernel.layout import EVENTS


class HeartsVocabulary(Vocabulary[HeartsRules]):
    def outcomes(self) -> SeatFacts:
        """Advice's `moon` is anybody's. In an expression it is about one seat, as every other name is."""
        return {"moon": lambda seat: Number.truth(is_nonzero(seat.row(EVENTS) & OWN_MOON))}
