"""The messages of the Bhoos tournament protocol."""

from typing import Any

from cbsim.cards import SEATS, Card, rank_of, suit_of
from cbsim.games.view import View

CLOCK_MS = 1500  # for one player's whole deal
PLAYER_IDS = [f"P{chair}" for chair in range(SEATS)]


def spelt(card: Card) -> str:
    return card.replace("A", "1")


def request_for(view: View, clock_ms: int) -> dict[str, Any]:
    """The body of /bid or /play. Players keep their chairs all match, while seat 1 moves on each round."""

    def chair(seat: int) -> int:
        return (seat - 1 + view.round - 1) % SEATS

    players = {
        PLAYER_IDS[chair(seat)]: {
            "totalPoints": view.scores[seat - 1],
            "bid": int(view.calls[seat - 1]) if seat <= len(view.calls) else 0,
            "won": view.won[seat - 1],
        }
        for seat in sorted(range(1, SEATS + 1), key=chair)
    }
    # Some bots rely on this order of suits.
    hand = sorted(view.hand, key=lambda card: ("SHCD".index(suit_of(card)), -rank_of(card)))
    body = {
        "playerId": PLAYER_IDS[chair(view.seat)],
        "playerIds": PLAYER_IDS,
        "timeBudget": clock_ms,
        "cards": list(map(spelt, hand)),
        "context": {"round": view.round, "players": players},
    }
    if view.decision == "call":
        return body
    chairs = [chair(seat) for seat in (*view.played_by, view.seat)]
    history = [
        [chairs[turn], list(map(spelt, view.played[turn : turn + SEATS])), chairs[turn + SEATS]]
        for turn in range(0, len(view.played) - len(view.trick), SEATS)
    ]
    return body | {"played": list(map(spelt, view.trick)), "history": history}
