"""Checking a position, and posing its question."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from cbsim.cards import NO_CARDS, SEATS, Card, Hand, without
from cbsim.engine.deals import BAGS, TOTAL, TURNED, code_of
from cbsim.errors import AgainstTheRules, InputError, counted, listed, quoted
from cbsim.games.base import Game
from cbsim.games.deal import AUCTION, Deal, for_seat
from cbsim.games.history import check_history, check_known, merged, replay
from cbsim.games.match import ROW_LIMIT
from cbsim.games.position import Facts, Plan, Position, Question
from cbsim.games.tricks import Play
from cbsim.games.worlds import Unseen


class Trail(NamedTuple):
    """A position's moves before the play, retraced."""

    game: Game  # as it is in this deal
    deal: Deal  # with no hands
    given: dict[int, int]  # the kernel's rows that say the same
    seen: list[tuple[int, int]]  # each step whose move is known, with the seat that took it


def ask(game: Game, position: Position) -> Question:
    trail = retrace(game, position)
    position = replace(position, calls=trail.deal.calls)
    if not trail.deal.decision:
        raise InputError("that deal is thrown in, so there is nothing to decide.")
    if trail.deal.play:
        return _card_question(trail, position, trail.deal.play)
    if position.played:
        raise InputError(f"cards have been played, but {still_to_come(trail.game, trail.deal)}.")
    return _early_question(trail, position)


def still_to_come(game: Game, deal: Deal) -> str:
    if game.trick_calls:
        return f"only {len(deal.calls)} of the seats have a {deal.stage}: give all four {deal.stage}s"
    what = "the auction is not over" if deal.stage in AUCTION else f"the {deal.stage} is not given"
    return f"{what}: it is for seat {deal.mover + 1} to decide"


def retrace(game: Game, position: Position) -> Trail:
    if "turned" in game.flags and position.turned is None:
        raise InputError(f"{game.title} needs the card that was turned up, such as --turned 9H.")
    game = game.varied(game.size_in(position), position.direction)
    deal, seen = game.start(NO_CARDS, position.turned, position.standing), list[tuple[int, int]]()
    given = {TURNED: code_of(position.turned, game.pack)} if position.turned else {}

    def take(deal: Deal, move: str) -> Deal:
        given.update(game.rows_for(deal, move))
        seen.extend((step, deal.to_move) for step in game.steps_in(deal) if move)
        return game.apply(deal, move)

    for call in game.calls_in(position):
        check_call(game, deal, call)
        deal = take(deal, call)
    for move in game.moves_after(position, deal):
        deal = take(deal, move)
    if deal.play and position.leader is not None:
        deal = replace(deal, play=replace(deal.play, to_play=position.leader))
    return Trail(game, deal, given, seen)


def check_call(game: Game, deal: Deal, move: str) -> None:
    word = game.decisions[0] if game.decisions else "call"
    if deal.decision not in AUCTION:
        raise InputError(
            f"the auction ends after {counted(len(deal.calls), word)}, so {quoted(move)} is one too many."
        )
    if move not in (options := game.options(deal)):
        raise AgainstTheRules(
            f"seat {deal.to_move + 1} cannot have {'called' if word == 'call' else word} {quoted(move)}: "
            f"its choices were {spelt_out(options)}."
        )


def check_pass(position: Position, number: int) -> None:
    for name, cards in ("passed", position.passed), ("received", position.received):
        if cards and len(cards) != number:
            raise InputError(f"{counted(len(cards), 'card')} cannot have been {name}: a pass is of {number}.")


def spelt_out(options: Sequence[str], last: str = "and") -> str:
    """With a long run of numbers cut short, and passes of cards summed up."""
    numbers = [int(option) for option in options if option.isdigit()]
    if len(numbers) > 3 and numbers[-1] - numbers[0] == len(numbers) - 1:
        words = [option for option in options if not option.isdigit()]
        return listed([*words, f"{numbers[0]} to {numbers[-1]}"], last)
    if " " in options[0]:
        return f"any {len(options[0].split())} cards of the hand, such as {options[0]}"
    return listed(options, last)


def plan_for(trail: Trail, position: Position) -> Plan:
    """For a position whose seat is settled."""
    game, deal, given = trail.game, trail.deal, dict(trail.given)
    heard = [step for step, seat in trail.seen if seat != position.seat]
    me = position.seat or 0
    for first, name in (TOTAL, "totals"), (BAGS, "bags"):
        for turn, value in enumerate(position.standing.seen_from(me, name)):
            if value:
                given[first + (me + turn) % SEATS] = max(min(value, ROW_LIMIT), -ROW_LIMIT)
    then = () if deal.play else tuple(range(max(game.steps_in(deal)) + 1, len(game.steps)))
    return game.plan(position, deal, Plan(given, tuple(heard), then))


