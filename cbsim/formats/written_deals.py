"""A played deal as any file gives it: checking it by the rules, and finding the hands that it reveals."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from cbsim.core.actions import (
    EXCHANGE_DECISIONS,
    HIDDEN_EXCHANGE,
    Decision,
    give_cards,
    name_trump,
    names_of,
    play_card,
)
from cbsim.core.auction import Turn, replay_calls, take_unspoken_actions, why_play_has_not_begun
from cbsim.core.card_play import CardPlay
from cbsim.core.cards import NO_CARDS, SEATS, Card, Hands, hands_with, merge_hands, suit_of, without
from cbsim.core.history import replay_cards
from cbsim.core.house_rules import RuleChoice
from cbsim.core.match import Standing
from cbsim.core.position import PUBLIC_PARTS
from cbsim.core.rules import Rules
from cbsim.core.state import State, new_state
from cbsim.errors import AgainstTheRules, InputError, NotReviewable
from cbsim.formats.position import read_part
from cbsim.formats.records import Record, distinct_names
from cbsim.games.game import Game, suggesting_house_rules
from cbsim.games.inference import Constraints
from cbsim.inference.consistency import check_known_cards, check_play
from cbsim.words import counted, listed, quoted

# Returns the game to judge a deal by, from the game and the house rules that its file states, if any.
GameChooser = Callable[[str | None, RuleChoice], Game]


@dataclass(frozen=True)
class WrittenDeal:
    """Everything is by seat. A hand that is not given is empty."""

    game: Game
    players: tuple[str, ...]
    hands: Hands
    calls: tuple[str, ...]
    played: tuple[Card, ...]
    standing: Standing = field(default_factory=Standing)
    gave: Hands = NO_CARDS  # the cards that each seat passed, returned or discarded
    public_parts: Mapping[str, Any] = field(default_factory=dict)  # those that are given
    leader: int | None = None  # to the first trick, if the file says
    # Where a file does not give a trick in the order played: its cards by seat, with None for any not given.
    tricks_by_seat: Sequence[Sequence[Card | None]] = ()
    other_rules: Sequence[str] = ()  # the file's names for those of its rules that cbsim does not have
    swapped: tuple[int, ...] = ()  # as in `Record`
    notes: Sequence[str] = ()


class DealInFile(NamedTuple):
    place: str  # for messages, such as "line 3"
    read: Callable[[GameChooser], WrittenDeal]


def read_public_parts(game: Game, keys: Mapping[str, Any]) -> dict[str, Any]:
    """Return the public parts of a position that are among a deal's keys."""
    return {name: read_part(game, name, keys[name]) for name in PUBLIC_PARTS if keys.get(name)}


def note_on_other_rules(names: Sequence[str]) -> str:
    noun = "rules" if len(names) > 1 else "rule"
    return f"cbsim plays without the file's {noun} {listed(map(quoted, names[:10]))}."


def checked_record(written: WrittenDeal, note: Callable[[str], None]) -> Record:
    """Return the record of a deal that the rules allow. `note` is told of anything in it that is not used."""
    spec, standing = written.game.spec, written.standing
    if any(
        len(by_seat) != SEATS
        for by_seat in (written.players, written.hands, written.gave, standing.totals, standing.bags)
    ):
        raise InputError("a deal has four players, four hands and four totals.")
    for name in written.public_parts:
        if name not in spec.parts:
            raise InputError(f"{spec.title} has no use for {name}.")
    try:
        record, notes = suggesting_house_rules(written.game, lambda game: _record(game, written))
    except InputError as error:
        if not written.other_rules or isinstance(error, NotReviewable):
            raise
        raise NotReviewable(
            f"{error} The cause may be that {note_on_other_rules(written.other_rules)}"
        ) from None
    for text in [
        *written.notes,
        *notes,
        *([note_on_other_rules(written.other_rules)] if written.other_rules else []),
    ]:
        note(text)
    return record


