"""Reading what the user enters as the next things that happened in a followed deal.

What a piece of text means depends on what the deal needs: `3` may be a call, the seat that leads, or a card
that follows suit. The terminal passes its lines to `read_entries`. The page keeps each entry in its address
as one word, called a *move*, and replays those with `after_moves`.
"""

import functools
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from cbsim.errors import InputError
from cbsim.formats.notation.actions import read_action, read_call
from cbsim.formats.notation.entries import first_cards, words_of
from cbsim.formats.notation.position import read_part
from cbsim.games.remedies import suggesting_house_rules
from cbsim.play.following.deal import FollowedDeal, Need
from cbsim.positions.replay import replay_position
from cbsim.rules.actions import AUCTION_DECISIONS, Action, describe_choices, names_of
from cbsim.rules.card_notation import read_cards
from cbsim.rules.cards import Card, Hand
from cbsim.rules.numbers import read_seat
from cbsim.words import quoted

UNSEEN_HAND = ("...", "…")  # typed in place of a hand that may be bid blind
# Moves that are neither calls nor cards. Bookmarks hold them, so they keep their spelling.
EXCHANGED = "exchanged"  # the hand was given as it was after our own pass or discard
NO_MELD, NOT_NOTED = "none", "skip"

NAME_EVERY_CARD = "to go further, name every card of your hand: x and ... serve only for a call."
_WHY_A_LINE_MUST_END = {
    Need.HAND: "your hand is asked for next",
    Need.RECEIVED: "the cards that came to you are asked for next",
    Need.MELD: "meld is asked for next",
    Need.NOTHING: "the deal is over",
}


class Entry(NamedTuple):
    """One thing that the user entered, such as a hand, a call or a card."""

    name: str  # as in "Took back 9H" or "Took back the turned card"
    move: str  # as the page's address spells it. It is empty for the hand, which has a field of its own
    deal: FollowedDeal  # after it


def read_entries(line: str, deal: FollowedDeal) -> Iterator[Entry]:
    """Yield each entry on a line. A hand, a meld or the cards received take a whole line to themselves."""
    deal, pack = replace(deal, notes=()), deal.game.rules.pack
    if deal.may_stay_face_down and line.strip() in UNSEEN_HAND:
        yield Entry("the unseen hand", "", deal.after_leaving_face_down())
    elif deal.need is Need.HAND:
        yield Entry("your hand", "", deal.after_hand(Hand(read_cards(line, "the hand", pack), pack=pack)))
    elif deal.need is Need.RECEIVED:
        cards = read_cards(line, "the cards received", pack)
        deal = deal.after_receiving(cards)
        yield Entry("the cards that came to you", "".join(pack.in_order(cards)), deal)
    elif deal.need is Need.MELD:
        seat = len(deal.melds)
        meld = read_part(deal.game, "meld", {seat + 1: line})[seat] if line.strip() else None
        yield Entry(
            f"{deal.game.rules.seating.possessive_of(seat, deal.me)} meld",
            meld_as_move(meld),
            deal.after_meld(meld),
        )
    else:
        yield from _read_words(words_of(line), deal)


def _read_words(words: list[str], deal: FollowedDeal) -> Iterator[Entry]:
    while words:
        state = deal.state
        if deal.need is Need.TURNED:
            turned = read_part(deal.game, "turned", words.pop(0))
            deal = deal.after_turned(turned)
            yield Entry("the turned card", turned, deal)
        elif deal.need is Need.LEADER:
            seat = read_seat(words.pop(0), deal.game.rules.seating, deal.me)
            deal = deal.after_leader(seat)
            yield Entry("who leads", str(seat + 1), deal)
        elif deal.need is not Need.ACTION or state is None:
            reason = _WHY_A_LINE_MUST_END[deal.need]
            raise InputError(f"the line must end before {quoted(words[0])}, since {reason}.")
        elif state.play:
            cards, words = first_cards(words, state.play)
            for card in cards:
                if deal.log and deal.log.is_over:
                    raise InputError(f"the deal is over before {card}.")
                deal = replace(deal, notes=()).after_card(card)
                yield Entry(card, card, deal)
        else:
            action, words = _first_action(words, deal)
            deal = deal.after_action(action)
            yield Entry(str(action), str(action).replace(" ", ""), deal)


def _first_action(words: list[str], deal: FollowedDeal) -> tuple[Action, list[str]]:
    """Return the call, pass or discard that some words begin with, and the words that are left."""
    state, rules = deal.state, deal.game.rules
    assert state
    legal = rules.reported_actions(state)
    # A call is one word. Cards are not: "2c3c4c" is three, and "two of clubs" is one.
    for taken in range(1, len(words) + 1) if legal[0].cards else [1]:
        if action := read_action(deal.game, state, " ".join(words[:taken]), legal):
            return action, words[taken:]
    if unspoken := rules.unspoken_action(state):  # such as looking at a hand before a bid
        return unspoken, words
    if state.decision in AUCTION_DECISIONS:
        # Replaying the auction with this call gives a better refusal, which names any rules that allow it.
        position = replace(deal.position, calls=(*names_of(state.calls), read_call(deal.game, words[0])))
        suggesting_house_rules(deal.game, lambda game: replay_position(game, position))
    whose = deal.game.rules.seating.name_of(state.to_move, deal.me)
    written, choices = quoted(" ".join(words) if legal[0].cards else words[0]), describe_choices(legal, "or")
    raise InputError(f"{written} is not a legal {state.decision} for {whose}. Choose {choices}.")


def meld_as_move(meld: Sequence[Card] | None) -> str:
    """Return a seat's meld as an address spells it. None is a meld that the user did not note."""
    return NOT_NOTED if meld is None else "".join(meld) or NO_MELD


# The page sends all of a deal's moves again with each new one. The cache saves checking them all again.
@functools.lru_cache(maxsize=4096)
def after_moves(deal: FollowedDeal, line: str) -> tuple[FollowedDeal, tuple[str, ...]]:
    """Read one of the page's moves, or a typed line of them.

    Return the deal after them, and the moves as an address spells them.
    """
    if deal.needs_every_card:
        raise InputError(NAME_EVERY_CARD)
    if line == EXCHANGED and deal.can_skip_exchange:
        return deal.after_skipping_exchange(), (EXCHANGED,)
    entries = list(read_entries("" if line == NOT_NOTED and deal.need is Need.MELD else line, deal))
    return entries[-1].deal if entries else deal, tuple(entry.move for entry in entries)
