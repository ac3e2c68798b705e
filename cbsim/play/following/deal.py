"""One deal at a real table, as far as one player has reported it.

A `FollowedDeal` is a `DealLog` in which only our own hand is known. The rules cannot run such a deal unaided,
so this module adds three things: it says what must be entered next, it skips the passes and discards that we
do not see, and it refuses a card that no possible hands would allow. `entries.py` reads text into it.
"""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import Enum, auto
from typing import NamedTuple, Self

from cbsim.errors import InputError
from cbsim.formats.deals.records import YOU, Record
from cbsim.games.game import Game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.players.memory import TableMemory
from cbsim.positions.history import CheckedPlay, check_history
from cbsim.positions.replay import replay_position
from cbsim.rules.actions import EXCHANGE_DECISIONS, HIDDEN_EXCHANGE, Action, give_cards
from cbsim.rules.cards import SMALL, Card, Hand, Melds
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.position import Position
from cbsim.rules.rules import State, new_state
from cbsim.rules.scoreboard import Scoreboard
from cbsim.rules.totals import is_open_ended
from cbsim.rules.view import position_of, view_of
from cbsim.words import counted


class Need(Enum):
    """What the user must enter next."""

    HAND = auto()
    TURNED = auto()  # the card that the dealer turned up
    ACTION = auto()  # of the seat to move: a call, a trump suit, a card, or our own pass or discard
    RECEIVED = auto()  # the cards that were passed to us
    LEADER = auto()  # who holds the card that must open the play, such as Hearts' 2C, if we cannot tell
    MELD = auto()  # the meld that the next seat shows
    NOTHING = auto()  # the deal is over


class _Exchange(NamedTuple):
    """The part of a deal in which cards are passed or discarded, as it affects our seat."""

    start: int  # how many of the log's actions come before the first pass or discard
    giver: int | None  # the seat that passes cards to us, if any does
    is_simultaneous: bool  # as in Hearts, where every seat passes before any sees what it was given


def _find_exchange(log: DealLog, me: int) -> _Exchange:
    """Describe the exchange that is about to begin.

    Only a game's rules know where its cards go. So this runs the exchange with each seat giving away its
    own number in place of cards, and looks at which number reaches us.
    """
    state, givers = log.state, set()
    while state.decision in EXCHANGE_DECISIONS:
        givers.add(state.to_move)
        state = state.apply(give_cards([str(state.to_move)]))
    giver = next((seat for seat in givers if str(seat) in state.got[me]), None)
    return _Exchange(len(log.actions), giver, is_simultaneous=len(givers) == log.rules.seating.size)