def _early_question(trail: Trail, position: Position) -> Question:
    game, deal = trail.game, trail.deal
    me, size, hand = game.asker(position, deal), game.trick_rules.tricks, position.hand
    if position.seat not in (None, me):
        so_far = (
            f"after {counted(len(deal.calls), deal.stage)} it is"
            if deal.stage in AUCTION
            else f"the {deal.stage} is"
        )
        raise InputError(
            f"{so_far} seat {deal.to_move + 1}'s turn, not yours. Give every {game.first_decision} so far."
        )
    if me is None and any(position.known):
        raise InputError("known cards are given by seat, so give your own seat too.")
    if not hand.exact and deal.stage not in (*AUCTION, "trump"):
        raise InputError(f"to choose a {deal.stage}, name every card: x and ... cannot stand for one.")
    got = deal.got[deal.to_move]
    if got and len(hand) == size + len(got):
        if len(dealt := without(hand.cards, got)) != size:
            raise InputError(f"a hand of {len(hand)} cards must include {listed(got)}, which came to you.")
        hand = replace(hand, cards=dealt)
    _check_size(hand, size)
    position = replace(position, seat=me, hand=replace(hand, cards=hand.cards + got))
    deal = replace(deal, dealt=for_seat(deal.to_move, hand.cards))
    facts = _with_hand(game, position, deal, hand)
    if len(facts.known[me or 0]) + len(hand.small) > size:
        raise InputError(f"your hand must include {listed(without(facts.known[me or 0], hand.cards))}.")
    check_known(facts, size, game.pack.copies)
    unseen = Unseen(game.pack, size, facts.known, (frozenset(),) * SEATS, facts.out)
    dealing = unseen.dealing(me or 0, hand.small, facts.spare)
    return Question(game, position, deal, game.options(deal), dealing, plan_for(trail, position))


def _check_size(hand: Hand, size: int) -> None:
    if len(hand) > size:
        raise InputError(f"the hand has {len(hand)} cards, not {size}. Take out {len(hand) - size}.")
    if len(hand) < size and not hand.open_ended:
        card, it = ("card", "it") if size - len(hand) == 1 else ("cards", "them")
        raise InputError(
            f"the hand has {counted(len(hand), 'card')}, not {size}. "
            f"Add the missing {card}, or end with ... to deal {it} at random."
        )


def _with_hand(game: Game, position: Position, deal: Deal, hand: Hand) -> Facts:
    """The game's facts, with the hand and the cards that the user says are known."""
    me = position.seat or 0
    if position.known[me]:
        raise InputError(f"seat {me + 1} is yours, so its cards go in the hand, not among the known cards.")
    facts = game.facts(replace(position, hand=hand), deal)
    return facts._replace(known=merged(for_seat(me, hand.cards, position.known), facts.known))


def _card_question(trail: Trail, position: Position, start: Play) -> Question:
    game, hand, size = trail.game, position.hand, start.rules.tricks
    if not hand.exact:
        raise InputError("once the play begins, name every card: x and ... are for advice before it.")
    play, denials = replay(start, position.played)
    if play.over:
        raise InputError("every card has been played, so there is nothing to decide. Try cbsim review.")
    me = my_seat(position, play)
    position, deal = replace(position, seat=me), replace(trail.deal, play=play)
    began = hand.cards if len(hand) >= size else hand_at_the_start(hand, play.played_by(me))
    facts = _with_hand(game, position, deal, replace(hand, cards=hand.cards if len(began) != size else began))
    if len(began) == size and (missing := without(facts.known[me], began)):
        raise InputError(f"your hand must include {listed(missing)}.")
    unseen = check_history(play, denials, facts, me)
    if len(began) != size:
        raise InputError(
            f"the hand and the cards that seat {me + 1} has played come to {len(began)}, not {size}. "
            "Give your cards as they were when the play began, or as you hold them now."
        )
    if play.to_play != me:
        raise InputError(
            f"it is seat {play.to_play + 1}'s turn, and you are seat {me + 1}. Give every card played so far."
        )
    held = game.pack.in_order(without(began, play.played_by(me)))
    position, options = replace(position, hand=replace(hand, cards=held)), play.legal(held)
    return Question(
        game,
        position,
        deal,
        options,
        unseen.dealing(me, spare=facts.spare),
        plan_for(trail, position),
        play.equals(options, [*held, *facts.out]),
    )


def hand_at_the_start(hand: Hand, played: Sequence[Card]) -> tuple[Card, ...]:
    """Where the pack has one of each card, the hand may still list some that were played."""
    return (*hand.cards, *(played if hand.pack.copies > 1 else without(played, hand.cards)))


def my_seat(position: Position, play: Play) -> int:
    if position.seat is not None or not play.cards:
        return play.to_play if position.seat is None else position.seat
    hand = position.hand
    if hand.pack.copies == 1:
        for card, seat in zip(play.cards, play.seats, strict=True):
            if card in hand.cards:
                return seat
    raise InputError(
        f"the hand does not show which seat is yours. If it is your turn, add --seat {play.to_play + 1}."
    )
