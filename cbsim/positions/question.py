"""Checking a position against the rules, and turning it into a question that can be searched."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from cbsim.errors import InputError
from cbsim.games.game import Game
from cbsim.games.inference import PlayoutPlan
from cbsim.games.remedies import suggesting_house_rules
from cbsim.kernel.dealing import Recipe
from cbsim.positions.consistency import check_known_cards, constraints_with_hand
from cbsim.positions.ending import EVEN_LAYOUTS, check_ending
from cbsim.positions.history import check_history, check_seat_plays
from cbsim.positions.replay import Replay, plan_playouts, replay_position
from cbsim.positions.unnamed_cards import AVERAGED, with_open_cards
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.actions import AUCTION_DECISIONS, EXCHANGE_DECISIONS, Action, Decision, names_of, play_card
from cbsim.rules.auction import why_not_played, why_play_has_not_begun
from cbsim.rules.cards import SEATS, Card, Hand, hands_with, without
from cbsim.rules.position import Position
from cbsim.rules.state import State
from cbsim.words import counted, listed


@dataclass(frozen=True)
class Question:
    game: Game  # with this deal's setup
    position: Position  # with its seat and calls filled in, and its hand as now held
    state: State  # as far as the asking seat can see it
    decision: Decision
    actions: tuple[Action, ...]  # to choose among
    unseen: UnseenCards
    recipe: Recipe  # where there are x's, for just one reading of them
    plan: PlayoutPlan
    equivalent_cards: Sequence[Sequence[Card]] = ()
    assumed: Sequence[str] = ()  # sentences on what the position left open

    @property
    def is_bid_of_tricks(self) -> bool:
        return self.game.spec.bids_tricks and self.decision in AUCTION_DECISIONS

    @property
    def guesses(self) -> list[str]:
        """Those of the sentences in `assumed` that are about this position, and not about the method."""
        return [sentence for sentence in self.assumed if sentence not in (EVEN_LAYOUTS, AVERAGED)]

    @property
    def cards_told(self) -> tuple[Card, ...]:
        """The cards played as the user told of them. Where one is an x, the state has only a guess."""
        return self.position.played or self.position.trick

    def known_to_be_gone(self, seat: int) -> tuple[Card, ...]:
        """Return the cards that a seat is known to have played, or before the play to have given away."""
        play = self.state.play
        if not play:
            return self.state.gave[seat]
        return replace(play, cards=self.cards_told).played_by(seat)

    @property
    def hidden_cards(self) -> tuple[Card, ...]:
        """The cards that the asking seat has not seen, in the pack's order."""
        pack, play = self.game.spec.pack, self.state.play
        out = (*self.cards_told, *(play.gone or self.unseen.out)) if play else self.unseen.out
        return without(pack.cards_in(pack.whole), [*self.position.hand.cards, *out])

    @cached_property
    def equivalent_actions(self) -> list[tuple[Action, ...]]:
        """The actions, grouped by those that are the same in effect. Only the first of each is played out."""
        if not self.equivalent_cards:
            return [(action,) for action in self.actions]
        groups = (
            tuple(filter(self.actions.__contains__, map(play_card, cards))) for cards in self.equivalent_cards
        )
        return [group for group in groups if group]

    def index_of(self, action: Action) -> int:
        """Return the place of an action's group in `equivalent_actions`."""
        return next(index for index, group in enumerate(self.equivalent_actions) if action in group)


def question_for_advice(game: Game, position: Position, also: Iterable[Action] = ()) -> Question:
    """Return the question that advice answers: the actions worth evaluating, and `also` these."""
    question = question_for_user(game, position)
    return narrowed(question, [*worthwhile_actions(question), *also])


def worthwhile_actions(question: Question) -> Sequence[Action]:
    return question.game.inference.actions_to_evaluate(question.position, question.state, question.actions)


def narrowed(question: Question, wanted: Iterable[Action]) -> Question:
    """Return the question with just these of its actions, in its own order."""
    return replace(question, actions=tuple(filter(set(wanted).__contains__, question.actions)))


def question_for_user(game: Game, position: Position) -> Question:
    """Return the question with every legal action. An error names any house rules that would allow it."""
    question = suggesting_house_rules(game, lambda each: question_of(each, position))
    standing = position.standing
    if any(standing.totals) and not standing.totals_start_with_me and question.position.seat is None:
        raise InputError(
            "scores by seat need your seat too. Give it, or write me=4.1,next=-3,across=2,prev=3."
        )
    return question


def question_of(game: Game, position: Position) -> Question:
    """Return a position's question with every legal action, or refuse a position that cannot be."""
    replay = replay_position(game, position)
    state, rules = replay.state, replay.game.rules
    standing = rules.match.standing_with(rules.trick_rules.hand_size, position.standing)
    position = replace(position, calls=names_of(state.calls), standing=standing)
    if not state.decision:
        raise InputError(f"{why_not_played(state)}, so there is nothing to decide.")
    if state.play:
        return _question_in_play(replay, position)
    if position.play_has_begun:
        raise InputError(f"cards have been played, but {why_play_has_not_begun(state)}.")
    return _question_before_play(replay, position, state.decision)


