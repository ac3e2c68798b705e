"""Checking a written deal against the rules, and finding the hands that it reveals."""

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cbsim.errors import AgainstTheRules, InputError, NotReviewable
from cbsim.formats.cards import DOUBLE_PACK, DOUBLE_PACK_HAND
from cbsim.formats.records import Record, as_scored, distinct_names, player_named
from cbsim.formats.turns import first_state, hand_is_known, replay_before_play
from cbsim.formats.written_deals import WrittenDeal, for_other_players, note_on_other_rules
from cbsim.games.game import Game
from cbsim.games.inference import Constraints
from cbsim.games.remedies import suggesting_house_rules
from cbsim.positions.consistency import check_known_cards, check_play
from cbsim.rules.actions import (
    Decision,
    give_cards,
)
from cbsim.rules.auction import replay_calls, take_unspoken_actions, why_play_has_not_begun
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SEATS, Card, Hands, hands_with, merge_hands, suit_of, without
from cbsim.rules.history import replay_cards
from cbsim.rules.match import Standing
from cbsim.rules.rules import Rules
from cbsim.rules.state import State
from cbsim.words import counted, listed


def checked_record(written: WrittenDeal, note: Callable[[str], None]) -> Record:
    """Return the record of a deal that the rules allow. `note` is told of anything in it that is not used."""
    spec, standing = written.game.spec, written.standing
    _refuse_another_game(written)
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
    if written.scores is not None and written.scores != record.scores:
        notes.append(_note_on_scores(written.scores, record))
    for text in [
        *written.notes,
        *notes,
        *([note_on_other_rules(written.other_rules)] if written.other_rules else []),
    ]:
        note(text)
    return record


def _refuse_another_game(written: WrittenDeal) -> None:
    """Refuse a deal whose hands or calls show it to be a variant that cbsim does not play."""
    spec, largest = written.game.spec, max(map(len, written.hands), default=0)
    pack_size = len(spec.pack.bit) * spec.pack.copies
    if written.calls and not spec.decisions:
        raise NotReviewable(f"it has an auction, so it is Bid {spec.title}, which cbsim does not play.")
    if spec.pack.copies > 1 and largest == DOUBLE_PACK_HAND:
        raise NotReviewable(DOUBLE_PACK)
    if len(written.hands) == len(written.players) != SEATS and written.players:
        raise for_other_players(len(written.players))
    for players in range(2, SEATS):
        if largest in (pack_size // players, math.ceil(pack_size / players)):
            raise for_other_players(players, f"it has a hand of {largest} cards, so ")


def _note_on_scores(stated: tuple[int, ...], record: Record) -> str:
    def in_words(scores: tuple[int, ...]) -> str:
        return listed(f"{score / record.game.rules.scoring.unit:g}" for score in scores)

    if record.scores is None:
        return "it states scores, but its play is unfinished, so they are not used."
    return (
        f"it states scores of {in_words(stated)}, but its play gives {in_words(record.scores)}, "
        "which are used instead."
    )


def _record(game: Game, written: WrittenDeal) -> tuple[Record, list[str]]:
    apparent_size = max(map(len, written.hands)) or len(written.played) // SEATS
    game = game.for_deal({"hand_size": apparent_size, **written.public_parts})
    _check_public_parts(game.rules, written.public_parts)
    size, copies = game.rules.trick_rules.hand_size, game.spec.pack.copies
    check_known_cards(Constraints(written.hands), size, copies)
    written = replace(written, standing=_standing_that_fits(game.rules, written.standing))
    notes = [
        f"seat {seat + 1} swaps cards with the stock, which cbsim's rules lack, so only its play is judged."
        for seat in written.swapped
    ]
    written = _with_discard_worked_out(game, written, notes)
    _, state = replay_before_play(game, written)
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
    scored = as_scored(state, written.meld) if written.meld else state
    scores = scored.result().scores if can_be_scored else None
    players = distinct_names(list(map(player_named, written.players)))
    return Record(game, players, state, written.played, scores, written.swapped, written.meld), notes


def _standing_that_fits(rules: Rules, standing: Standing) -> Standing:
    """Return the standing with a round that deals this many cards, since a file may give none or any.

    If the totals leave the round in doubt, the deal is taken to be of no match with a known end.
    """
    match, size = rules.match, rules.trick_rules.hand_size
    for each in standing, replace(standing, round_is_assumed=True):
        with suppress(InputError):
            return match.standing_with(size, each)
    return replace(standing, round=match.rounds_with(size)[0], rounds=None, round_is_assumed=False)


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
    _, state = replay_calls(first_state(game, written), written.calls)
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
    unplayed = without([*hand, *state.got[seat]] if may_bury else hand, written.played)
    if len(unplayed) == 1:  # every other card that it could have discarded was played
        return replace(written, gave=hands_with(seat, unplayed, written.gave))
    notes.append("the dealer's discard is not given, so the dealer's hand is not used.")
    return replace(written, hands=hands_with(seat, (), written.hands))


def _buried(state: State) -> NotReviewable:
    return NotReviewable(
        f"the dealer cannot have kept the turned card, {state.turned}, as these rules require. "
        "Check that card and the calls, or add --rule discard-turned=on."
    )


def _refuse_buried_card(state: State, written: WrittenDeal, constraints: Constraints) -> None:
    """Name the cause if a play that has been refused is sound but for the dealer having the turned card."""
    assert state.play
    if Decision.DISCARD in state.rules.decisions and state.turned and state.turned not in written.played:
        known = tuple(without(hand, [state.turned]) for hand in constraints.known)
        try:
            play, _ = _replay_play(state.play, written, constraints._replace(known=known))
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


def _replay_play(start: CardPlay, written: WrittenDeal, constraints: Constraints) -> tuple[CardPlay, Hands]:
    """Return the play, and each seat's known cards. An unknown opening leader is any seat that fits."""
    opening_lead = start.required_lead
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
