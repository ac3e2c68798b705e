"""Hearts' own names, for expressions and strategies."""

from cbsim.expressions.vocabulary import SeatFacts, Vocabulary
from cbsim.games.hearts.rules import OWN_MOON, HeartsRules


class HeartsVocabulary(Vocabulary[HeartsRules]):
    def outcomes(self) -> SeatFacts:
        """Advice's `moon` is anybody's. In an expression it is about one seat, as every other name is."""
        return {"moon": lambda seat: seat.had_event(OWN_MOON)}