def _question_before_play(replay: Replay, position: Position, decision: Decision) -> Question:
    game, state = replay.game, replay.state
    size = game.rules.trick_rules.hand_size
    position = replace(position, seat=_asking_seat(replay, position, decision))
    if not position.hand.exact and decision in EXCHANGE_DECISIONS:
        raise InputError(f"to choose a {decision}, name every card: x and ... cannot stand for one.")
    got = state.got[state.to_move]
    dealt = _hand_as_dealt(position.hand, got, size)
    position = replace(position, hand=replace(dealt, cards=dealt.cards + got))
    state = replace(state, dealt=hands_with(state.to_move, dealt.cards))
    if state.face_down:  # a seat that names any of its cards has looked at them
        looked = {position.me} if len(position.hand) else set()
        state = replace(state, mover=position.me, face_down=state.face_down - looked)
    decision = state.decision or decision

    constraints = constraints_with_hand(game, position, state, dealt)
    mine = constraints.known[position.me]
    if len(mine) + len(dealt.small) > size:
        raise InputError(f"your hand must include {listed(without(mine, dealt.cards))}.")
    check_known_cards(constraints, size, game.spec.pack.copies)
    unseen = UnseenCards(game.spec.pack, size, constraints.known, (frozenset(),) * SEATS, constraints.out)
    recipe = unseen.recipe(position.me, dealt.small, constraints.spare_from)
    plan = plan_playouts(replay, position)
    return Question(
        game, position, state, decision, state.legal_actions(), unseen, recipe, plan, assumed=plan.assumed
    )


def _asking_seat(replay: Replay, position: Position, decision: Decision) -> int | None:
    game, state = replay.game, replay.state
    me = game.inference.asking_seat(position, state)
    if position.seat not in (None, me):
        in_auction, noun = decision in (*AUCTION_DECISIONS, Decision.BLIND), game.spec.first_decision
        so_far = f"after {counted(len(state.calls), noun)} it is" if in_auction else f"the {decision} is"
        raise InputError(
            f"{so_far} seat {state.to_move + 1}'s turn, not yours. "
            f"Give every {game.spec.first_decision} so far."
        )
    if me is None and any(position.known):
        raise InputError("known cards are given by seat, so give your own seat too.")
    return me


def _hand_as_dealt(hand: Hand, got: Sequence[Card], size: int) -> Hand:
    """Return a hand of the right size, from one that may or may not list the cards that came to it."""
    if got and len(hand) == size + len(got):
        dealt = without(hand.cards, got)
        if len(dealt) != size:
            raise InputError(f"a hand of {len(hand)} cards must include {listed(got)}, which came to you.")
        hand = replace(hand, cards=dealt)
    elif hand.pack.copies == 1 and set(got) & set(hand.cards):
        raise InputError(
            f"{listed(got)} came to you, so give the {size} cards that you were dealt, "
            f"or all {size + len(got)}."
        )
    if len(hand) > size:
        raise InputError(f"the hand has {len(hand)} cards, not {size}. Take out {len(hand) - size}.")
    if len(hand) < size and not hand.open_ended:
        card, it = ("card", "it") if size - len(hand) == 1 else ("cards", "them")
        raise InputError(
            f"the hand has {counted(len(hand), 'card')}, not {size}. "
            f"Add the missing {card}, or end with ... to deal {it} at random."
        )
    return hand


def _question_in_play(replay: Replay, position: Position) -> Question:
    if not position.hand.exact:
        raise InputError("once the play begins, name every card: x and ... are for advice before it.")
    known = check_ending(replay, position) if position.is_ending else check_history(replay, position)
    play, me = known.play, known.position.me
    if play.over:
        raise InputError("every card has been played, so there is nothing to decide. Try cbsim review.")
    check_seat_plays(me, play)
    if play.to_play != me:
        raise InputError(
            f"it is seat {play.to_play + 1}'s turn, and you are seat {me + 1}. Give every card played so far."
        )
    recipe = known.unseen.recipe(me, spare_from=known.spare_from)
    known = with_open_cards(replay, known, position.played)
    held = known.position.hand.cards
    legal = play.legal(held)
    guessed = without(play.cards, known.position.played) if known.plan.small_cards else ()
    return Question(
        replay.game,
        known.position,
        replace(replay.state, play=play),
        Decision.CARD,
        actions=tuple(map(play_card, legal)),
        unseen=known.unseen,
        recipe=recipe,
        plan=known.plan,
        equivalent_cards=play.equivalent_cards(legal, [*held, *(play.gone or known.unseen.out)], guessed),
        assumed=[*known.assumed, *known.plan.assumed],
    )
