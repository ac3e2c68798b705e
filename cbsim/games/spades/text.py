"""Spades' words."""

import re
from collections.abc import Mapping

from cbsim.errors import Remedy
from cbsim.games.spades.rules import BLIND_DEFICIT, RULEBOOK, USUAL_BAG_LIMIT, SpadesRules
from cbsim.games.text import Remarks, Text
from cbsim.phrases import phrase
from cbsim.rules.actions import BLIND_NIL, LOOK, NIL, Action, Decision, bid_of
from cbsim.rules.cards import RANKS, SMALL, SUITS, Hand
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.words import listed

# The test for a good nil hand: the highest rank allowed for a suit's lowest card, its second lowest, and so
# on. For spades it depends on how many there are. One hand in 14 passes this test, and where nil is allowed
# `strong` bids it on four in five of those.
_NIL_SPADES = {0: "", 1: "T", 2: "TT", 3: "TTT", 4: "8888"}
_NIL_SIDE_SUIT = "79Q"


class SpadesText(Text[SpadesRules]):
    distribution_title = "Your side's tricks"

    def __init__(self, rules: SpadesRules) -> None:
        super().__init__(rules)
        limit = rules.scoring.bag_limit
        bags = "ten bags" if limit == USUAL_BAG_LIMIT else "the bag limit"
        self.event_headings = ("Ten bags" if limit == USUAL_BAG_LIMIT else "Bag limit",)
        self.event_clauses = (f"{'your side reaches' if rules.trick_rules.partners else 'you reach'} {bags}",)

    def action_name(self, decision: Decision, written: str) -> str:
        if re.fullmatch(r"blind([-_ ]?(nil|0))?|bn", written):
            return str(BLIND_NIL)
        return str(NIL) if written == "0" and self.rules.allows_nil else written

    def instruction(self, decision: Decision, action: Action) -> str:
        if action in (LOOK, BLIND_NIL):
            return "look at the cards" if action == LOOK else "bid blind nil"
        return super().instruction(decision, action)

    def announcements(self, state: State, me: int) -> list[str]:
        ours, *others = state.standing.bags_from(me)
        if self.rules.trick_rules.partners:
            return [f"Bags: your side has {ours}, and theirs {others[0]}."]
        return [f"Bags: you have {ours}, and the seats after you {listed(others)}."]

    def remarks(self, position: Position, state: State, losses: Mapping[Action, float]) -> Remarks:
        """Point to the house rule for nil or blind nil, if the user seems to expect one that is off."""
        zero, best = bid_of(0), next(iter(losses))
        is_bid = state.decision is Decision.BID
        if is_bid and not len(position.hand):
            return Remarks(self._about_blind_nil(position))
        for_nil = Remedy("For nil, add {}.", *RULEBOOK.settings_to_add("nil", self.rules.house))
        # Advice weighs fewer than all the bids only when the user has listed some, with --only.
        asked_for_by_name = zero in losses and len(losses) < len(self.rules.bids)
        if zero in (*state.calls, best) or asked_for_by_name:
            return Remarks(
                [phrase("A bid of 0 is not nil under these rules: it only adds nothing. {}", for_nil)]
            )
        if is_bid and not self.rules.allows_nil and _suits_nil(position.hand):
            return Remarks([phrase("This is a good hand for nil, which these rules lack. {}", for_nil)])
        return Remarks()

    def _about_blind_nil(self, position: Position) -> list[str]:
        if not self.rules.match.has_blind_bids:
            remedy = Remedy("For blind nil, add {}.", *RULEBOOK.settings_to_add("app", self.rules.house))
            return [phrase("These bids are made with the hand unseen. {}", remedy)]
        needed = "" if position.standing.in_match else ", so give the scores"
        return [f"Blind nil is only for a side {BLIND_DEFICIT} or more behind{needed}."]


def _suits_nil(hand: Hand) -> bool:
    """Return whether a hand has few and low spades, and low cards to play under the others' high ones."""

    def is_under(suit: str, limits: str) -> bool:
        heights = sorted(RANKS.index(rank) for rank in hand.ranks(suit).replace(SMALL, "5"))
        return all(height <= RANKS.index(limit) for height, limit in zip(heights, limits, strict=False))

    spades = _NIL_SPADES.get(len(hand.ranks("S")))
    if hand.open_ended or spades is None:
        return False
    return is_under("S", spades) and all(is_under(suit, _NIL_SIDE_SUIT) for suit in SUITS[1:])