def _record(game: Game, written: WrittenDeal) -> tuple[Record, list[str]]:
    apparent_size = max(map(len, written.hands)) or len(written.played) // SEATS
    game = game.for_deal({"hand_size": apparent_size, **written.public_parts})
    _check_public_parts(game.rules, written.public_parts)
    size, copies = game.rules.trick_rules.hand_size, game.spec.pack.copies
    check_known_cards(Constraints(written.hands), size, copies)
    notes = [
        f"seat {seat + 1} swaps cards with the stock, which cbsim's rules lack, so only its play is judged."
        for seat in written.swapped
    ]
    written = _with_discard_worked_out(game, written, notes)
    _, state = _replay_before_play(game, written)
    if written.played and not state.play:
        raise InputError(f"cards were played, but {why_play_has_not_begun(state)}.")
    if state.play and written.played:
        written = _with_cards_in_order(state.play, written, notes)

    constraints = game.inference.public_constraints(state)
    hands = tuple(map(state.hand, range(SEATS))) if state.play else written.hands
    constraints = constraints._replace(known=merge_hands(hands, constraints.known))
    if state.play:
        try:
            play, revealed = _replay_play(state.play, written, constraints)
        except InputError:
            _refuse_buried_card(state, written, constraints._replace(known=hands))
            raise
        state = replace(state, play=play)
        for seat, hand in enumerate(revealed):
            if len(hand) == size:
                state = _with_revealed_hand(state, seat, hand)
    else:
        check_known_cards(constraints, size, copies)
    game.rules.reporting.check_hands(state)
    if not any(hand_is_known(state, seat) for seat in range(SEATS)):
        raise NotReviewable(
            f"no seat's {size} cards are known. Give the whole play, or a line such as hand 4: AH 4H ..."
        )
    can_be_scored = not state.decision and None not in (game.rules.meld(state) or ())
    scores = state.result().scores if can_be_scored else None
    return Record(
        game, distinct_names(written.players), state, written.played, scores, written.swapped
    ), notes


def _check_public_parts(rules: Rules, given: Mapping[str, Any]) -> None:
    if rules.turned_from is None and "turned" in given:
        raise AgainstTheRules("no card is turned up in a deal like this.")
    if rules.turned_from is not None and "turned" not in given:
        raise AgainstTheRules("it needs the card that was turned up, as in turned: 9H.")
    if "turned" in given and given.get("trump", suit_of(given["turned"])) != suit_of(given["turned"]):
        raise InputError(f"{given['turned']} was turned up, so its suit is trump, and not {given['trump']}.")
    if "trump" in rules.public_setup and "trump" not in given and len(rules.match.setups) > 1:
        raise AgainstTheRules("it needs this deal's trump, as in trump: H or trump: none.")


def _with_discard_worked_out(game: Game, written: WrittenDeal, notes: list[str]) -> WrittenDeal:
    """Fill in the discard of a hand that is given as it was dealt, before it took the turned card."""
    if Decision.DISCARD not in game.spec.decisions:
        return written
    _, state = replay_calls(_first_state(game, written), written.calls)
    _, state = take_unspoken_actions(state)
    if state.decision is not Decision.DISCARD:
        return written
    seat, hand = state.to_move, written.hands[state.to_move]
    may_bury = give_cards(state.got[seat]) in state.legal_actions()
    if state.turned in written.gave[seat] and not may_bury:
        raise _buried(state)
    is_as_dealt = len(hand) == game.rules.trick_rules.hand_size and state.turned not in hand
    if written.gave[seat] or not (written.played and is_as_dealt):
        return written
    unplayed = without([*hand, *state.got[seat] * may_bury], written.played)
    if len(unplayed) == 1:  # every other card that it could have discarded was played
        return replace(written, gave=hands_with(seat, unplayed, written.gave))
    notes.append("the dealer's discard is not given, so the dealer's hand is not used.")
    return replace(written, hands=hands_with(seat, (), written.hands))


def _buried(state: State) -> NotReviewable:
    return NotReviewable(
        f"the dealer cannot have kept the turned card, {state.turned}, as these rules require. "
        "Check that card and the calls, or add --rule discard-turned=on."
    )


def _refuse_buried_card(state: State, written: WrittenDeal, without_turned: Constraints) -> None:
    """Name the cause if a play that has been refused is sound but for the dealer having the turned card."""
    assert state.play
    if Decision.DISCARD in state.rules.decisions and state.turned and state.turned not in written.played:
        known = tuple(without(hand, [state.turned]) for hand in without_turned.known)
        try:
            play, _ = _replay_play(state.play, written, without_turned._replace(known=known))
        except InputError:
            return
        if play.over:
            raise _buried(state) from None


def _with_cards_in_order(start: CardPlay, written: WrittenDeal, notes: list[str]) -> WrittenDeal:
    """Check who leads, and put tricks that are given by seat in the order played, up to the first gap."""
    leader = written.leader
    if leader not in (None, start.to_play, *start.absent) and not start.rules.opening_lead:
        raise NotReviewable("its first trick is led by another seat than cbsim's rules have lead.")
    if not written.tricks_by_seat:
        return written
    play = replace(start, to_play=leader) if start.rules.opening_lead and leader is not None else start
    for trick in written.tricks_by_seat:
        number = play.trick_number
        while play.trick_number == number and (card := trick[play.to_play]):
            play = play.after(card)
        if play.trick_number == number:
            break
    if unused := len(written.played) - len(play.cards):
        notes.append(
            f"the play has a gap in trick {play.trick_number}, "
            f"so the {counted(unused, 'card')} after it cannot be used."
        )
    return replace(written, played=play.cards)