@dataclass(frozen=True)
class FollowedDeal:
    """A deal as our seat knows it. Each `after_` method checks one entry and returns a new deal."""

    game: Game  # with this deal's setup, such as the size of the hand
    standing: Standing  # the match before this deal, by seat
    me: int  # our seat
    hand: Hand | None = None  # as dealt. With unnamed cards (x or ...), there is advice only on calls
    log: DealLog | None = None  # it begins once the hand, and any turned card, are known
    # The cards played, as the user wrote them. Where this has an x, the log has a card that the x could be.
    written: tuple[Card, ...] = ()
    exchange: _Exchange | None = None  # once one has begun
    skips_exchange: bool = False  # the user gave the hand as it was after our own pass or discard
    my_pass: Action | None = None  # in a simultaneous exchange, kept out of the log until we receive cards
    overlooked: frozenset[int] = frozenset()  # seats whose play proves that they held meld they did not show
    notes: tuple[str, ...] = ()  # warnings about the last entry

    @classmethod
    def next_on(cls, scoreboard: Scoreboard, game: Game, player: int) -> Self:
        """Return a match's next deal for one of its players, with nothing entered yet."""
        standing = scoreboard.standing()
        return cls(game.for_round(standing.round), standing, scoreboard.seat_of(player))

    # Where the deal has got to

    @property
    def state(self) -> State | None:
        return self.log.state if self.log else None

    @property
    def _log(self) -> DealLog:
        assert self.log, "the deal has not begun"
        return self.log

    @property
    def need(self) -> Need:
        if self.log is None:
            return Need.HAND if self.hand is None else Need.TURNED
        state = self.log.state
        if self.is_face_down and self.me not in state.face_down:  # we have looked, or have bid blind
            return Need.HAND
        if self.log.is_over:
            return Need.NOTHING
        if self.my_pass or (state.decision in EXCHANGE_DECISIONS and state.to_move != self.me):
            return Need.RECEIVED
        if self._leader_is_unknown:
            return Need.LEADER
        has_meld_to_show = self.game.rules.meld(state) and len(self.melds) < self.game.rules.seating.size
        return Need.MELD if has_meld_to_show else Need.ACTION

    @property
    def _leader_is_unknown(self) -> bool:
        state = self._log.state
        play = state.play
        if not (play and play.required_lead) or play.cards or self._log.leader is not None:
            return False
        # We can tell who has that card if we hold it, or if we passed it on.
        return play.required_lead not in state.hand(state.to_move)

    @property
    def my_turn(self) -> bool:
        return self.need is Need.ACTION and self._log.state.to_move == self.me

    @property
    def melds(self) -> Melds:
        """The meld that each seat has shown so far, from the first seat. None means that it was not noted."""
        return self.log.meld if self.log else ()

    @property
    def may_stay_face_down(self) -> bool:
        """Whether the user may put off entering the hand, because we are allowed to bid blind."""
        rules = self.game.rules
        if self.log or not rules.match.has_blind_bids:
            return False
        return self.me in new_state(rules, standing=self.standing).face_down

    @property
    def is_face_down(self) -> bool:
        """Whether the user put off entering the hand, and has yet to enter it."""
        return bool(self.log and self.log.start.face_down and not self.log.start.dealt[self.me])

    @property
    def needs_every_card(self) -> bool:
        """Whether the deal cannot go on, because the auction is over and the hand has an x or a ... in it."""
        state = self.state
        if state is None or self.hand is None or self.hand.exact:
            return False
        return bool(state.play) or state.decision in EXCHANGE_DECISIONS

    @property
    def can_skip_exchange(self) -> bool:
        """Whether the user can still say that they entered the hand after our pass or discard."""
        state = self.state
        has_begun = self.my_pass or (state and (state.play or state.gave[self.me] or state.got[self.me]))
        return bool({*self.game.rules.decisions} & {*EXCHANGE_DECISIONS}) and not has_begun

    # The deal as advice and records take it

    @property
    def position(self) -> Position:
        """What we know now, in the form that `advise` would be given it."""
        rules, state = self.game.rules, self._log.state
        position = position_of(rules, view_of(state, self.me))
        if self.hand is not None and not self.hand.exact:
            return replace(position, hand=self.hand)
        if not state.play:
            return position
        return replace(
            position,
            hand=Hand(state.hand(self.me), pack=rules.pack),
            played=self.written,
            leader=state.play.opening_leader,
            meld=(*self._trusted_melds, *position.meld[len(self.melds) :]),
        )

    def position_for_advice(self, objective: str | None) -> Position:
        """Return the position to advise on.

        A match with neither a last round nor a target has no winner to aim at, so advice ignores its totals.
        If the user asks to play for the win all the same, this deal is taken to be the last.
        """
        rules, standing = self.game.rules, self.standing
        if is_open_ended(rules, standing):
            totals = standing.totals if objective == "win" else rules.seating.each(0)
            standing = Standing(totals, bags=standing.bags)
        return replace(self.position, standing=standing)

    def added_to(self, memory: TableMemory) -> TableMemory:
        """Return a memory of the other players with this deal in it, as far as that has been entered."""
        play = self.state and self.state.play
        if not (play and self.written):
            return memory
        # An x cannot be averaged over while its trick is unfinished, so only whole tricks are used.
        whole_tricks = self.written[: len(self.written) - len(play.trick)]
        # The checks on each card can pass a deal that no hands fit, as when a meld was noted wrongly. That
        # must not keep the user from going on to the next.
        with suppress(InputError):
            return memory.after_deal(self.game, replace(self.position, played=whole_tricks))
        return memory

    @property
    def _trusted_melds(self) -> Melds:
        """The melds that advice may use as evidence. A seat that overlooked some of its meld has None."""
        return tuple(None if seat in self.overlooked else meld for seat, meld in enumerate(self.melds))

    @property
    def record(self) -> Record:
        """The deal so far, to be saved. Only our own hand is in it, since the play shows the others."""
        seating = self.game.rules.seating
        # Seat numbers change from deal to deal, so the others are named by where they sit from us.
        names = YOU, "next", "partner" if seating.partners else "across", "previous"
        players = tuple(names[seating.turns_between(self.me, seat)] for seat in seating.seats)
        return Record(self.game, players, self._log)

    # Entering the hand

    def after_hand(self, hand: Hand) -> Self:
        size = self.game.rules.trick_rules.hand_size
        if len(hand) > size or (len(hand) < size and not hand.open_ended):
            raise InputError(f"that is {counted(len(hand), 'card')}, and this deal has {size}.")
        deal = replace(self, hand=hand)
        if self.log:  # the hand was face down until now
            return deal._with_log(self.log.with_hand(self.me, hand.cards))
        return deal if self.game.rules.turned_from is not None else deal._with_log_started()

    def after_leaving_face_down(self) -> Self:
        unseen = Hand((), open_ended=True, pack=self.game.rules.pack)
        return replace(self, hand=unseen)._with_log_started(face_down=[self.me])

    def after_turned(self, card: Card) -> Self:
        assert self.hand is not None
        # In Whist the turned card is the dealer's own. In Euchre it is ours only once we have picked it up.
        should_be_mine = self.game.rules.turned_from == self.me or self.skips_exchange
        if should_be_mine and card not in self.hand.cards:
            raise InputError(f"you deal, so the turned card is in your hand, and {card} is not.")
        if card in self.hand.cards and not should_be_mine:
            raise InputError(f"{card} is in your hand, so it was not turned up.")
        return self._with_log_started(card)

    def _with_log_started(self, turned: Card | None = None, face_down: Sequence[int] = ()) -> Self:
        """Begin the deal. `face_down` has our seat if we have not looked at our cards."""
        assert self.hand is not None
        rules = self.game.rules
        start = new_state(rules, rules.seating.hands({self.me: self.hand.cards}), turned, self.standing)
        # The rules would ask every seat that may bid blind whether it looks at its cards. The user should not
        # have to report that, so another seat's blind bid is entered like any other bid.
        return self._with_log(DealLog(replace(start, face_down=frozenset(face_down))))

    # Entering what comes before the play

    def after_action(self, action: Action) -> Self:
        """Add a call, a choice of trumps, or our own pass or discard. The caller has checked it is legal."""
        if self.exchange and self.exchange.is_simultaneous:
            return replace(self, my_pass=action)
        return self._with_log(self._log.after(action))

    def after_skipping_exchange(self) -> Self:
        deal = replace(self, skips_exchange=True)
        return deal._with_log(self.log) if self.log else deal

    def after_receiving(self, cards: Sequence[Card]) -> Self:
        log, pack = self._log, self.game.rules.pack
        if len(cards) != self.number_to_receive:
            raise InputError(f"{counted(self.number_to_receive, 'card')} came to you, not {len(cards)}.")
        for card, copies in Counter([*log.state.hand(self.me), *cards]).items():
            if copies > pack.copies:
                raise InputError(f"{card} cannot have come to you, since you had it already.")
        their_pass = give_cards(pack.in_order(cards))
        if not self.my_pass:
            return self._with_log(log.after(their_pass))
        # The rules take a simultaneous exchange in seat order, and the giver may come before us. So log the
        # whole exchange afresh, now that both of the passes that we see are known.
        assert self.exchange
        seen = {self.me: self.my_pass, self.exchange.giver: their_pass}
        passes = [seen.get(seat, HIDDEN_EXCHANGE) for seat in log.rules.seating.seats]
        return replace(self, my_pass=None)._with_log(log.up_to(self.exchange.start).after(*passes))

    @property
    def number_to_receive(self) -> int:
        """How many cards are being passed to us. The kernel takes one step for each, so count those."""
        return len(self.game.kernel.steps_of(self._log.state))

    def _with_log(self, log: DealLog) -> Self:
        """Return the deal with this log, moved on past any passes and discards that we do not see."""
        exchange = self.exchange
        while log.state.decision in EXCHANGE_DECISIONS:
            exchange = exchange or _find_exchange(log, self.me)
            seat = log.state.to_move
            is_seen = seat == self.me or (seat == exchange.giver and not exchange.is_simultaneous)
            if is_seen and not self.skips_exchange:
                break
            log = log.after(HIDDEN_EXCHANGE)
        return replace(self, log=log, exchange=exchange)._with_own_meld()

    def after_leader(self, seat: int) -> Self:
        play = self._log.state.play
        assert play
        if seat == self.me:
            raise InputError(f"you do not hold {play.required_lead}.")
        return replace(self, log=self._log.with_leader(seat))

    def after_meld(self, cards: tuple[Card, ...] | None) -> Self:
        """Add the next seat's meld, or None if the user did not note it."""
        return self._with_meld(cards)._with_own_meld()._checked()

    def _with_meld(self, cards: tuple[Card, ...] | None) -> Self:
        return replace(self, log=replace(self._log, meld=(*self.melds, cards)))

    def _with_own_meld(self) -> Self:
        """Add our own meld if it is the next to be shown. It follows from our hand, so it is not entered."""
        melds = self.game.rules.meld(self._log.state)
        return self._with_meld(melds[self.me]) if melds and len(self.melds) == self.me else self

    # Entering the play

    def after_card(self, card: Card, suggests_rules: bool = True) -> Self:
        """Add the next card, which may be an x if it is another seat's.

        A refusal names any house rules that would allow the card. Looking for those is slow, so turn off
        `suggests_rules` if the message will not be shown.
        """
        state, copies = self._log.state, self.game.rules.pack.copies
        assert state.play
        if not card.startswith(SMALL) and self.written.count(card) == copies:
            trick = self.written.index(card) // state.play.trick_size + 1
            raise InputError(
                f"{card} was played in trick {trick}{', and again since' if copies > 1 else ''}."
            )
        if self.my_turn and card not in state.held(self.me):
            cause = "so name it" if card.startswith(SMALL) else "but you do not hold it"
            raise InputError(f"the {card} would be your card, {cause}.")
        deal = replace(self, written=(*self.written, card))
        try:
            return deal._checked(suggests_rules)
        except InputError:
            if excused := deal._with_meld_overlooked():
                return excused
            raise

    def _with_meld_overlooked(self) -> Self | None:
        """Return the deal if its last card can be explained by one seat having overlooked some meld.

        Players do overlook meld and the game goes on, so we trust the cards played over the meld shown.
        """
        for seat, meld in enumerate(self._trusted_melds):
            if meld is not None and seat != self.me:
                note = (
                    f"{self.written[-1]} does not fit the meld noted for "
                    f"{self.game.rules.seating.name_of(seat, self.me)}, so advice no "
                    "longer uses that. The seat still scores only the meld that it showed."
                )
                with suppress(InputError):
                    deal = replace(self, overlooked=self.overlooked | {seat}, notes=(note,))
                    return deal._checked(suggests_rules=False)
        return None

    def _checked(self, suggests_rules: bool = True) -> Self:
        """Put the written cards into the log, or refuse them if no hands could have played them.

        The whole play is checked each time, since a new card can change what an earlier x must have been.
        """
        position = self.position

        def check(game: Game) -> CheckedPlay:
            return check_history(replay_position(game, position), position)

        checked = suggesting_house_rules(self.game, check) if suggests_rules else check(self.game)
        return replace(self, log=self._log.with_cards(checked.play.cards))
