"""Checking a played deal against the rules, and working out the hands that its play reveals."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from cbsim.cards import NO_CARDS, SEATS, Card, Hands, without
from cbsim.errors import InputError, counted, quoted
from cbsim.games.base import Game
from cbsim.games.deal import PARTINGS, UNSEEN, Deal, for_seat
from cbsim.games.history import check_history, check_known, merged, replay
from cbsim.games.match import Standing
from cbsim.games.position import Facts
from cbsim.games.questions import check_call, still_to_come
from cbsim.games.tricks import Play
from cbsim.studies.records import Record, told_apart


@dataclass(frozen=True)
class Written:
    """A deal as a file gives it. A hand that is not given is empty."""

    game: Game
    players: tuple[str, ...]
    hands: Hands
    calls: tuple[str, ...]
    played: tuple[Card, ...]
    standing: Standing = field(default_factory=Standing)
    turned: Card | None = None
    trump: str | None = None
    direction: str | None = None
    passed: Hands = NO_CARDS  # by seat: the cards that it passed, returned or discarded


def checked(written: Written) -> Record:
    by_seat = written.players, written.hands, written.passed, written.standing.totals, written.standing.bags
    if any(len(items) != SEATS for items in by_seat):
        raise InputError("a deal has four players, four hands and four totals.")
    for name in "turned", "trump", "direction":
        if getattr(written, name) and name not in written.game.flags:
            raise InputError(f"{written.game.title} has no use for {name}.")
    if "turned" in written.game.flags and not written.turned:
        raise InputError("it needs the card that was turned up, as in turned: 9H.")
    return written.game.checked(lambda game: _record(game, written))


def _record(game: Game, written: Written) -> Record:
    game = game.varied(max(map(len, written.hands)) or len(written.played) // SEATS, written.direction)
    size, pack = game.trick_rules.tricks, game.pack
    check_known(Facts(written.hands), size, pack.copies)
    *_, (deal, _) = before_the_play(game, written)
    if written.played and not deal.play:
        raise InputError(
            f"cards were played, but "
            f"{still_to_come(game, deal) if deal.decision else 'the deal was thrown in'}."
        )
    facts = game.public_facts(deal)
    if deal.play:
        facts = facts._replace(known=merged(tuple(map(deal.hand, range(SEATS))), facts.known))
        play, began = _replayed(deal.play, written.played, facts)
        deal = replace(deal, play=play)
        for seat, hand in enumerate(began):
            deal = _with_hand(game, deal, seat, hand) if len(hand) == size else deal
    else:
        check_known(facts._replace(known=merged(written.hands, facts.known)), size, pack.copies)
    if size not in map(len, (*deal.dealt, *map(deal.hand, range(SEATS)))):
        raise InputError(
            f"no seat's {size} cards are known. Give the whole play, or a line such as hand 4: AH 4H ..."
        )
    whole = not deal.decision and None not in (game.meld(deal) or ())
    return Record(
        game, told_apart(written.players), deal, written.played, game.result(deal).scores if whole else None
    )


def _replayed(start: Play, played: tuple[Card, ...], facts: Facts) -> tuple[Play, Hands]:
    """With each seat's known cards. If the opening card's holder is not known, it is any that fits."""
    opening = start.ranking.card.get(start.rules.opening)
    open_to_all = opening and not any(opening in cards for cards in facts.known)
    errors = []
    for leader in range(SEATS) if open_to_all else [start.to_play]:
        play, denials = replay(replace(start, to_play=leader), played)
        try:
            return play, check_history(play, denials, facts, None).pinned
        except InputError as error:
            errors.append(error)
    raise errors[0]


def _with_hand(game: Game, deal: Deal, seat: int, began: tuple[Card, ...]) -> Deal:
    """From the hand with which a seat began the play: what it was dealt, or if that is given, what it got."""
    if len(deal.dealt[seat]) == len(began) and deal.gave[seat]:
        got = without(began, without(deal.dealt[seat], deal.gave[seat]))
        return deal if deal.got[seat] else replace(deal, got=for_seat(seat, got, deal.got))
    dealt = game.pack.in_order(without(began + deal.gave[seat], deal.got[seat]))
    return replace(deal, dealt=for_seat(seat, dealt, deal.dealt))


def before_the_play(game: Game, written: Written) -> Iterator[tuple[Deal, str | None]]:
    """Each state of the deal with the move made from it, and last of all the state that they lead to."""
    deal = game.start(written.hands, written.turned, written.standing)
    for call in written.calls:
        check_call(game, deal, call)
        yield deal, call
        deal = game.apply(deal, call)
    if deal.decision == "trump" and written.trump:
        yield deal, written.trump
        deal = game.apply(deal, written.trump)
    waiting = {seat: game.pack.in_order(cards) for seat, cards in enumerate(written.passed) if cards}
    while deal.decision in PARTINGS and (waiting or written.played):
        seat, number = deal.to_move, len(game.steps_in(deal))
        move = " ".join(cards := waiting.pop(seat, ())) or UNSEEN
        if move and len(cards) != number:
            raise InputError(
                f"seat {seat + 1} must {deal.decision} {counted(number, 'card')}, not {len(cards)}."
            )
        if move and len(deal.dealt[seat]) == game.trick_rules.tricks and without(cards, deal.hand(seat)):
            raise InputError(
                f"seat {seat + 1} cannot {deal.decision} {quoted(move)}, which it does not hold."
            )
        if move and deal.turned in cards:
            raise InputError(f"the dealer keeps {deal.turned}, and discards one of the other five.")
        yield deal, move
        deal = game.apply(deal, move)
    if waiting:
        raise InputError(f"seat {min(waiting) + 1} has no cards to pass or discard in this deal.")
    yield deal, None


def decisions_in(record: Record) -> Iterator[tuple[Deal, str]]:
    """Each state in which a seat whose hand is known was to move, with what it chose."""
    game, end, size = record.game, record.deal, record.game.trick_rules.tricks
    written = Written(
        game,
        record.players,
        end.dealt,
        end.calls,
        record.played,
        end.standing,
        end.turned,
        end.trump,
        passed=end.gave,
    )
    *early, (deal, _) = before_the_play(game, written)
    # A hand that was changed out of sight is known only as it was played.
    changed = {before.to_move for before, move in early if move == UNSEEN}
    for before, move in early:
        if move and before.to_move not in changed and len(before.dealt[before.to_move]) == size:
            yield before, move
    if deal.play and end.play and record.played:
        deal = replace(end, play=replace(deal.play, to_play=end.play.seats[0]))
    for card in record.played:
        if len(deal.hand(deal.to_move)) == size:
            yield deal, card
        deal = game.apply(deal, card)
