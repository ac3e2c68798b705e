"""Pinochle's positions, and the way to its compiled stages."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

import numpy as np
from numpy.typing import NDArray

from cbsim.cards import NO_CARDS, SEATS, SUIT_NAMES, SUITS, Card, without
from cbsim.engine.choosing import SCORE_BITS
from cbsim.engine.deals import MOVE, Deals, row_of
from cbsim.engine.slate import Model, Option, ladder
from cbsim.errors import InputError, listed
from cbsim.games.base import Haul
from cbsim.games.deal import UNSEEN, Deal, for_seat
from cbsim.games.history import merged
from cbsim.games.house import Rules
from cbsim.games.pinochle import kernel, meld
from cbsim.games.pinochle.auction import Auction
from cbsim.games.pinochle.kernel import FIRST_LIMIT, FIRST_PASS, LOWEST_RUNG, RUNG, RUNGS
from cbsim.games.pinochle.rules import HAND_SIZE, PinochleRules
from cbsim.games.position import Facts, Plan, Position, Question
from cbsim.games.questions import check_pass
from cbsim.notation.cards import read_suit

TRUMP_MODEL, LIMIT_MODEL, PASS_MODEL, RETURN_MODEL = range(4)
# Advice weighs bids up to this far above the hand's own meld, and always at least a few.
REACH, FEWEST_BIDS, MOST_BIDS = 38, 10, 60
# A bid this far from the seat's limit is as odd as a call that is a whole trick out in other games.
LOOSENESS = 12


class Pinochle(PinochleRules):
    name = "pinochle"
    title = "Pinochle"
    flags = ("calls", "trump", "passed", "received", "meld")
    stake = 2
    open_auction = True
    playouts = 1_000_000
    models = (
        Model("trump", 1, tuple(Option(2 * view) for view in range(4)), views=4, marked=True),
        Model("limit", 2, ladder(range(-(RUNGS // 2), RUNGS // 2 + 1)), marked=True),
        Model("pass", 2),
        Model("return", 2),
    )
    events = ("set", "Set"), ("sets", "Set them")
    haul = Haul("meld_and_points", "Your side's meld and points", 400)

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        picks = (PASS_MODEL,) * self._passed + (RETURN_MODEL,) * self._passed
        self.steps = (TRUMP_MODEL,) * SEATS + (LIMIT_MODEL,) * SEATS + picks

    def read_option(self, decision: str, text: str) -> str:
        if decision == "trump":
            with suppress(InputError):
                return read_suit(text)
        return "pass" if text == "p" else text

    def _holds_the_pass(self, position: Position) -> bool:
        return len(position.hand) == HAND_SIZE + self._passed

    def calls_in(self, position: Position) -> Sequence[str]:
        """A hand with partner's cards in it and no bids is taken to have won at the minimum."""
        calls, minimum = position.calls, str(self._minimum)
        if not calls and self._holds_the_pass(position):
            calls = tuple(minimum if seat == (position.seat or 0) else "pass" for seat in range(SEATS))
        return calls[:-1] if calls == ("pass", "pass", "pass", minimum) else calls  # the dealer had no choice

    def moves_after(self, position: Position, deal: Deal) -> Sequence[str]:
        check_pass(position, self._passed)
        begun = position.played or position.passed or any(cards is not None for cards in position.meld)
        returning = position.received or self._holds_the_pass(position)
        if deal.stage == "bid" and (position.trump or returning or begun):
            raise InputError(
                "trump is named once three seats have passed. Give every bid, as in --bids 25,pass,pass,pass."
            )
        if not position.trump:
            if deal.stage == "trump" and (begun or returning):
                raise InputError("cards are passed after trump is named, so add it, as in --trump H.")
            return ()
        if returning and not begun:
            # If it is not said which came from partner, take those that say least about where a twin is.
            cards = sorted(self.pack.in_order(position.hand.cards), key=position.hand.cards.count)
            return position.trump, " ".join(position.received or cards[-self._passed :])
        if not begun and position.seat in (None, deal.mover ^ 2):
            return (position.trump,)
        return position.trump, UNSEEN, UNSEEN

    def facts(self, position: Position, deal: Deal) -> Facts:
        me, declarer = position.seat or 0, self._auction(deal.calls).holder
        if not (deal.play and deal.trump):
            return Facts(for_seat(me ^ 2, deal.got[me]))
        if (position.passed or position.received) and me % 2 != declarer % 2:
            raise InputError("only the declaring side passes cards, and you are defending.")
        if me == declarer:
            known = for_seat(
                me ^ 2, position.passed, for_seat(me, without(position.received, position.passed))
            )
        else:
            theirs = without(position.passed, position.received) if position.received else ()
            known = for_seat(me ^ 2, theirs, for_seat(me, position.received))
        known, denied = merged(known, tuple(cards or () for cards in position.meld)), list(NO_CARDS)
        for seat, cards in enumerate(position.meld):
            if cards is not None:
                held = known[seat] + without((*position.known[seat], *deal.play.played_by(seat)), known[seat])
                denied[seat] = self._would_meld(
                    seat, cards, position.hand.cards if seat == me else held, deal.trump
                )
        return Facts(known, tuple(denied))

    def _would_meld(
        self, seat: int, shown: Sequence[Card], held: Sequence[Card], trump: str
    ) -> tuple[Card, ...]:
        """The cards that a seat cannot have as well, or it would have shown more."""
        points = meld.worth(shown, trump, self._bonus)
        if idle := without(shown, meld.shown(shown, trump)):
            raise InputError(
                f"seat {seat + 1}'s meld has {listed(idle)}, which scores nothing with "
                f"{SUIT_NAMES[trump]} as trump."
            )
        if more := without(meld.shown(held, trump), shown):
            raise InputError(
                f"seat {seat + 1} also had meld with {listed(more)}. Give all of its meld, or none."
            )
        spare = (card for card in self.pack.bit if held.count(card) < self.pack.copies)
        return tuple(card for card in spare if meld.worth([*held, card], trump, self._bonus) > points)

    def worth_weighing(self, question: Question) -> Sequence[str]:
        if question.decision != "bid":
            return question.options
        best = max(meld.worth(question.position.hand.cards, suit, self._bonus) for suit in SUITS)
        bids = question.options[1:][: max(best + REACH - self._auction(question.deal.calls).bid, FEWEST_BIDS)]
        return ("pass", *bids[:: len(bids) // MOST_BIDS + 1])

    def rivals(self, question: Question, instinct: str) -> Sequence[str]:
        return question.options[:2] if question.decision == "bid" else super().rivals(question, instinct)

    def wording(self, decision: str, option: str) -> str:
        return option if option == "pass" else super().wording(decision, option)

    def contract(self, deal: Deal) -> str | None:
        auction = self._auction(deal.calls)
        return f"seat {auction.holder + 1} declares at {auction.contract}" if auction.over else None

    def remarks(self, question: Question, losses: Mapping[str, float]) -> tuple[list[str], dict[str, object]]:
        deal, lines, keys = question.deal, list[str](), dict[str, object]()
        if question.decision == "bid" and "pass" in losses:
            worth = [int(bid) for bid, loss in losses.items() if bid != "pass" and loss < losses["pass"]]
            keys["limit"] = max(worth, default=None)
            lines.append(
                f"The hand is worth bidding up to {max(worth)}."
                if worth
                else "No bid does as well as a pass."
            )
        hand, best = question.position.hand.cards, next(iter(losses))
        if deal.play:
            hand += deal.play.played_by(deal.to_move)
        elif question.decision in ("pass", "return"):
            hand = without(hand, best.split())
        melds = {suit: meld.melds_in(hand, suit, self._bonus) for suit in deal.trump or SUITS}
        keys["meld"] = {suit: [item._asdict() for item in items] for suit, items in melds.items()}
        for suit, items in melds.items():
            told = listed([f"{item.name} {item.points}" for item in items] or ["none"])
            kept = " kept" * (question.decision in ("pass", "return"))
            lines.append(
                f"Meld{kept} with {SUIT_NAMES[suit]} as trump, {sum(item.points for item in items)}: {told}."
            )
        return lines, keys

    def steps_in(self, deal: Deal) -> tuple[int, ...]:
        if deal.stage in ("bid", "trump"):
            return (deal.mover, FIRST_LIMIT + deal.mover)[: 2 if deal.stage == "bid" else 1]
        first = FIRST_PASS + self._passed * (deal.stage == "return")
        return tuple(range(first, first + self._passed))

    def rows_for(self, deal: Deal, option: str) -> dict[int, int]:
        if deal.stage == "bid":
            auction = self._auction((*deal.calls, option))
            passed = sum(1 << seat for seat in auction.passed)
            state = auction.bid, auction.holder, passed, auction.turn
            return dict(zip((kernel.HIGH, kernel.HOLDER, kernel.PASSED, kernel.TURN), state, strict=True))
        if deal.stage == "trump":
            return {MOVE + deal.mover: SUITS.index(option)}
        return super().rows_for(deal, option)

    def option_in(self, deal: Deal, rows: Sequence[int]) -> str:
        trump = SUITS[rows[MOVE + deal.mover]]
        if deal.stage == "bid":
            auction, above_meld = (
                self._auction(deal.calls),
                LOWEST_RUNG + RUNG * rows[MOVE + FIRST_LIMIT + deal.mover],
            )
            limit = min(
                meld.worth(deal.dealt[deal.mover], trump, self._bonus) + above_meld, kernel.HIGHEST_BID
            )
            return str(auction.least) if limit >= _price(auction) else "pass"
        return trump if deal.stage == "trump" else super().option_in(deal, rows)

    def _bidders_heard(self, position: Position, deal: Deal) -> list[int]:
        """Those whose sampled hands are still the ones that they bid on."""
        auction = self._auction(deal.calls)
        spoke = range(min(len(deal.calls), SEATS))
        return [
            seat
            for seat in spoke
            if seat != position.seat and not (deal.trump and seat % 2 == auction.holder % 2)
        ]

    def plan(self, position: Position, deal: Deal, usual: Plan) -> Plan:
        declarer, given = self._auction(deal.calls).holder, dict(usual.given)
        for seat, cards in enumerate(position.meld):
            if cards is not None and deal.trump:
                given[kernel.MELD_SHOWN + seat] = 1 + meld.worth(cards, deal.trump, self._bonus)
        bidders = self._bidders_heard(position, deal)
        return Plan(
            given,
            heard=(declarer,) if deal.trump and position.seat != declarer else (),
            then=tuple(step for step in usual.then if step >= FIRST_PASS),
            once=tuple(range(FIRST_PASS)) if deal.stage == "bid" else (),
            sounded=tuple(first + seat for seat in bidders for first in (0, FIRST_LIMIT)),
        )

    def doubts(self, question: Question, deals: Deals) -> Iterator[NDArray[np.int16]]:
        """A bid shows that the seat's limit is at least so high, and a pass that it is no higher."""
        kernel.hold_auction(deals, self._minimum, self._bonus)
        calls = question.deal.calls
        turns = [(self._auction(calls[:turn]), call) for turn, call in enumerate(calls)]
        for seat in self._bidders_heard(question.position, question.deal):
            limits = row_of(deals, kernel.LIMIT + seat)
            beyond = [
                limits - _price(auction) + 0.5 if call == "pass" else int(call) - 0.5 - limits
                for auction, call in turns
                if auction.turn == seat
            ]
            yield (np.max(beyond, axis=0) * 2**SCORE_BITS / LOOSENESS).astype(np.int16)

    def screen(self, deals: Deals) -> None:
        if deals[0, kernel.MELD_SHOWN : kernel.MELD_SHOWN + SEATS, 0].any():
            kernel.screen(deals, self._bonus)

    def present(self, deals: Deals, slates: Deals, step: int, view: int, thinking: bool) -> None:
        if step < FIRST_PASS:
            kernel.present_hand(deals, slates, step, view, self._bonus, thinking)
        else:
            if step in (FIRST_PASS, FIRST_PASS + self._passed):
                kernel.hold_auction(deals, self._minimum, self._bonus)
            kernel.present_pick(deals, slates, step, self._passed, self._bonus)

    def arrange(self, deals: Deals) -> None:
        kernel.hold_auction(deals, self._minimum, self._bonus)
        kernel.arrange(deals, self._passed, self._bonus)

    def settle(self, deals: Deals) -> None:
        kernel.settle(deals)


def _price(auction: Auction) -> int:
    """The limit that a policy needs if it is to bid. It outbids its partner only with far more."""
    return auction.least + kernel.PARTNER_MARGIN * (auction.bid > 0 and auction.holder == auction.turn ^ 2)
