"""Checking a position against the rules, and turning it into a `Question` that advice can search.

There are three ways in, each built on the one before:

- `question_of` does the work, and suits a position that cbsim made itself.
- `question_for_user` suits one that a person typed. Its errors also suggest house rules that would allow it.
- `question_for_advice` also drops the actions that are not worth evaluating, such as Pinochle's wildest bids.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cbsim.errors import InputError, reading
from cbsim.expressions.deal_scope import Known
from cbsim.expressions.questions import Condition
from cbsim.games.game import Game
from cbsim.games.inference import PlayoutPlan
from cbsim.games.remedies import suggesting_house_rules
from cbsim.kernel.dealing import Recipe
from cbsim.positions.averaging_small_cards import with_small_cards_unknown
from cbsim.positions.conditions import Dealing, read_condition, seats_meant
from cbsim.positions.consistency import (
    check_known_cards,
    check_voids_before_play,
    constraints_with_hand,
    hand_as_dealt,
    with_seat_if_needed,
)
from cbsim.positions.ending import check_ending
from cbsim.positions.history import check_history, check_seat_plays
from cbsim.positions.replay import Replay, plan_playouts, replay_position
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.actions import AUCTION_DECISIONS, EXCHANGE_DECISIONS, Action, Decision, names_of, play_card
from cbsim.rules.auction import why_not_played, why_play_has_not_begun
from cbsim.rules.cards import Card, without
from cbsim.rules.customs import in_customary_order
from cbsim.rules.position import Position
from cbsim.rules.rules import State
from cbsim.rules.totals import with_round_of_hand
from cbsim.words import counted, listed


@dataclass(frozen=True)
class Question:
    """A position that is known to be possible, with all that is needed to deal worlds and play them out."""

    game: Game  # with this deal's setup
    position: Position  # with its seat and calls filled in, and its hand as now held
    state: State  # as far as the asking seat can see it
    decision: Decision
    actions: tuple[Action, ...]  # to choose among
    unseen: UnseenCards
    recipe: Recipe  # how the kernel deals the unseen cards, with one particular card for each played x
    plan: PlayoutPlan
    # The legal cards, in groups that have the same effect. The cheapest group is first, and each group begins
    # with its customary card.
    equivalent_cards: Sequence[Sequence[Card]] = ()
    holdings: Sequence[Sequence[Card]] = ()  # the whole hand in such groups, by which a plan names its cards
    # Two kinds of sentence for the answer. `cbsim batch` warns of the guesses, but not of the method notes.
    guesses: Sequence[str] = ()  # on facts that the user left out, and that were filled in
    method_notes: Sequence[str] = ()  # on how every position of this kind is treated, such as any ending
    condition: Condition | None = None  # the user's `where`, to which the recipe is suited

    @property
    def known(self) -> Known:
        """What an expression may take as the same in every world."""
        position, state = self.position, self.state
        seat = position.seat if self.game.inference.tries_every_seat else position.me
        bids = [call.amount for call in state.calls] if self.game.spec.bids_tricks else []
        is_turned_down = (
            bool(state.turned) and not state.trump and len(state.calls) >= self.game.rules.seating.size
        )
        return Known(
            seat, state.turned, state.trump, bids, is_turned_down and self.game.vocabulary.makes_trump
        )

    @property
    def is_bid_of_tricks(self) -> bool:
        return self.game.spec.bids_tricks and self.decision in AUCTION_DECISIONS

    @property
    def assumed(self) -> list[str]:
        """Every sentence that an answer gives about its assumptions."""
        return [*self.method_notes, *self.guesses]

    @property
    def cards_told(self) -> tuple[Card, ...]:
        """The cards played as the user gave them, with any x's. The state has a guess in place of each x."""
        return self.position.played or self.position.trick

    def seat_name(self, turns: int) -> str:
        """Return what an answer calls the seat that plays this many turns after the asking seat."""
        return self.game.rules.seating.name_by_turn(turns, self.position.seat)

    def known_to_be_gone(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that a seat is known to have played, or before the play to have given away."""
        play = self.state.play
        if not play:
            return self.state.gave[seat]
        return replace(play, cards=self.cards_told).played_by(seat)

    @property
    def hidden_cards(self) -> tuple[Card, ...]:
        """The cards that the asking seat has not seen, in the pack's order."""
        pack, play = self.game.rules.pack, self.state.play
        out = (*self.cards_told, *(play.gone or self.unseen.out)) if play else self.unseen.out
        return without(pack.cards, [*self.position.hand.cards, *out])

    @cached_property
    def equivalent_actions(self) -> list[tuple[Action, ...]]:
        """The actions, grouped by those that are the same in effect. Only the first of each is played out."""
        if not self.equivalent_cards:
            return [(action,) for action in self.actions]
        groups = (
            tuple(filter(self.actions.__contains__, map(play_card, cards))) for cards in self.equivalent_cards
        )
        return [group for group in groups if group]

    def kind_of(self, action: Action) -> object:
        """Return what tells one real alternative from another. Cards that differ only in rank are alike."""
        if not (play := self.state.play):
            return action
        return play.ranking.suit[action.card], bool(play.trick) and play.would_win(action.card)

    def customary(self, action: Action) -> Action:
        """Return the customary one of all the legal cards that equal this one. Other actions stand."""
        groups = (equals for equals in self.equivalent_cards if action.card in equals)
        return next((play_card(equals[0]) for equals in groups), action)

    def index_of(self, action: Action) -> int:
        """Return the index of an action's group in `equivalent_actions`."""
        return next(index for index, group in enumerate(self.equivalent_actions) if action in group)


def question_for_advice(game: Game, position: Position, also: Iterable[Action] = ()) -> Question:
    """Return the question that advice answers: the actions worth evaluating, and `also` these."""
    question = question_for_user(game, position)
    return narrowed(question, [*worthwhile_actions(question), *also])


def worthwhile_actions(question: Question) -> Sequence[Action]:
    """Return the actions that advice evaluates unless the user lists some."""
    return question.game.inference.actions_to_evaluate(question.position, question.state, question.actions)


def narrowed(question: Question, wanted: Iterable[Action]) -> Question:
    """Return the question with just these of its actions, in its own order."""
    return replace(question, actions=tuple(filter(set(wanted).__contains__, question.actions)))


def question_for_user(game: Game, position: Position, for_odds: bool = False) -> Question:
    """Return the question with every legal action. An error names any house rules that would allow it."""
    question = suggesting_house_rules(game, lambda each: question_of(each, position, for_odds))
    standing = position.standing
    if any(standing.totals) and not standing.totals_start_with_me and question.position.seat is None:
        raise InputError(
            "scores by seat need your seat too. Give it, or write me=4.1,next=-3,across=2,prev=3.", "seat"
        )
    return question


def question_of(game: Game, position: Position, for_odds: bool = False) -> Question:
    """Return a position's question with every legal action, or refuse a position that cannot be.

    `for_odds` allows a condition on how the deal goes. It also allows another seat's turn, with no actions.
    """
    replay = replay_position(game, position)
    state, rules = replay.state, replay.game.rules
    standing = with_round_of_hand(rules, position.standing)
    position = replace(position, calls=names_of(state.calls), standing=standing)
    if not state.decision:
        raise InputError(f"{why_not_played(state)}, so there is nothing to decide.")
    if state.play:
        return _question_in_play(replay, position, for_odds)
    if position.play_has_begun:
        raise InputError(f"cards have been played, but {why_play_has_not_begun(state)}.")
    return _question_before_play(replay, position, state.decision, for_odds)


def _with_condition(question: Question, unseen: UnseenCards, for_odds: bool) -> Question:
    """Return the question with its position's `where`, if any. Its recipe was made from `unseen`."""
    position = question.position
    if not position.where:
        return question
    dealing = Dealing(question.recipe, unseen, question.known, position.hand.small)
    played_small = [suit for _, suit in question.unseen.played_small]
    recipe, condition = read_condition(question.game, position.where, dealing, for_odds, played_small)
    notes = [*question.method_notes, *seats_meant(question.game, position)]
    return replace(question, recipe=recipe, condition=condition, method_notes=notes)


def _question_before_play(replay: Replay, position: Position, decision: Decision, for_odds: bool) -> Question:
    game, state = replay.game, replay.state
    size, seating = game.rules.trick_rules.hand_size, game.rules.seating
    is_waiting = for_odds and position.seat not in (None, game.inference.asking_seat(position, state))
    if not is_waiting:
        position = replace(position, seat=_asking_seat(replay, position, decision))
    position, guesses = with_seat_if_needed(position)
    holder = position.me if is_waiting else state.to_move
    if not position.hand.exact and decision in EXCHANGE_DECISIONS:
        raise InputError(f"to choose a {decision}, name every card: x and ... cannot stand for one.")
    got = state.got[holder]
    with reading("hand"):
        dealt = hand_as_dealt(position.hand, got, size)
    position = replace(position, hand=replace(dealt, cards=dealt.cards + got))
    state = replace(state, dealt=seating.hands({holder: dealt.cards}))
    if state.face_down and not is_waiting:  # a seat that names any of its cards has looked at them
        looked = {position.me} if len(position.hand) else set()
        state = replace(state, mover=position.me, face_down=state.face_down - looked)
    decision = state.decision or decision

    constraints = constraints_with_hand(game, position, state, dealt)
    mine = constraints.known[position.me]
    if len(mine) + len(dealt.small) > size:
        raise InputError(f"your hand must include {listed(without(mine, dealt.cards))}.")
    check_known_cards(constraints, size, game.rules.pack.copies)
    unseen = UnseenCards(
        game.rules.pack, size, constraints.known, constraints.denied_by_seat, constraints.out
    )
    check_voids_before_play(position, unseen)
    recipe = unseen.recipe(position.me, dealt.small, constraints.spare_from)
    plan = plan_playouts(replay, position)
    guesses = [*guesses, *replay.guesses, *plan.assumed]
    actions = () if is_waiting else state.legal_actions()
    question = Question(game, position, state, decision, actions, unseen, recipe, plan, guesses=guesses)
    return _with_condition(question, unseen, for_odds)


def _asking_seat(replay: Replay, position: Position, decision: Decision) -> int | None:
    """Return the user's seat, or None if it does not matter. Refuse a seat whose turn it is not."""
    game, state = replay.game, replay.state
    me = game.inference.asking_seat(position, state)
    if position.seat not in (None, me):
        in_auction, noun = decision in (*AUCTION_DECISIONS, Decision.BLIND), game.spec.first_decision
        so_far = f"after {counted(len(state.calls), noun)} it is" if in_auction else f"the {decision} is"
        raise InputError(f"{so_far} seat {state.to_move + 1}'s turn, not yours. Give every {noun} so far.")
    return me


def _question_in_play(replay: Replay, position: Position, for_odds: bool) -> Question:
    if not position.hand.exact:
        raise InputError("once the play begins, name every card: x and ... are for advice before it.")
    checked = check_ending(replay, position) if position.is_ending else check_history(replay, position)
    play, me = checked.play, checked.position.me
    if play.over:
        raise InputError("every card has been played, so there is nothing to decide. Try cbsim review.")
    is_waiting = play.to_play != me
    if is_waiting and not for_odds:
        check_seat_plays(me, play)
        raise InputError(
            f"it is seat {play.to_play + 1}'s turn, and you are seat {me + 1}. Give every card played so far."
        )
    unseen, recipe = checked.unseen, checked.unseen.recipe(me, spare_from=checked.spare_from)
    checked = with_small_cards_unknown(replay, checked, position.played)
    held = checked.position.hand.cards
    legal = () if is_waiting else play.legal(held)
    guessed = without(play.cards, checked.position.played) if checked.plan.small_cards else ()
    state = replace(replay.state, play=play)
    seen = [*held, *(play.gone or checked.unseen.out)]
    groups = play.equivalent_cards(legal, seen, guessed)
    question = Question(
        replay.game,
        checked.position,
        state,
        Decision.CARD,
        actions=tuple(map(play_card, legal)),
        unseen=checked.unseen,
        recipe=recipe,
        plan=checked.plan,
        equivalent_cards=[in_customary_order(state, held, equals) for equals in groups],
        holdings=play.equivalent_cards(held, seen, guessed),
        guesses=[*checked.guesses, *replay.guesses, *checked.plan.assumed],
        method_notes=checked.method_notes,
    )
    return _with_condition(question, unseen, for_odds)
