"""`FreshDeals`: deals in which nobody has yet acted, dealt to fit a hand, a condition, or nothing at all.

A `Question` is about one decision, and so needs enough of a position to list its options. These deals need
nothing: the turned card may be left to chance, and the asking seat may take each seat in turn.
"""

from collections.abc import Hashable
from dataclasses import replace

from cbsim.errors import InputError, NoDealFits, reading
from cbsim.expressions.deal_scope import Known
from cbsim.games.dealer import draw_deals
from cbsim.games.game import Game
from cbsim.kernel.batch import DealBatch, standing_rows, turned_card_rows
from cbsim.kernel.simd.rng import Rng
from cbsim.positions.conditions import Dealing, read_condition
from cbsim.positions.consistency import (
    check_known_cards,
    check_voids_before_play,
    hand_as_dealt,
    with_hand,
    with_seat_if_needed,
)
from cbsim.positions.replay import check_parts
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.actions import Decision
from cbsim.rules.cards import Hand
from cbsim.rules.position import Position, new_position
from cbsim.rules.rules import State
from cbsim.words import listed


def any_hand(game: Game, where: str | None = None, seat: int | None = None) -> Position:
    """Return the position in which nothing is known but this deal's setup."""
    hand = Hand((), open_ended=True, pack=game.rules.pack)
    return new_position(game.rules, hand, where=where, seat=seat, **game.rules.public_setup)


def is_fresh(game: Game, position: Position) -> bool:
    """Return whether a position shows no action by anybody."""
    is_trump_named = position.trump and Decision.TRUMP in game.spec.decisions
    shown = (
        position.passed
        or position.received
        or position.discarded
        or any(each is not None for each in position.meld)
    )
    has_picked_up = Decision.CALL in game.spec.decisions or Decision.RETURN in game.spec.decisions
    has_picked_up &= len(position.hand) > game.rules.trick_rules.hand_size
    return not (position.calls or position.play_has_begun or is_trump_named or shown or has_picked_up)


class FreshDeals:
    def __init__(self, game: Game, position: Position, sees_outcomes: bool = False) -> None:
        """`game` must have the deal's setup. `sees_outcomes` is as for `read_condition`."""
        rules, seating = game.rules, game.rules.seating
        check_parts(rules, position)
        if position.seat is None and position.turned and rules.turned_from in seating.seats:
            position = replace(
                position, seat=rules.turned_from if position.turned in position.hand.cards else 0
            )
        if position.seat is None and any(position.standing.totals):
            raise InputError("scores go by seat, so give your own seat too.", "seat")
        position, _ = with_seat_if_needed(position)  # the answer's first line names that seat
        self.game, self.position, me = game, position, position.me
        with reading("hand"):
            hand = hand_as_dealt(position.hand, (), rules.trick_rules.hand_size)
        nobody = seating.hands()
        state = State(rules, nobody, position.turned, position.standing, nobody, nobody)
        constraints = with_hand(game.inference.public_constraints(state), position, hand)
        check_known_cards(constraints, rules.trick_rules.hand_size, rules.pack.copies)
        unseen = UnseenCards(
            rules.pack,
            rules.trick_rules.hand_size,
            constraints.known,
            constraints.denied_by_seat,
            constraints.out,
        )
        check_voids_before_play(position, unseen)
        if len(constraints.known[me]) + len(hand.small) > unseen.hand_size:
            raise InputError(f"your hand must include {position.turned}.", "hand")
        self.known = Known(position.seat, position.turned)
        self._recipe = unseen.recipe(me, hand.small, None if position.turned else rules.turned_from)
        self._rows = dict(standing_rows(position.standing, me))
        if position.turned:
            self._rows |= turned_card_rows(position.turned, rules.pack)
        self.condition = None
        if position.where:
            dealing = Dealing(self._recipe, unseen, self.known, hand.small)
            try:
                self._recipe, self.condition = read_condition(game, position.where, dealing, sees_outcomes)
            except NoDealFits as error:
                raise NoDealFits(f"{error}{_which_deals(game)}", "where") from None

    def draw(self, size: int, rng: Rng, reuse: DealBatch | None = None) -> DealBatch:
        """Return deals that meet the condition's part on the cards. `reuse` is as for `draw_deals`."""
        return draw_deals(
            self.game,
            self._recipe,
            self.position.seat,
            size,
            rng,
            self._rows,
            reuse,
            condition=self.condition,
        )


def _which_deals(game: Game) -> str:
    """Return a sentence on the kind of deal that was tried, if the deals of a match differ."""
    rules = game.rules
    setup = {"hand_size": rules.trick_rules.hand_size, **rules.public_setup}
    differing = (f"{name} is {setup[name]}" for name in rules.match.setup_of(1) if name in setup)
    return f" That is in a round whose {listed(differing)}." if len(rules.match.setups) > 1 else ""


def deals_where(game: Game, where: str | None, seat: int | None = None) -> FreshDeals:
    """Return the deals that fit a condition on the cards alone. They are kept, since a study asks again."""
    key = game.vocabulary, where, seat
    if (deals := _kept.get(key)) is None:
        deals = FreshDeals(game, any_hand(game, where, seat))
        if deals.condition and deals.condition.on_choices:
            raise InputError(
                "here a condition is on the cards alone, since the players make their own calls.", "where"
            )
        if len(_kept) >= _MOST_KEPT:
            _kept.clear()
        _kept[key] = deals
    return deals


_MOST_KEPT = 64  # which covers every seat with every size of hand in Oh Hell
_kept: dict[Hashable, FreshDeals] = {}
