"""One deal that is played elsewhere, as far as one seat has told it. Each entry gives a new one."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple

from cbsim.errors import InputError
from cbsim.formats.records import YOU, Record, as_scored
from cbsim.games.game import Game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.positions.history import CheckedPlay, check_history
from cbsim.positions.replay import replay_position
from cbsim.rules.actions import EXCHANGE_DECISIONS, HIDDEN_EXCHANGE, Action, give_cards
from cbsim.rules.cards import NO_CARDS, SEATS, SMALL, Card, Hand, hands_with
from cbsim.rules.match import Standing
from cbsim.rules.position import Position
from cbsim.rules.state import Melds, State, new_state
from cbsim.rules.view import position_of, view_of
from cbsim.words import counted


class Need(Enum):
    """What has to be told next."""

    HAND = auto()
    TURNED = auto()
    ACTION = auto()  # of the seat to move: a call, a trump suit, a card, or our own pass
    RECEIVED = auto()
    LEADER = auto()  # where a certain card must open, and we have not seen it
    MELD = auto()
    NOTHING = auto()


class _Route(NamedTuple):
    """How the cards of a deal's exchanges reach us."""

    giver: int | None
    all_at_once: bool


def _route_to(me: int, state: State) -> _Route:
    """Find the route by letting each seat give away its own number, in place of cards."""
    givers = set()
    while state.decision in EXCHANGE_DECISIONS:
        givers.add(state.to_move)
        state = state.apply(give_cards([str(state.to_move)]))
    return _Route(next((seat for seat in givers if str(seat) in state.got[me]), None), len(givers) == SEATS)