def hand_is_known(state: State, seat: int) -> bool:
    """Return whether all of a seat's cards are known, either as dealt or as they were when the play began."""
    return state.rules.trick_rules.hand_size in (len(state.dealt[seat]), len(state.hand(seat)))


def _first_state(game: Game, written: WrittenDeal) -> State:
    return new_state(game.rules, written.hands, written.public_parts.get("turned"), written.standing)


def _replay_before_play(game: Game, written: WrittenDeal) -> tuple[list[Turn], State]:
    """Return each turn before the play, and the state that they lead to."""
    turns, state = replay_calls(_first_state(game, written), written.calls)
    if written.played or any(written.gave):
        unspoken, state = take_unspoken_actions(state)
        turns += unspoken
    if state.decision is Decision.TRUMP and (trump := written.public_parts.get("trump")):
        turns.append(Turn(state, name_trump(trump)))
        state = state.apply(turns[-1].action)
    to_give = {seat: game.spec.pack.in_order(cards) for seat, cards in enumerate(written.gave) if cards}
    while state.decision in EXCHANGE_DECISIONS and (to_give or written.played):
        cards = to_give.pop(state.to_move, ())
        if cards:
            _check_exchange(game, state, cards)
        turns.append(Turn(state, give_cards(cards) if cards else HIDDEN_EXCHANGE))
        state = state.apply(turns[-1].action)
    if to_give:
        raise InputError(f"seat {min(to_give) + 1} has no cards to pass or discard in this deal.")
    return turns, state


def _check_exchange(game: Game, state: State, cards: Sequence[Card]) -> None:
    seat, number = state.to_move, len(game.kernel.steps_of(state))
    if len(cards) != number:
        raise InputError(
            f"seat {seat + 1} must {state.decision} {counted(number, 'card')}, not {len(cards)}."
        )
    if len(state.dealt[seat]) == game.rules.trick_rules.hand_size and without(cards, state.hand(seat)):
        raise InputError(
            f"seat {seat + 1} cannot {state.decision} {quoted(' '.join(cards))}, which it does not hold."
        )


def _replay_play(start: CardPlay, written: WrittenDeal, constraints: Constraints) -> tuple[CardPlay, Hands]:
    """Return the play, and each seat's known cards. An unknown opening leader is any seat that fits."""
    opening_lead = start.ranking.card.get(start.rules.opening_lead)
    any_seat_may_lead = opening_lead and not any(opening_lead in cards for cards in constraints.known)
    errors = []
    stated = [written.leader] if opening_lead and written.leader is not None else []
    for leader in stated or (range(SEATS) if any_seat_may_lead else [start.to_play]):
        play, denials = replay_cards(replace(start, to_play=leader), written.played)
        try:
            return play, check_play(play, denials, constraints, None).pinned
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _with_revealed_hand(state: State, seat: int, at_opening_lead: tuple[Card, ...]) -> State:
    """Use a seat's hand at the opening lead to fill in the cards that it got, or was dealt."""
    dealt, gave, got = state.dealt[seat], state.gave[seat], state.got[seat]
    if len(dealt) == len(at_opening_lead) and gave:  # what it was dealt and gave show what it got
        got = got or without(at_opening_lead, without(dealt, gave))
        return replace(state, got=hands_with(seat, got, state.got))
    dealt = state.rules.spec.pack.in_order(without(at_opening_lead + gave, got))
    return replace(state, dealt=hands_with(seat, dealt, state.dealt))


def known_turns(record: Record) -> Iterator[Turn]:
    """Yield each turn of a record in which the action, and the hand of the seat that took it, are known."""
    return (turn for turn, is_known in every_turn(record) if is_known)


def every_turn(record: Record) -> Iterator[tuple[Turn, bool]]:
    """Yield each turn of a record, and whether it is one of its `known_turns`."""
    end, size = record.state, record.game.rules.trick_rules.hand_size
    with_every_hand = WrittenDeal(
        record.game,
        record.players,
        end.dealt,
        names_of(end.calls),
        record.played,
        end.standing,
        end.gave,
        end.public_parts,
    )
    turns, state = _replay_before_play(record.game, with_every_hand)
    # A hand that was changed out of sight is known only as it was played.
    changed = {turn.state.to_move for turn in turns if turn.action == HIDDEN_EXCHANGE} | set(record.swapped)
    for turn in turns:
        seat = turn.state.to_move
        got_unknown_cards = turn.state.decision is Decision.RETURN and not turn.state.got[seat]
        yield turn, seat not in changed and not got_unknown_cards and len(turn.state.dealt[seat]) == size
    if state.play and end.play and record.played:
        state = replace(end, play=replace(state.play, to_play=end.play.opening_leader))
    for action in map(play_card, record.played):
        yield Turn(state, action), len(state.hand(state.to_move)) == size
        state = state.apply(action)
