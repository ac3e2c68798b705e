"""Checking a `WrittenDeal` against the rules, and turning it into a `Record`.

Files leave much out. This fills in whatever follows from the rest, such as the hands that a whole play
reveals, who led to the first trick, or a Euchre dealer's discard.

`NotReviewable` means that the deal may be sound but cbsim cannot judge it, so the rest of the file is still
read. Any other `InputError` means that the file has a mistake.
"""

import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cbsim.errors import HOUSE_RULE, AgainstTheRules, InputError, NotReviewable, Remedy, Setting
from cbsim.formats.deals.records import Record, distinct_names, player_named
from cbsim.formats.deals.written import WrittenDeal, note_on_other_rules, wrong_number_of_players
from cbsim.games.game import Game
from cbsim.games.inference import Constraints
from cbsim.games.remedies import suggesting_house_rules
from cbsim.phrases import phrase
from cbsim.positions.consistency import check_known_cards, check_play
from cbsim.rules.actions import EXCHANGE_DECISIONS, HIDDEN_EXCHANGE, Decision, give_cards, name_trump
from cbsim.rules.auction import why_play_has_not_begun
from cbsim.rules.card_notation import DOUBLE_PACK, DOUBLE_PACK_HAND
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import Card, Hands, hands_with, merge_hands, suit_of, without
from cbsim.rules.deal_log import DealLog
from cbsim.rules.match import Standing
from cbsim.rules.played_cards import replay_cards
from cbsim.rules.rules import Rules, State
from cbsim.rules.totals import with_round_of_hand
from cbsim.words import counted, listed, quoted


def checked_record(written: WrittenDeal, warn: Callable[[str], None] = lambda warning: None) -> Record:
    """Return the record of a deal that the rules allow. `warn` is told of anything in it that is not used."""
    _refuse_another_game(written)
    _check_shape(written)
    other_rules = [note_on_other_rules(written.other_rules)] if written.other_rules else []
    try:
        record, notes = suggesting_house_rules(written.game, lambda game: _record_and_notes(game, written))
    except InputError as error:
        if not other_rules or isinstance(error, NotReviewable):
            raise
        raise NotReviewable(phrase("{} The cause may be that {}", error, other_rules[0])) from None
    if written.scores is not None and written.scores != record.scores:
        notes.append(_note_on_scores(written.scores, record))
    for note in (*written.notes, *notes, *other_rules):
        warn(note)
    return record