@dataclass(frozen=True)
class FollowedDeal:
    game: Game  # with this deal's setup
    standing: Standing  # by seat
    me: int
    hand: Hand | None = None  # as dealt; with an x or ..., it serves only for the auction
    is_face_down: bool = False  # the hand will be told once it has been looked at, or bid blind
    is_exchanged: bool = False  # the hand was given as it was after our exchange, which is not told
    state: State | None = None  # once the hand, and any turned card, are known
    route: _Route | None = None  # once an exchange has begun
    my_pass: Action | None = None  # where all pass at once, it waits here for the cards that come to us
    knows_leader: bool = False
    melds: Melds = ()  # of the seats so far, from the first, as they were shown and are scored
    overlooked: frozenset[int] = frozenset()  # seats whose play shows that they held more meld than that
    written: tuple[Card, ...] = ()  # the cards played, with any x
    notes: tuple[str, ...] = ()  # on the last entry

    @property
    def need(self) -> Need:
        state = self.state
        if state is None:
            return Need.TURNED if self.hand is not None else Need.HAND
        if self.is_face_down and self.me not in state.face_down:
            return Need.HAND
        if not state.decision:
            return Need.NOTHING
        if self.my_pass or (state.decision in EXCHANGE_DECISIONS and state.to_move != self.me):
            return Need.RECEIVED
        if state.play and not self.knows_leader:
            return Need.LEADER
        return Need.MELD if self.game.rules.meld(state) and len(self.melds) < SEATS else Need.ACTION

    @property
    def my_turn(self) -> bool:
        return self.need is Need.ACTION and self._state.to_move == self.me

    @property
    def _state(self) -> State:
        assert self.state
        return self.state

    @property
    def position(self) -> Position:
        state = self._state
        position = position_of(self.game.rules, view_of(state, self.me))
        if self.hand is not None and not self.hand.exact:
            return replace(position, hand=self.hand)
        if not state.play:
            return position
        return replace(
            position,
            hand=Hand(state.hand(self.me), pack=self.game.spec.pack),
            played=self.written,
            leader=state.play.opening_leader,
            meld=(*self._whole_melds, *position.meld[len(self.melds) :]),
        )

    @property
    def _whole_melds(self) -> Melds:
        """The melds that say what a seat holds and lacks, with None for any other."""
        return tuple(None if seat in self.overlooked else meld for seat, meld in enumerate(self.melds))

    @property
    def record(self) -> Record:
        """The deal so far. Only our own hand is written, since the play shows the rest."""
        state = self._state
        # The seats change from deal to deal, so the others are named by where they sit from us.
        in_turn = YOU, "next", "partner" if self.game.rules.trick_rules.partners else "across", "previous"
        names = tuple(in_turn[(seat - self.me) % SEATS] for seat in range(SEATS))
        scores = None if state.decision else self.as_scored.result().scores
        meld = (*self.melds, *[None] * (SEATS - len(self.melds))) if self.melds else ()
        return Record(self.game, names, state, state.play.cards if state.play else (), scores, meld=meld)

    @property
    def as_scored(self) -> State:
        """The state of a deal that is over, with only the meld that was shown counting."""
        return as_scored(self._state, self.melds)

    @property
    def _cards(self) -> tuple[Card, ...]:
        return self.hand.cards if self.hand else ()

    def after_hand(self, hand: Hand) -> "FollowedDeal":
        size = self.game.rules.trick_rules.hand_size
        if len(hand) > size or (len(hand) < size and not hand.open_ended):
            raise InputError(f"that is {counted(len(hand), 'card')}, and this deal has {size}.")
        deal = replace(self, hand=hand, is_face_down=False)
        if self.state:
            return deal._at(replace(self.state, dealt=hands_with(self.me, hand.cards)))
        return deal if self.game.rules.turned_from is not None else deal._dealt(None)

    @property
    def may_stay_face_down(self) -> bool:
        """Whether the hand is yet to be told, and could be bid blind."""
        rules = self.game.rules
        may_be = self.state is None and rules.match.has_blind_bids
        return may_be and self.me in new_state(rules, NO_CARDS, None, self.standing).face_down

    def after_leaving_face_down(self) -> "FollowedDeal":
        unseen = Hand((), open_ended=True, pack=self.game.spec.pack)
        return replace(self, hand=unseen, is_face_down=True)._dealt(None)

    def after_turned(self, card: Card) -> "FollowedDeal":
        is_mine = self.game.rules.turned_from == self.me or self.is_exchanged
        if (card in self._cards) != is_mine:
            raise InputError(
                f"you deal, so the turned card is in your hand, and {card} is not."
                if is_mine
                else f"{card} is in your hand, so it was not turned up."
            )
        return self._dealt(card)

    def _dealt(self, turned: Card | None) -> "FollowedDeal":
        state = new_state(self.game.rules, hands_with(self.me, self._cards), turned, self.standing)
        # A blind bid is told as any other is, unless it is ours and we have not looked.
        return self._at(replace(state, face_down=frozenset([self.me] if self.is_face_down else [])))

    def after_action(self, action: Action) -> "FollowedDeal":
        """Take a legal action that comes before the play."""
        if self.route and self.route.all_at_once:
            return replace(self, my_pass=action)
        return self._at(self._state.apply(action))

    @property
    def can_skip_exchange(self) -> bool:
        """Whether the hand may yet be said to be as it was after our own exchange."""
        state = self.state
        has_begun = self.my_pass or (state and (state.play or state.gave[self.me] or state.got[self.me]))
        return bool({*self.game.rules.decisions} & {*EXCHANGE_DECISIONS}) and not has_begun

    def after_skipping_exchange(self) -> "FollowedDeal":
        deal = replace(self, is_exchanged=True)
        return deal._at(self.state) if self.state else deal

    def after_receiving(self, cards: Sequence[Card]) -> "FollowedDeal":
        state, pack = self._state, self.game.spec.pack
        number = len(self.game.kernel.steps_of(state))
        if len(cards) != number:
            raise InputError(f"{counted(number, 'card')} came to you, not {len(cards)}.")
        for card, copies in Counter([*state.hand(self.me), *cards]).items():
            if copies > pack.copies:
                raise InputError(f"{card} cannot have come to you, since you had it already.")
        if not self.my_pass:
            return self._at(state.apply(give_cards(pack.in_order(cards))))
        assert self.route and self.route.giver is not None
        giver = self.route.giver
        state = replace(state, gave=hands_with(giver, pack.in_order(cards), state.gave)).apply(self.my_pass)
        while not state.play:
            state = state.apply(give_cards(state.gave[state.to_move]))
        return replace(self, my_pass=None)._at(state)

    def _at(self, state: State) -> "FollowedDeal":
        """Return the deal at this state, moved on past any exchange that we would not see."""
        route = self.route
        while state.decision in EXCHANGE_DECISIONS:
            route = route or _route_to(self.me, state)
            is_seen = state.to_move == self.me or (state.to_move == route.giver and not route.all_at_once)
            if is_seen and not self.is_exchanged:
                break
            state = state.apply(HIDDEN_EXCHANGE)
        opening_lead = state.play and state.play.required_lead
        knows_leader = not opening_lead or opening_lead in state.hand(state.to_move)
        return replace(self, state=state, route=route, knows_leader=knows_leader)._with_own_meld()

    def after_leader(self, seat: int) -> "FollowedDeal":
        state = self._state
        assert state.play
        if seat == self.me:
            raise InputError(f"you do not hold {state.play.required_lead}.")
        return replace(self, state=replace(state, play=replace(state.play, to_play=seat)), knows_leader=True)

    def after_meld(self, cards: tuple[Card, ...] | None) -> "FollowedDeal":
        """Take the next seat's meld, or None if it was not noted."""
        return replace(self, melds=(*self.melds, cards))._with_own_meld()._checked()

    def _with_own_meld(self) -> "FollowedDeal":
        melds = self.game.rules.meld(self._state)
        return (
            replace(self, melds=(*self.melds, melds[self.me]))
            if melds and len(self.melds) == self.me
            else self
        )

    def after_card(self, card: Card, suggests_rules: bool = True) -> "FollowedDeal":
        state, pack = self._state, self.game.spec.pack
        assert state.play
        if not card.startswith(SMALL) and self.written.count(card) == pack.copies:
            trick = self.written.index(card) // state.play.trick_size + 1
            raise InputError(
                f"{card} was played in trick {trick}" + (", and again since." if pack.copies > 1 else ".")
            )
        if self.my_turn and card not in state.held(self.me):
            cause = "so name it" if card.startswith(SMALL) else "but you do not hold it"
            raise InputError(f"the {card} would be your card, {cause}.")
        deal = replace(self, written=(*self.written, card))
        try:
            return deal._checked(suggests_rules)
        except InputError:
            # Players overlook meld, and the game goes on. So a card outranks what was noted of that.
            for seat, meld in enumerate(self._whole_melds):
                if meld is not None and seat != self.me:
                    note = (
                        f"{card} does not fit the meld noted for seat {seat + 1}, so advice no longer "
                        "uses that. The seat still scores only the meld that it showed."
                    )
                    with suppress(InputError):
                        freed = replace(deal, overlooked=self.overlooked | {seat}, notes=(note,))
                        return freed._checked(suggests_rules=False)
            raise

    def _checked(self, suggests_rules: bool = True) -> "FollowedDeal":
        """Return the deal with its play brought up to date, or refuse one that no hands allow."""
        position = self.position

        def check(game: Game) -> CheckedPlay:
            return check_history(replay_position(game, position), position)

        checked = suggesting_house_rules(self.game, check) if suggests_rules else check(self.game)
        return replace(self, state=replace(self._state, play=checked.play))
