"""`DealScope`: the names for a question about whole deals, in which every hand can be seen."""

from collections.abc import Sequence
from functools import partial
from typing import Any, NamedTuple

from cbsim.errors import InputError
from cbsim.expressions.graph import deal_rows_in
from cbsim.expressions.hands import Hand, HandBySuit, Trump
from cbsim.expressions.scope import Scope, suit_word
from cbsim.expressions.terms import ZERO, Term, as_term, deal_row, pick, total, where
from cbsim.expressions.values import Number, Value, Word
from cbsim.expressions.vocabulary import TURNED_CARD, Seat, Vocabulary
from cbsim.kernel import layout
from cbsim.kernel.layout import ME, MOVE, NIL_BID, POINTS, SCORE, SEATS, TRICKS
from cbsim.rules.cards import SUITS, Card
from cbsim.rules.scoring import FIRST_GAME_EVENT, MADE

_ROWS_AS_DEALT = {*range(layout.DEALT, layout.DEALT + 4 * SEATS), ME, layout.SPARE, layout.TURNED}
_ONLY_IN_A_STRATEGY = (
    "trick",
    "place",
    "led",
    "void",
    "partner_wins",
    "trick_points",
    "needs",
    "base",
    "total",
)


class Known(NamedTuple):
    """What is the same in every deal of a question. Any of it may be left out."""

    seat: int | None = None
    turned: Card | None = None
    trump: str | None = None
    bids: Sequence[int] = ()  # of tricks, from the first seat
    is_turned_down: bool = False  # so the turned suit will not be trump


def depends_on_choices(term: Term) -> bool:
    """Return whether a term is known only once the players have made some calls, or played the deal out."""
    return bool(deal_rows_in(term) - _ROWS_AS_DEALT)


class DealScope(Scope):
    """`me` is the asking seat, and its cards and the others' are as they were dealt."""

    def __init__(self, vocabulary: Vocabulary[Any], known: Known, sees_outcomes: bool) -> None:
        """Unless it `sees_outcomes`, it has only the cards and the position, and not how the deal went."""
        rules = vocabulary.rules
        turned = as_term(rules.pack.code_of(known.turned)) if known.turned else TURNED_CARD
        me = deal_row(ME, 0, SEATS - 1) if known.seat is None else as_term(known.seat)
        super().__init__(vocabulary, me, turned)
        self._known, self._sees_outcomes = known, sees_outcomes
        made = Trump(as_term(SUITS.index(known.trump))) if known.trump and known.trump in SUITS else None
        self._trump = made or (None if known.is_turned_down else vocabulary.dealt_trump(turned))
        self._trump_in_play = made or vocabulary.trump_in_play(turned)
        if rules.spec.has_trumps:
            self.facts["trump"] = suit_word(self._trump_in_play)
        self.refusals |= {
            name: f"{name} is for a strategy, as it changes during a deal." for name in _ONLY_IN_A_STRATEGY
        }

        events = {"made": MADE} | {key: FIRST_GAME_EVENT << n for n, key in enumerate(rules.scoring.events)}
        self.shared_by_partners = {"score", "margin", *events}
        self.seat_facts |= {
            "tricks": lambda seat: Number(seat.row(TRICKS, 0, rules.trick_rules.hand_size)),
            "score": self._score,
            "margin": self._margin,
            "points": lambda seat: Number(seat.row(POINTS, 0, 0xFF) * rules.scoring.point_value),
            **{name: partial(Seat.had_event, bit=bit) for name, bit in events.items()},
            **vocabulary.facts_in_play(),
            **vocabulary.outcomes(),
        }
        if not rules.trick_rules.has_points:  # the cards carry none, so a player means the score
            self.seat_facts["points"] = self._score
            self.shared_by_partners.add("points")
        if rules.spec.bids_tricks:
            self.seat_facts |= {"calls": self._earlier_calls, "call": self._call}

    def hand_of(self, seat: Seat, with_trump: bool) -> Hand:
        trump = self._trump or (self._trump_in_play if with_trump else Trump(ZERO, exists=False))
        return HandBySuit(self.rules, trump, seat.dealt, self.rules.trick_rules.hand_size, seat.turn)

    def check(self, name: str, value: Value) -> None:
        term = value.index if isinstance(value, Word) else value.numerator
        if not self._sees_outcomes and name != "calls" and depends_on_choices(term):
            raise InputError(
                f"{name} is not known until more of the deal is played, and here an expression may use only "
                "the cards as dealt and the position. cbsim odds and cbsim deals take any."
            )

    def _score(self, seat: Seat) -> Number:
        return Number.of(seat.row(SCORE), self.rules.scoring.unit)

    def _margin(self, seat: Seat) -> Number:
        margins = self.rules.margins
        scores = (Seat((seat.number + turn) & (SEATS - 1), seat.turn).row(SCORE) for turn in range(SEATS))
        weighted = total(score * factor for score, factor in zip(scores, margins.factors, strict=True))
        return Number.of(weighted, margins.scale * margins.unit)

    def _bid_of(self, seat: int) -> Term:
        if seat < len(self._known.bids):
            return as_term(self._known.bids[seat])
        move = deal_row(MOVE + seat, 0, NIL_BID)
        return where(move < NIL_BID, move, 0)

    def _earlier_calls(self, seat: Seat) -> Number:
        return Number(pick(seat.number, lambda number: total(map(self._bid_of, range(number)))))

    def _call(self, seat: Seat) -> Number:
        if seat.number.high < len(self._known.bids):
            return Number(pick(seat.number, self._bid_of))
        return self.vocabulary.facts_in_play()["call"](seat)
