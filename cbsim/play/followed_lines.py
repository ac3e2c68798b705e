"""Reading a typed line as what a followed deal needs next."""

from collections.abc import Iterator
from dataclasses import replace

from cbsim.errors import InputError
from cbsim.formats.actions import read_action, read_call
from cbsim.formats.cards import read_cards
from cbsim.formats.entries import first_cards, words_of
from cbsim.formats.position import read_part
from cbsim.games.remedies import suggesting_house_rules
from cbsim.play.followed_deal import FollowedDeal, Need
from cbsim.positions.replay import replay_position
from cbsim.rules.actions import AUCTION_DECISIONS, Action, describe_choices, names_of
from cbsim.rules.cards import Hand
from cbsim.rules.numbers import read_seat
from cbsim.words import quoted

UNSEEN_HAND = ("...", "…")
_WHY_A_LINE_ENDS = {
    Need.HAND: "your hand is asked for next",
    Need.RECEIVED: "the cards that came to you are asked for next",
    Need.MELD: "meld is asked for next",
    Need.NOTHING: "the deal is over",
}


def read_entries(line: str, deal: FollowedDeal) -> Iterator[tuple[str, FollowedDeal]]:
    """Yield each thing that a line tells, in words, with the deal after it."""
    deal = replace(deal, notes=())
    pack = deal.game.spec.pack
    if deal.may_stay_face_down and line.strip() in UNSEEN_HAND:
        yield "the unseen hand", deal.after_leaving_face_down()
    elif deal.need is Need.HAND:
        yield "your hand", deal.after_hand(Hand(read_cards(line, "the hand", pack), pack=pack))
    elif deal.need is Need.RECEIVED:
        yield (
            "the cards that came to you",
            deal.after_receiving(read_cards(line, "the cards received", pack)),
        )
    elif deal.need is Need.MELD:
        seat = len(deal.melds)
        meld = read_part(deal.game, "meld", {seat + 1: line})[seat] if line.strip() else None
        yield f"seat {seat + 1}'s meld", deal.after_meld(meld)
    else:
        yield from _read_words(words_of(line), deal)


def _read_words(words: list[str], deal: FollowedDeal) -> Iterator[tuple[str, FollowedDeal]]:
    while words:
        state = deal.state
        if deal.need is Need.TURNED:
            deal = deal.after_turned(read_part(deal.game, "turned", words.pop(0)))
            yield "the turned card", deal
        elif deal.need is Need.LEADER:
            deal = deal.after_leader(read_seat(words.pop(0)))
            yield "who leads", deal
        elif deal.need is not Need.ACTION or state is None:
            raise InputError(
                f"the line must end before {quoted(words[0])}, since {_WHY_A_LINE_ENDS[deal.need]}."
            )
        elif state.play:
            cards, words = first_cards(words, state.play)
            for card in cards:
                if not (deal.state and deal.state.decision):
                    raise InputError(f"the deal is over before {card}.")
                deal = replace(deal, notes=()).after_card(card)
                yield card, deal
        else:
            action, words = _first_action(deal, words)
            deal = deal.after_action(action)
            yield str(action), deal


def _first_action(deal: FollowedDeal, words: list[str]) -> tuple[Action, list[str]]:
    """Return the call or the pass that some words begin with, and the other words."""
    state = deal.state
    assert state
    legal = deal.game.rules.reporting.reported_actions(state)
    # One word may hold several cards, and one card may take several words.
    for taken in range(1, len(words) + 1) if legal[0].cards else [1]:
        if action := read_action(deal.game, state, " ".join(words[:taken]), legal):
            return action, words[taken:]
    if unspoken := deal.game.rules.reporting.unspoken_action(state):
        return unspoken, words
    if state.decision in AUCTION_DECISIONS:  # this refuses the call, and names any rules that would allow it
        position = replace(deal.position, calls=(*names_of(state.calls), read_call(deal.game, words[0])))
        suggesting_house_rules(deal.game, lambda game: replay_position(game, position))
    whose = "you" if deal.my_turn else f"seat {state.to_move + 1}"
    written, choices = quoted(" ".join(words) if legal[0].cards else words[0]), describe_choices(legal, "or")
    raise InputError(f"{written} is not a legal {state.decision} for {whose}. Choose {choices}.")
