"""What a careful player remembers during a deal: the cards still out, who is void, and the last trick.

It is all worked out from what the player's own seat has seen. `follow` and `play` show it for the word
`cards`, and the page has it folded away under the hand.
"""

from collections.abc import Sequence

from cbsim.games.game import Game
from cbsim.present.document import Document
from cbsim.present.wording import suit_symbol
from cbsim.rules.actions import Decision
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SMALL, SUIT_NAMES, SUITS, Card, suit_of, without
from cbsim.rules.rules import State
from cbsim.words import counted, listed, sentence_case


def cards_out_document(game: Game, state: State, me: int, written: Sequence[Card] = ()) -> Document:
    """Lay out what seat `me` can remember. `written` has the played cards as typed, with any x's."""
    document, play = Document(), state.play
    if not play:
        document.say("No card has been played yet.")
        return document
    # A bare x is of the suit led, and so is the card that stands in for it.
    played = [
        SMALL + suit_of(card) if told == SMALL else told
        for told, card in zip(written or play.cards, play.cards, strict=True)
    ]
    document.table(("", ""), _suits_still_out(game, state, me, played), "ll", caption="The cards still out")
    if game.rules.seating.size * play.hand_size < len(game.rules.pack.cards):
        document.say("Some of these may be in no player's hand.", tone="note")
    document.say(*_voids(play, me), _last_trick(play, me, played))
    return document


def _suits_still_out(game: Game, state: State, me: int, played: Sequence[Card]) -> list[tuple[str, str]]:
    """Return a row for each suit: how many of its cards are still out, and which."""
    assert state.play
    ranking = state.play.ranking
    discarded = state.gave[me] if Decision.DISCARD in game.rules.decisions else ()
    seen = [*state.held(me), *played, *discarded, *game.inference.public_constraints(state).out]
    out = sorted(without(game.rules.pack.cards, seen), key=ranking.height.__getitem__, reverse=True)
    rows = []
    for suit in SUITS:
        cards, small = [card for card in out if ranking.suit[card] == suit], played.count(SMALL + suit)
        # Euchre's left bower is among the trumps, so it keeps the letter of its own suit.
        ranks = " ".join(card[0].replace("T", "10") if suit_of(card) == suit else card for card in cards)
        less = f", less {counted(small, 'small one')} played as x" if small else ""
        number = len(cards) - small
        rows.append((f"{suit_symbol(suit)} {number:>2} out", ranks + less if number else ""))
    return rows


def _voids(play: CardPlay, me: int) -> list[str]:
    """Return a sentence for each other seat that has failed to follow a suit."""
    shown_out: dict[int, set[str]] = {seat: set() for seat in play.seating.seats}
    for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True)):
        led = play.ranking.suit[play.cards[turn - turn % play.trick_size]]
        if seat != me and play.ranking.suit[card] != led:
            shown_out[seat].add(led)
    sentences = []
    for seat, suits in shown_out.items():
        if names := [SUIT_NAMES[suit] for suit in SUITS if suit in suits]:
            sentences.append(sentence_case(f"{play.seating.name_of(seat, me)} has no {listed(names, 'or')}."))
    return sentences or ["No other player has shown a void."]


def _last_trick(play: CardPlay, me: int, played: Sequence[Card]) -> str:
    """Return the latest whole trick, or "" before the first is over."""
    end = len(play.cards) - len(play.trick)
    if not end:
        return ""
    start = end - play.trick_size
    leader, winner = (play.seating.name_of((*play.seats, play.to_play)[turn], me) for turn in (start, end))
    return f"Last trick: {' '.join(played[start:end])}, led by {leader} and won by {winner}."