def _refuse_another_game(written: WrittenDeal) -> None:
    """Refuse a deal whose hands or calls show it to be a variant that cbsim does not play."""
    spec, pack, seating = written.game.spec, written.game.rules.pack, written.game.rules.seating
    largest_hand, pack_size = max(map(len, written.hands), default=0), len(pack.bit) * pack.copies
    if written.calls and not spec.decisions:
        raise NotReviewable(f"it has an auction, so it is Bid {spec.title}, which cbsim does not play.")
    if pack.copies > 1 and largest_hand == DOUBLE_PACK_HAND:
        raise NotReviewable(DOUBLE_PACK)
    if len(written.hands) == len(written.players) != seating.size and written.players:
        raise wrong_number_of_players(len(written.players), seating)
    for players in range(2, seating.size):  # a hand may be too large because fewer players shared the pack
        if largest_hand in (pack_size // players, math.ceil(pack_size / players)):
            raise wrong_number_of_players(players, seating, f"it has a hand of {largest_hand} cards, so ")


def _check_shape(written: WrittenDeal) -> None:
    """Refuse a list that does not have one item for each seat, or a key that this game does not have."""
    spec, size, standing = written.game.spec, written.game.rules.seating.size, written.standing
    lists: dict[str, Sequence[object]] = {"players": written.players, "hands": written.hands}
    lists |= {"totals": standing.totals, "bags": standing.bags} if standing else {}
    lists |= {"passes": written.gave} | ({"melds": written.meld} if written.meld else {})
    for name, by_seat in lists.items():
        if len(by_seat) != size:
            raise InputError(f"its {name} must be listed for each of the {size} seats, not {len(by_seat)}.")
    for name in written.public_parts:
        if name not in spec.parts:
            raise InputError(f"{spec.title} has no use for {name}.")


def _note_on_scores(stated: tuple[int, ...], record: Record) -> str:
    def in_words(scores: tuple[int, ...]) -> str:
        return listed(f"{score / record.game.rules.scoring.unit:g}" for score in scores)

    if record.scores is None:
        return "it states scores, but its play is unfinished, so they are not used."
    return (
        f"it states scores of {in_words(stated)}, but its play gives {in_words(record.scores)}, "
        "which are used instead."
    )


def _record_and_notes(game: Game, written: WrittenDeal) -> tuple[Record, list[str]]:
    """Check a deal under one set of house rules, and return its record and any warnings.

    If this fails, the caller tries other house rules, so that the error can name one that allows the deal.
    """
    apparent_size = max(map(len, written.hands)) or len(written.played) // game.rules.seating.size
    game = game.for_deal({"hand_size": apparent_size, **written.public_parts})
    rules, size = game.rules, game.rules.trick_rules.hand_size
    _check_public_parts(rules, written.public_parts)
    # A passed card may be listed by both giver and receiver, so count it only for the receiver.
    _check_cards(rules, tuple(map(without, written.hands, written.gave)))
    notes = [
        f"seat {seat + 1} swaps cards with the stock, which cbsim's rules lack, so only its play is judged."
        for seat in written.swapped
    ]
    log = _log_before_play(game, _with_discard_worked_out(rules, written, notes))
    scores = None
    if log.state.play:
        log, scores = _with_play(game, log, _with_cards_in_order(log.state.play, written, notes))
    elif written.played:
        raise InputError(f"cards were played, but {why_play_has_not_begun(log.state)}.")
    else:
        check_known_cards(_with_public_cards(game, log.state, log.start.dealt), size, rules.pack.copies)
    rules.check_hands(log.before_play.state)
    if not any(map(log.knows_hand, rules.seating.seats)):
        raise NotReviewable(
            f"no seat's {size} cards are known. Give the whole play, or a line such as hand 4: AH 4H ..."
        )
    return Record(game, distinct_names(list(map(player_named, written.players))), log, scores=scores), notes


def _check_public_parts(rules: Rules, given: Mapping[str, Any]) -> None:
    """Refuse a turned card or a trump that is missing, not wanted, or at odds with the other."""
    if rules.turned_from is None and "turned" in given:
        raise AgainstTheRules("no card is turned up in a deal like this.")
    if rules.turned_from is not None and "turned" not in given:
        raise AgainstTheRules("it needs the card that was turned up, as in turned: 9H.")
    if "turned" in given and given.get("trump", suit_of(given["turned"])) != suit_of(given["turned"]):
        raise InputError(f"{given['turned']} was turned up, so its suit is trump, and not {given['trump']}.")
    if "trump" in rules.public_setup and "trump" not in given and len(rules.match.setups) > 1:
        raise AgainstTheRules("it needs this deal's trump, as in trump: H or trump: none.")


def _check_cards(rules: Rules, hands: Hands) -> None:
    """Refuse a card that is in too many hands, or a hand with too many cards."""
    check_known_cards(Constraints(hands), rules.trick_rules.hand_size, rules.pack.copies)


def _with_public_cards(game: Game, state: State, hands: Hands) -> Constraints:
    """Return where the cards are known to lie: in these hands, or wherever the whole table saw them go."""
    public = game.inference.public_constraints(state)
    return public._replace(known=merge_hands(hands, public.known))


# Before the play


def _log_of_calls(rules: Rules, written: WrittenDeal) -> DealLog:
    """Return the log of the deal up to the end of its auction."""
    standing = _standing_that_fits(rules, written.standing or Standing.start(rules.seating))
    log = DealLog.dealt(rules, written.hands, written.public_parts.get("turned"), standing)
    return replace(log, meld=written.meld, swapped=written.swapped).after_calls(written.calls)


def _standing_that_fits(rules: Rules, standing: Standing) -> Standing:
    """Return the standing with a round that deals hands of this size, which matters in Oh Hell.

    A file may give no round, or a wrong one. If the totals do not settle it either, the deal is treated as
    part of a match with no known end.
    """
    for each in standing, replace(standing, round_is_assumed=True):
        with suppress(InputError):
            return with_round_of_hand(rules, each)
    first_round = rules.match.rounds_with(rules.trick_rules.hand_size)[0]
    return replace(standing, round=first_round, rounds=None, round_is_assumed=False)


def _log_before_play(game: Game, written: WrittenDeal) -> DealLog:
    """Return the log of the calls, the naming of trump, and any passes or discard."""
    log = _log_of_calls(game.rules, written)
    if written.played or any(written.gave):
        log = log.after_unspoken_actions()
    if log.state.decision is Decision.TRUMP and (trump := written.public_parts.get("trump")):
        log = log.after(name_trump(trump))
    to_give = {seat: game.rules.pack.in_order(cards) for seat, cards in enumerate(written.gave) if cards}
    # An exchange that the file leaves out must have happened all the same, if the deal went on past it.
    while log.state.decision in EXCHANGE_DECISIONS and (to_give or written.played):
        if cards := to_give.pop(log.state.to_move, ()):
            _check_exchange(game, log.state, cards)
        log = log.after(give_cards(cards) if cards else HIDDEN_EXCHANGE)
    if to_give:
        raise InputError(f"seat {min(to_give) + 1} has no cards to pass or discard in this deal.")
    return _with_exchanges_checked(log)


def _with_exchanges_checked(log: DealLog) -> DealLog:
    """Check the hands as they were dealt, where some passes or discards are not known.

    If a file does not say what a seat gave away, it lists that seat's hand as it was when the play began. Any
    cards that the seat is known to have received are in that hand already, and must not count twice.
    """
    end, size = log.state, log.rules.trick_rules.hand_size
    as_dealt = list(end.dealt)
    for state, action in log.turns:
        seat = state.to_move
        if action != HIDDEN_EXCHANGE or not end.got[seat]:
            continue
        if len(as_dealt[seat]) == size:
            as_dealt[seat] = without(as_dealt[seat], end.got[seat])
        if state.got[seat]:  # it chose after receiving them, so it may have given the same cards back
            log = log.with_received(seat, ())
        elif as_dealt[seat] != end.dealt[seat]:
            log = log.with_hand(seat, as_dealt[seat])
    _check_cards(log.rules, tuple(as_dealt))
    return log


def _check_exchange(game: Game, state: State, cards: Sequence[Card]) -> None:
    """Refuse a pass or discard of the wrong number of cards, or of a card that the seat does not hold."""
    seat, number = state.to_move, len(game.kernel.steps_of(state))  # the kernel takes a step for each card
    if len(cards) != number:
        raise InputError(
            f"seat {seat + 1} must {state.decision} {counted(number, 'card')}, not {len(cards)}."
        )
    got_unknown_cards = state.decision is Decision.RETURN and not state.got[seat]
    hand_is_known = len(state.dealt[seat]) == game.rules.trick_rules.hand_size and not got_unknown_cards
    if hand_is_known and without(cards, state.hand(seat)):
        raise InputError(
            f"seat {seat + 1} cannot {state.decision} {quoted(' '.join(cards))}, which it does not hold."
        )


def _with_discard_worked_out(rules: Rules, written: WrittenDeal, notes: list[str]) -> WrittenDeal:
    """Fill in a missing discard, where the dealer's hand is given as it was before taking the turned card.

    The discard is the one card that the dealer never played. If too few were played to tell, the hand is
    dropped, because it is not the one that the dealer played from.
    """
    if Decision.DISCARD not in rules.decisions:
        return written
    state = _log_of_calls(rules, written).after_unspoken_actions().state
    if state.decision is not Decision.DISCARD:
        return written
    seat, hand = state.to_move, written.hands[state.to_move]
    may_discard_turned = give_cards(state.got[seat]) in state.legal_actions()
    if state.turned in written.gave[seat] and not may_discard_turned:
        raise _turned_card_was_discarded(state)
    is_as_dealt = len(hand) == rules.trick_rules.hand_size and state.turned not in hand
    if written.gave[seat] or not (written.played and is_as_dealt):
        return written
    unplayed = without([*hand, *state.got[seat]] if may_discard_turned else hand, written.played)
    if len(unplayed) == 1:
        return replace(written, gave=hands_with(seat, unplayed, written.gave))
    notes.append("the dealer's discard is not given, so the dealer's hand is not used.")
    return replace(written, hands=hands_with(seat, (), written.hands))


def _turned_card_was_discarded(state: State) -> NotReviewable:
    return NotReviewable(
        f"the dealer cannot have kept the turned card, {state.turned}, as these rules require.",
        remedy=Remedy(
            "Check that card and the calls, or add {}.", Setting(HOUSE_RULE + "discard-turned", "on")
        ),
    )


# The play


def _with_cards_in_order(start: CardPlay, written: WrittenDeal, notes: list[str]) -> WrittenDeal:
    """Check who leads, and put tricks that are listed by seat in the order played, up to the first gap."""
    if not written.played:
        return written
    leader = written.leader
    # A file may name a seat that sits out, as a lone maker's partner does, and mean the one after it.
    if leader not in (None, start.to_play, *start.absent) and not start.required_lead:
        raise NotReviewable(
            "its first trick is led by another seat than the one that leads in cbsim's rules."
        )
    if not written.tricks_by_seat:
        return written
    play = replace(start, to_play=leader) if start.required_lead and leader is not None else start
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


def _with_play(game: Game, log: DealLog, written: WrittenDeal) -> tuple[DealLog, tuple[int, ...] | None]:
    """Add the cards played to a log that is at the opening lead, with every hand that they reveal.

    Also return the scores, if the deal is finished. `Record` could work them out, but only by playing all the
    cards a second time.
    """
    state = log.state
    assert state.play
    hands = tuple(map(state.hand, game.rules.seating.seats))
    constraints = _with_public_cards(game, state, hands)
    try:
        play, revealed = _check_cards_played(state.play, written, constraints)
    except InputError:
        if _fits_without_turned_card(state, written, constraints._replace(known=hands)):
            raise _turned_card_was_discarded(state) from None
        raise
    for seat, hand in enumerate(revealed):
        if len(hand) == game.rules.trick_rules.hand_size and without(hand, hands[seat]):
            log = _with_revealed_hand(log, state, seat, hand)
    scores = DealLog(replace(state, play=play), meld=log.meld).result().scores if play.over else None
    return log.with_leader(play.opening_leader).after_cards(written.played), scores


def _check_cards_played(
    start: CardPlay, written: WrittenDeal, constraints: Constraints
) -> tuple[CardPlay, Hands]:
    """Replay the cards, and refuse them if they are illegal however the unknown cards lie.

    Return the play, and the cards that each seat is known to have begun it with. In Hearts the two of clubs
    leads. If nothing shows who held it, each seat is tried in turn, and the first that fits is taken.
    """
    leaders: Sequence[int] = [start.to_play]
    if start.required_lead and written.leader is not None:
        leaders = [written.leader]
    elif start.required_lead and not any(start.required_lead in cards for cards in constraints.known):
        leaders = start.seating.seats
    errors = []
    for leader in leaders:
        play, denials = replay_cards(replace(start, to_play=leader), written.played)
        try:
            return play, check_play(play, denials, constraints, None).pinned
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _fits_without_turned_card(state: State, written: WrittenDeal, constraints: Constraints) -> bool:
    """Return whether a whole play that was refused is legal if the dealer discarded the turned card.

    Without this test, a dealer who did so would be accused of a revoke.
    """
    assert state.play
    if Decision.DISCARD not in state.rules.decisions or not state.turned or state.turned in written.played:
        return False
    known = tuple(without(hand, [state.turned]) for hand in constraints.known)
    try:
        play, _ = _check_cards_played(state.play, written, constraints._replace(known=known))
    except InputError:
        return False
    return play.over


def _with_revealed_hand(log: DealLog, state: State, seat: int, played_from: tuple[Card, ...]) -> DealLog:
    """Use the hand that a seat began the play with to fill in the cards that it received, or was dealt."""
    dealt, gave, got = state.dealt[seat], state.gave[seat], state.got[seat]
    if len(dealt) == len(played_from) and gave:
        return log.with_received(seat, got or without(played_from + gave, dealt))
    return log.with_hand(seat, without(played_from + gave, got))
