"""What a Pinochle position implies. Once play has begun, worlds are drawn as they are after the pass."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from cbsim.errors import InputError, Remedy, Setting
from cbsim.games.inference import (
    ActionGaps,
    Constraints,
    Inference,
    PlayoutPlan,
    check_pass_size,
    exchange_in,
    with_stated_cards,
)
from cbsim.games.pinochle.auction import Auction
from cbsim.games.pinochle.auction_kernel import (
    BID_LIMIT,
    FIRST_LIMIT_STEP,
    MELD_SHOWN,
    finish_auction,
    limit_needed,
)
from cbsim.games.pinochle.kernel import FIRST_PASS_STEP, PinochleKernel
from cbsim.games.pinochle.meld import cards_shown
from cbsim.games.pinochle.rules import HAND_SIZE, PACK, PinochleRules
from cbsim.kernel.batch import DealBatch, RowValues
from cbsim.kernel.buffers import read_row
from cbsim.kernel.exchanges import Exchange
from cbsim.phrases import phrase
from cbsim.policy.steps import GAP_BITS
from cbsim.rules.actions import HIDDEN_EXCHANGE, PASS, Action, Decision, give_cards, name_trump
from cbsim.rules.cards import (
    SUIT_NAMES,
    SUITS,
    Card,
    Hands,
    merge_hands,
    without,
)
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.words import listed

# Advice evaluates the bids up to MOST_OVER_MELD above the hand's own meld, and at least FEWEST_BIDS of them.
# If that makes more than MOST_BIDS, it takes evenly spaced ones.
MOST_OVER_MELD, FEWEST_BIDS, MOST_BIDS = 38, 10, 60
# A seat's *limit* is the most that it would bid with its hand. When worlds are weighed, bidding this many
# points past the limit, or passing this many short of it, is as unlikely as a bid that is one trick out in
# other games. With a larger value, benches/mid_deal.py finds that the declarer's sampled hands are too weak.
POINTS_A_GAP = 4
# A declaring side whose meld is not given is assumed to need this many points in tricks: just over half.
USUAL_POINTS_NEEDED = 13


def _bidders_among(seats: Collection[int], state: State) -> list[int]:
    """Return those of these seats that have called."""
    return sorted(seat for seat in seats if seat < len(state.calls))


class PinochleInference(Inference[PinochleRules]):
    ties_go_to_lowest_bid = True

    def _holds_partners_cards(self, position: Position) -> bool:
        return self.rules.pass_size > 0 and len(position.hand) == HAND_SIZE + self.rules.pass_size

    def filled_in(self, position: Position) -> tuple[Position, Sequence[str]]:
        """If no bids are given but the hand holds partner's pass, assume that we won at the minimum bid."""
        if position.calls or not self._holds_partners_cards(position):
            return position, ()
        minimum = str(self.rules.minimum_bid)
        calls = tuple(minimum if seat == position.me else str(PASS) for seat in self.seating.seats)
        return replace(position, calls=calls), ()

    def actions_after_calls(self, position: Position, state: State) -> Sequence[Action]:
        check_pass_size(position, self.rules.pass_size)
        exchange_is_over = (
            position.play_has_begun or position.passed or any(cards is not None for cards in position.meld)
        )
        has_received = position.received or self._holds_partners_cards(position)
        if state.phase is Decision.BID and (position.trump or has_received or exchange_is_over):
            raise InputError(
                "trump is named once three seats have passed.",
                "calls",
                Remedy("Give every bid, as in {}.", Setting("bids", "25,pass,pass,pass")),
            )
        if not position.trump:
            if has_received or exchange_is_over:
                raise InputError(
                    "cards are passed after trump is named.",
                    "trump",
                    Remedy("Add it, as in {}.", Setting("trump", "H")),
                )
            return ()
        if not state.decision:
            raise InputError("a declarer that concedes names no trump, so leave it out.", "trump")
        naming = name_trump(position.trump)
        if not self.rules.pass_size:
            return (naming,)
        if not exchange_is_over:
            if has_received:
                return naming, give_cards(position.received or self._presumed_received(position.hand.cards))
            if position.seat in (None, self.seating.across(state.mover)):  # partner, about to pass
                return (naming,)
        return naming, HIDDEN_EXCHANGE, HIDDEN_EXCHANGE

    def _presumed_received(self, hand: Sequence[Card]) -> Sequence[Card]:
        """Guess which cards came from partner: those held twice, which say least about the hidden hands."""
        pairs_last = sorted(PACK.in_order(hand), key=hand.count)
        return pairs_last[-self.rules.pass_size :]

    def constraints(self, position: Position, state: State) -> Constraints:
        me = position.me
        marriage = self._marriage_of_declarer(position, state)
        if not (state.play and state.trump):
            # Partner was dealt what it passed us.
            return Constraints(
                merge_hands(marriage, self.seating.hands({self.seating.across(me): state.got[me]}))
            )
        melds = tuple(cards or () for cards in position.meld)
        known = merge_hands(self._known_from_exchange(position, state), merge_hands(melds, marriage))
        denied = {}
        for seat, shown in enumerate(position.meld):
            if shown is None:
                continue
            seen_elsewhere = (*position.known[seat], *state.play.played_by(seat))
            held = position.hand.cards if seat == me else known[seat] + without(seen_elsewhere, known[seat])
            denied[seat] = self._cards_that_would_meld(seat, shown, held, state.trump)
        return Constraints(known, denied)

    def _marriage_of_declarer(self, position: Position, state: State) -> Hands:
        """Return the cards that naming trump shows a declarer to have, unless it may have returned them."""
        if not self.rules.needs_marriage:
            return self.seating.hands()
        if not state.trump:
            if state.decision is Decision.TRUMP and not position.hand.exact:
                cause = "under {} the choice of trump depends on the cards, so name every card."
                raise InputError(phrase(cause, self.rules.house.setting("marriage")), "hand")
            return self.seating.hands()
        if not position.is_ending:
            self.rules.check_hands(with_stated_cards(state, position))
        declarer = self.rules.auction(state.calls).holder
        may_have_gone = state.play and self.rules.pass_size
        return self.seating.hands({} if may_have_gone else {declarer: ["K" + state.trump, "Q" + state.trump]})

    def _known_from_exchange(self, position: Position, state: State) -> Hands:
        """Return where our own exchange left cards. A card may have gone one way and then come back."""
        me, declarer = position.me, self.rules.auction(state.calls).holder
        passed, received = position.passed, position.received
        if (passed or received) and self.seating.are_opponents(me, declarer):
            raise InputError(
                "only the declaring side passes cards, and you are defending.",
                "passed" if passed else "received",
            )
        if me == declarer:
            ours, partners = without(received, passed), passed
        else:
            ours, partners = received, without(passed, received) if received else ()
        return self.seating.hands({me: ours, self.seating.across(me): partners})

    def _cards_that_would_meld(
        self, seat: int, shown: Sequence[Card], held: Sequence[Card], trump: str
    ) -> tuple[Card, ...]:
        """Return the cards that a seat cannot have beside those `held`, or it would have shown more."""
        if not_meld := without(shown, cards_shown(shown, trump)):
            raise InputError(
                f"seat {seat + 1}'s meld has {listed(not_meld)}, "
                f"which scores nothing with {SUIT_NAMES[trump]} as trump.",
                "meld",
            )
        if more := without(cards_shown(held, trump), shown):
            raise InputError(
                f"seat {seat + 1} also had meld with {listed(more)}. Give all of its meld, or none.", "meld"
            )
        points = self.rules.meld_points(shown, trump)
        possible = (card for card in PACK.bit if held.count(card) < PACK.copies)
        return tuple(card for card in possible if self.rules.meld_points([*held, card], trump) > points)

    def plan(self, position: Position, state: State, usual: PlayoutPlan) -> PlayoutPlan:
        known_rows = dict(usual.known_rows)
        # The kernel's row holds a seat's meld plus one, so that 0 can mean that it is not known.
        for seat, shown in enumerate(position.meld):
            if shown is not None and state.trump:
                known_rows[MELD_SHOWN + seat] = (
                    1 + self.rules.meld_points(shown, state.trump) // self.rules.scale
                )
        if position.is_ending and state.play:
            guessed, assumed = self._meld_in_ending(position, state)
            return PlayoutPlan({**known_rows, **guessed}, assumed=assumed)
        return PlayoutPlan(
            known_rows,
            usual.observed,
            self._exchanges(position, state),
            shared=tuple(range(FIRST_PASS_STEP)) if state.phase is Decision.BID else (),
            continuation=tuple(step for step in usual.continuation if step >= FIRST_PASS_STEP),
        )

    def _meld_in_ending(self, position: Position, state: State) -> tuple[RowValues, tuple[str, ...]]:
        """Guess any meld that an ending leaves out, and return it as rows with a sentence for the answer.

        A defender is given none. The declaring side is given enough that it needs no more than
        `USUAL_POINTS_NEEDED` from its tricks.
        """
        assert state.trump
        auction = self.rules.auction(state.calls)
        missing = [seat for seat, cards in enumerate(position.meld) if cards is None]
        melds = [self.rules.meld_points(cards or (), state.trump) for cards in position.meld]
        declaring = self.seating.side_of(auction.holder)
        if unknown := [seat for seat in declaring if seat in missing]:
            short = (
                auction.contract
                - auction.scale * USUAL_POINTS_NEEDED
                - sum(melds[seat] for seat in declaring)
            )
            melds[unknown[0]] = max(short, 0)
        each = [f"{melds[seat]} for seat {seat + 1}" for seat in missing]
        remedy = Remedy("To say otherwise, add {}.", Setting("meld"))
        sentences = (phrase("Meld is taken as {}. {}", listed(each), remedy),) if missing else ()
        return {MELD_SHOWN + seat: 1 + melds[seat] // auction.scale for seat in missing}, sentences

    def _exchanges(self, position: Position, state: State) -> tuple[Exchange, ...]:
        if not self.rules.pass_size:
            return ()
        declarer = self.rules.auction(state.calls).holder
        partner, passing = self.seating.across(declarer), replace(state, phase=Decision.PASS)
        if not state.play:
            # Before the return, worlds are drawn as dealt, so partner's pass has no cards to move back.
            passed_to_us = exchange_in(self.kernel, passing, position, partner, partner, position.received)
            return (passed_to_us,) if position.received else ()
        passed, returned = position.passed, position.received
        if position.me == declarer:
            passed, returned = returned, passed
        returning = exchange_in(
            self.kernel, replace(state, phase=Decision.RETURN), position, declarer, partner, returned
        )
        returning = returning._replace(may_give_back=True)
        return exchange_in(self.kernel, passing, position, partner, declarer, passed), returning

    def observed_steps(self, state: State) -> tuple[int, ...]:
        return self.kernel.steps_of(state) if state.phase is Decision.TRUMP else ()

    def latent_steps(self, state: State, seats: Collection[int]) -> tuple[int, ...]:
        """Simulate each bidder's preferred trump, unless it named one, and then its limit with that trump."""
        declarer = self.rules.auction(state.calls).holder if state.trump else None
        bidders = _bidders_among(seats, state)
        return (
            *(seat for seat in bidders if seat != declarer),
            *(FIRST_LIMIT_STEP + seat for seat in bidders),
        )

    def action_gaps(
        self, state: State, seats: Collection[int], batch: DealBatch
    ) -> Iterable[tuple[int, ActionGaps]]:
        """A bid shows that its seat's limit is at least that high, and a pass that the limit is lower."""
        assert isinstance(self.kernel, PinochleKernel)
        finish_auction(batch.rows, self.kernel.auction_rules)
        scale = self.rules.scale
        auctions = accumulate(state.calls, Auction.after, initial=self.rules.auction(()))
        turns = list(zip(auctions, state.calls, strict=False))
        for seat in _bidders_among(seats, state):
            limits = read_row(batch.rows, BID_LIMIT + seat)
            points_out = [
                limits - limit_needed(auction) // scale + 0.5
                if call == PASS
                else call.amount // scale - 0.5 - limits
                for auction, call in turns
                if auction.turn == seat
            ]
            yield seat, (np.max(points_out, axis=0) * 2**GAP_BITS / POINTS_A_GAP).astype(np.int16)

    def actions_to_evaluate(
        self, position: Position, state: State, legal: Sequence[Action]
    ) -> Sequence[Action]:
        if state.decision is not Decision.BID:
            return legal
        best_meld = max(self.rules.meld_points(position.hand.cards, suit) for suit in SUITS)
        within_reach = (
            best_meld - self.rules.auction(state.calls).high_bid
        ) // self.rules.scale + MOST_OVER_MELD
        bids = legal[1:][: max(within_reach, FEWEST_BIDS)]
        stride = len(bids) // MOST_BIDS + 1
        return PASS, *bids[::stride]

    def actions_for_quick_search(
        self, state: State, legal: Sequence[Action], favourite: Action, for_match: bool
    ) -> Sequence[Action]:
        if state.decision is Decision.BID:
            return legal[:2]  # a pass, and the lowest bid
        return super().actions_for_quick_search(state, legal, favourite, for_match)
