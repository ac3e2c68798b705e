"""Pinochle's words."""

from collections.abc import Mapping

from cbsim.errors import Remedy
from cbsim.games.pinochle.rules import PinochleRules
from cbsim.games.text import Remarks, Text
from cbsim.phrases import phrase
from cbsim.rules.actions import CONCEDE, EXCHANGE_DECISIONS, PASS, Action, Decision
from cbsim.rules.cards import SUIT_NAMES, SUITS, suit_named, without
from cbsim.rules.house_rules import rule_setting
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.words import listed


class PinochleText(Text[PinochleRules]):
    event_headings = ("Set", "Set them")
    attempted_clause = "your side declares"
    event_clauses = ("your side is set", "your side sets them")
    distribution_title = "Your side's meld and points"
    most_listed = 10

    def action_name(self, decision: Decision, written: str) -> str:
        if decision is Decision.TRUMP and (suit := suit_named(written)):
            return suit
        return str(PASS) if written == "p" else written

    def instruction(self, decision: Decision, action: Action) -> str:
        return str(action) if action == CONCEDE else super().instruction(decision, action)

    def contract(self, state: State, me: int | None) -> str | None:
        auction = self.rules.auction(state.calls)
        if not auction.over:
            return None
        verb = "declare" if auction.holder == me else "declares"
        return f"{self.rules.seating.name_of(auction.holder, me)} {verb} at {auction.contract}"

    def remarks(self, position: Position, state: State, losses: Mapping[Action, float]) -> Remarks:
        """Say how high the hand is worth bidding, and itemise its meld."""
        if position.is_ending:  # the few cards left in an ending do not show the hand's meld
            return Remarks()
        sentences: list[str] = []
        json_keys: dict[str, object] = {}
        if PASS in losses:
            limit = max((bid.amount for bid, loss in losses.items() if loss < losses[PASS]), default=None)
            json_keys["limit"] = limit
            sentences.append(
                f"The hand is worth bidding up to {limit}." if limit else "No bid does as well as a pass."
            )

        if CONCEDE in losses:
            rule = self.rules.house.setting("marriage")
            sentences.append(phrase("Under {} there is no choice: the hand has no marriage.", rule))
        if self.rules.scale == 1 and any(call.amount >= 200 and not call.amount % 10 for call in state.calls):
            remedy = Remedy("If your table counts in tens, add {}.", rule_setting("scale", 10))
            sentences.append(phrase("Bids here are in ones, from 25. {}", remedy))

        hand, heading = position.hand.cards, "Meld"
        if state.play:
            hand += state.play.played_by(state.to_move)
        elif state.decision in EXCHANGE_DECISIONS:
            best = next(iter(losses))
            hand, heading = without(hand, best.cards), "Meld kept"
        by_trump = {suit: self.rules.melds(hand, suit) for suit in state.trump or SUITS}
        json_keys["meld"] = {suit: [meld._asdict() for meld in melds] for suit, melds in by_trump.items()}
        told = []
        for suit, melds in sorted(by_trump.items(), key=lambda item: -sum(meld.points for meld in item[1])):
            items = listed([f"{meld.name} {meld.points}" for meld in melds] or ["none"])
            total = sum(meld.points for meld in melds)
            told.append(f"{heading} with {SUIT_NAMES[suit]} as trump, {total}: {items}.")
        in_brief = 0 if state.play else 1  # the best suit's meld is enough, and once the play begins none is
        return Remarks(sentences + told[:in_brief], json_keys, told[in_brief:])
