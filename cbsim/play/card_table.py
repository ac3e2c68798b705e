"""A deal as it looks from one seat: what that seat may see, as plain data for the page's card table.

`web/page/common/table.js` draws it. The terminal's table is `table_document`, in `commentary.py`.
"""

from collections.abc import Collection, Sequence
from typing import Any

from cbsim.games.game import Game
from cbsim.play.cards_out import cards_out_document
from cbsim.play.choice import label_of
from cbsim.rules.auction import past_tense
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUIT_NAMES, SUITS, Card, Melds
from cbsim.rules.deal_log import DealLog
from cbsim.rules.rules import State
from cbsim.words import counted, plural, sentence_case


def card_table(
    game: Game,
    log: DealLog,
    me: int,
    names: Sequence[str] = (),
    face_up: Collection[int] = (),
    written: Sequence[Card] = (),
    melds: Melds | None = None,
) -> dict[str, Any]:
    """Return the table as seat `me` sees it. The hands of the seats in `face_up` are shown too.

    For a deal that the user is following at a real table, `written` has the played cards as they were
    typed, and `melds` has what each seat was seen to meld. Where the user typed an x for a small card, `log`
    holds only a guess at its rank, which must not be shown.
    """
    state, seating = log.state, game.rules.seating
    play, calls = state.play, _spoken_calls(game, log)
    names = names or seating.each("")
    melds = (*(melds or game.rules.meld(state) or ()), *seating.each(None))
    seats = [
        {
            "title": sentence_case(seating.name_of(seat, None if face_up else me)),
            "name": _unless_repeated(names[seat], f"seat {seat + 1}", *_roles(game, seat, me)),
            "roles": [role for role in _roles(game, seat, me) if face_up or role != "partner"],
            "status": _status(game, state, seat, [label for by, label in calls if by == seat]),
            "meld": melds[seat],
            "meld_points": game.rules.meld_points(melds[seat] or (), state.trump) if state.trump else 0,
            "cards": _in_order(game, state, seat) if seat in face_up else None,
        }
        for seat in seating.seats
    ]
    return {
        "me": me,
        "clockwise": seating.clockwise,
        "to_move": state.to_move if state.decision else None,
        "seats": seats,
        "hand": _in_order(game, state, me),
        "in_play": bool(play),
        "turned": None if play else state.turned,
        "facts": _facts(game, state, None if face_up else me),
        "calls_heading": plural(game.spec.first_decision).capitalize(),
        "calls": [label for _, label in calls],
        "tricks": _tricks(play, written or play.cards) if play else [],
        "cards_out": cards_out_document(game, state, me, written)
        if play and not (play.over or face_up)
        else None,
    }


def _spoken_calls(game: Game, log: DealLog) -> list[tuple[int, str]]:
    """Return each call of the auction, as the seat that made it and its label."""
    return [
        (before.to_move, label_of(game, game.spec.first_decision, action))
        for index, (before, action) in enumerate(log.before_play.turns)
        if len(log.state_after(index + 1).calls) > len(before.calls)
    ]


def _unless_repeated(name: str, *already_shown: str) -> str:
    """Drop a player's name if it only repeats their seat or role, as "partner" does in a followed deal."""
    return "" if name.lower() in already_shown else name


def _roles(game: Game, seat: int, me: int) -> list[str]:
    seating = game.rules.seating
    roles = {"partner": seat != me and seat in seating.side_of(me), "dealer": seat == seating.dealer}
    return [role for role, has_it in roles.items() if has_it]


def _status(game: Game, state: State, seat: int, calls: Sequence[str]) -> list[str]:
    """Return the lines under a seat's name: its last call while that matters, and what it has won."""
    play, called = state.play, past_tense(game.spec.first_decision).capitalize()
    last_call = [f"{called} {call}" if call.isdigit() else call for call in calls[-1:]]
    if not play:
        return last_call
    if seat in play.absent:
        return ["Sits out"]
    taken = counted(state.points_taken[seat], "point") if play.rules.has_points else f"Won {play.won[seat]}"
    return [*last_call, taken] if game.spec.bids_tricks else [taken]


def _in_order(game: Game, state: State, seat: int) -> list[Card]:
    """Return a seat's cards by suit and rank. Euchre's left bower goes with the trumps."""
    ranking = game.rules.ranking(state.trump) if state.trump else None
    held = state.seen(seat)
    if not ranking:
        return list(held)
    return sorted(held, key=lambda card: (SUITS.index(ranking.suit[card]), -ranking.height[card]))


def _facts(game: Game, state: State, me: int | None) -> list[str]:
    """Return the line under the table: trumps, the contract and the like, each said once."""
    facts = [
        state.trump and f"{SUIT_NAMES[state.trump]} are trumps",
        game.text.setup_phrase(),
        state.trump and game.text.contract(state, me),
        state.play and state.turned and f"{state.turned} turned",
    ]
    return list(dict.fromkeys(sentence_case(fact) for fact in facts if fact))


def _tricks(play: CardPlay, cards: Sequence[Card]) -> list[dict[str, Any]]:
    """Return every trick that has begun. One that is not over has no winner."""
    size = play.trick_size
    played = [{"seat": seat, "card": card} for seat, card in zip(play.seats, cards, strict=True)]
    # Whoever wins a trick leads to the next.
    winners = [*play.seats[size::size], None if play.trick else play.to_play]
    return [
        {"cards": played[start : start + size], "winner": winner}
        for start, winner in zip(range(0, len(played), size), winners, strict=False)
    ]
