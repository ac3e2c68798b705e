"""What a Call Break position implies."""

from collections.abc import Sequence

from cbsim.errors import InputError, Remedy
from cbsim.games.bidding.inference import BiddingInference
from cbsim.games.callbreak.rules import HAND_SIZE, CallBreakRules
from cbsim.games.inference import Constraints
from cbsim.phrases import phrase
from cbsim.rules.cards import Hand
from cbsim.rules.house_rules import rule_setting
from cbsim.rules.position import Position
from cbsim.rules.rules import State


class CallBreakInference(BiddingInference[CallBreakRules]):
    tries_every_seat = True

    def filled_in(self, position: Position) -> tuple[Position, Sequence[str]]:
        standing = position.standing
        if standing.round_is_assumed and standing.round > 1:
            return position, [f"No round is given, so this is taken for the last of {standing.round}."]
        return position, ()

    def constraints(self, position: Position, state: State) -> Constraints:
        """Refuse a hand under which the redeal rule would throw in every deal."""
        if cause := self._cause_of_redeal(position.hand):
            raise InputError(
                phrase("{}, so {} would always deal again.", cause, self.rules.house.setting("redeal")),
                "hand",
                Remedy("Try {}.", rule_setting("redeal", "never")),
            )
        return super().constraints(position, state)

    def _cause_of_redeal(self, hand: Hand) -> str | None:
        if not self.rules.needs_spade:
            return None
        spades, is_whole = len(hand.ranks("S")), len(hand) == HAND_SIZE
        if is_whole and not spades:
            return "this hand has no spade"
        if is_whole and self.rules.needs_honour and not any(card[0] in "AKQJ" for card in hand.cards):
            return "this hand has no A, K, Q or J"
        if HAND_SIZE - spades < self.seating.size - 1:
            return f"{spades} spades in this hand leave another with none"
        return None
