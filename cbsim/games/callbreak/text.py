"""Call Break's words."""

from cbsim.games.callbreak.rules import CallBreakRules
from cbsim.games.text import Text
from cbsim.rules.cards import SUITS, Hand


class CallBreakText(Text[CallBreakRules]):
    def __init__(self, rules: CallBreakRules) -> None:
        super().__init__(rules)
        if rules.scoring.events:
            self.event_headings = "Redeal", "Wins outright"
            self.event_clauses = "the cards are dealt again", "your call wins the match outright"

    def kinds_of_hand(self, hand: Hand) -> tuple[str, ...]:
        if hand.open_ended:
            return ()
        spades = len(hand.ranks("S"))
        aces_and_kings = sum(card[0] in "AK" for card in hand.cards)
        shortest = min(len(hand.ranks(suit)) for suit in SUITS[1:])
        return (
            "spades: " + ("0 to 2" if spades < 3 else "3 or 4" if spades < 5 else "5 or more"),
            "aces and kings: "
            + ("0 or 1" if aces_and_kings < 2 else "2 or 3" if aces_and_kings < 4 else "4 or more"),
            "side suits: " + ("a void or singleton" if shortest < 2 else "none under two cards"),
        )
