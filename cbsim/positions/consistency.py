"""Checking that some deal fits the known cards and the play, and naming the fault if none does.

A **denial** is a played card which shows that its seat lacks some others, as a failure to follow suit does. A
card is **pinned** to a seat that is known to have begun with it.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from cbsim.errors import AgainstTheRules, InputError, Remedy, Setting
from cbsim.games.game import Game
from cbsim.games.inference import Constraints
from cbsim.positions.unseen import UnseenCards
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUIT_NAMES, SUITS, Card, Hand, Hands, hands_with, merge_hands, without
from cbsim.rules.played_cards import Denial
from cbsim.rules.position import Position
from cbsim.rules.ranking import Ranking, cached_ranking
from cbsim.rules.rules import State
from cbsim.words import counted, listed


def constraints_with_hand(game: Game, position: Position, state: State, hand: Hand) -> Constraints:
    """Return the game's constraints, joined with the hand, and the cards and voids that the user gave."""
    _check_own_seat_is_not_known(position)
    return with_hand(
        game.inference.constraints(replace(position, hand=hand), state), position, hand, state.play
    )


def with_hand(
    constraints: Constraints, position: Position, hand: Hand, play: CardPlay | None = None
) -> Constraints:
    _check_own_seat_is_not_known(position)
    known = merge_hands(hands_with(position.me, hand.cards, position.known), constraints.known)
    denied = dict(constraints.denied)
    # Before the play there may be no trumps yet, so a void is of the suit that is printed on the cards.
    ranking = play.ranking if play else cached_ranking(hand.pack, SUITS[0])
    for seat, suits in enumerate(position.void):
        gone = (*play.played_by(seat), *play.gone) if play else ()
        check_is_void(seat, without(known[seat], gone), suits, ranking)
        denied[seat] = *denied.get(seat, ()), *(card for suit in suits for card in ranking.of_suit[suit])
    return constraints._replace(known=known, denied=denied)


def check_is_void(seat: int, held: Sequence[Card], suits: str, ranking: Ranking) -> None:
    """Refuse a void in these suits, if the seat is known to hold a card of one."""
    for card in held:
        if ranking.suit[card] in suits:
            name = SUIT_NAMES[ranking.suit[card]]
            raise InputError(f"seat {seat + 1} has {card}, so it is not out of {name}.", "void")


def with_seat_if_needed(position: Position) -> tuple[Position, list[str]]:
    """Give the user the first seat if they gave none, but spoke of another's cards. Also say so."""
    if position.seat is None and (any(position.known) or any(position.void)):
        return replace(position, seat=0), ["With no seat given, you are taken to be seat 1."]
    return position, []


def check_voids_before_play(position: Position, unseen: UnseenCards) -> None:
    if not any(position.void):
        return
    if position.hand.small:
        remedy = Remedy(
            "Name every card, or use a condition, such as {}.", Setting("where", "'next.hearts == 0'")
        )
        raise InputError("a void cannot be given beside an x in your hand.", "void", remedy)
    if not unseen.can_be_dealt():
        raise InputError("no layout of the unseen cards has all those voids.", "void")


def _check_own_seat_is_not_known(position: Position) -> None:
    if position.known[position.me]:
        raise InputError(
            f"seat {position.me + 1} is yours, so its cards go in the hand, not among the known cards.",
            "known",
        )


def hand_as_dealt(hand: Hand, got: Sequence[Card], size: int) -> Hand:
    """Return the hand as dealt. `got` has the cards received since, which the user may have listed too."""
    if got and len(hand) == size + len(got):
        dealt = without(hand.cards, got)
        if len(dealt) != size:
            raise InputError(f"a hand of {len(hand)} cards must include {listed(got)}, which came to you.")
        hand = replace(hand, cards=dealt)
    elif hand.pack.copies == 1 and set(got) & set(hand.cards):
        raise InputError(
            f"{listed(got)} came to you, so give the {size} cards that you were dealt, "
            f"or all {size + len(got)}."
        )
    if len(hand) > size:
        raise InputError(f"the hand has {len(hand)} cards, not {size}. Take out {len(hand) - size}.")
    if len(hand) < size and not hand.open_ended:
        card, it = ("card", "it") if size - len(hand) == 1 else ("cards", "them")
        raise InputError(
            f"the hand has {counted(len(hand), 'card')}, not {size}. "
            f"Add the missing {card}, or end with ... to deal {it} at random."
        )
    return hand


def check_known_cards(constraints: Constraints, hand_size: int, copies: int) -> None:
    """Refuse a card that is in too many places, or a seat with too many cards."""
    for card, number in _placed_cards(constraints).items():
        if number <= copies:
            continue
        places = listed(
            f"with seat {seat + 1}" for seat, cards in enumerate(constraints.known) if card in cards
        )
        if card in constraints.out:
            raise InputError(
                f"{card} was turned up or discarded and is out of play, so it cannot be {places}."
            )
        cause = ": the pack has too few" if copies > 1 else ""
        raise InputError(f"{card} cannot be {places} at once{cause}.")
    for seat, cards in enumerate(constraints.known):
        if len(cards) > hand_size:
            raise InputError(f"seat {seat + 1} is given {counted(len(cards), 'card')}, not {hand_size}.")


def check_play(
    play: CardPlay, denials: Sequence[Denial], constraints: Constraints, me: int | None
) -> UnseenCards:
    """Refuse a play that no deal allows, and otherwise return what is still unknown.

    `me` is the user's seat, if they have one, which errors call "you".
    """
    hand_size, pack = play.hand_size, play.ranking.pack
    check_known_cards(constraints, hand_size, pack.copies)
    pinned, stray_turn = _pin_played_cards(play, constraints)
    # An illegal card can give a trick to the wrong seat, so look for one before blaming the card
    # that then seems to come from the wrong hand.
    for denial in denials:
        if stray_turn is None or len(denial.before.cards) < stray_turn:
            _check_denial(denial, pinned[denial.seat], me)
    if stray_turn is not None:
        raise _stray_card_error(play, stray_turn, pinned, constraints, me)

    def after_denials(number: int) -> UnseenCards:
        denied = list(constraints.denied_by_seat)
        for denial in denials[:number]:
            denied[denial.seat] |= denial.obligation.cards
        return UnseenCards(pack, hand_size, pinned, tuple(denied), constraints.out)

    unseen = after_denials(len(denials))
    if unseen.can_be_dealt():
        return unseen
    # Blame the first denial after which no layout is left.
    first_bad = next(number for number in range(len(denials) + 1) if not after_denials(number).can_be_dealt())
    if first_bad == 0:
        raise InputError("no layout of the unseen cards fits what the seats have shown.")
    fault = denials[first_bad - 1]
    raise AgainstTheRules(
        f"{fault.describe(me)}, but {fault.obligation.wording}. The earlier tricks show that "
        f"it was able, however the {counted(unseen.mask.bit_count(), 'unseen card')} may lie."
    )


def _placed_cards(constraints: Constraints) -> Counter[Card]:
    return Counter(card for cards in (*constraints.known, constraints.out) for card in cards)


def _pin_played_cards(play: CardPlay, constraints: Constraints) -> tuple[Hands, int | None]:
    """Return the cards that are pinned to each seat, because it is known to hold them or has played them.

    Also return the first turn, if any, at which a seat plays a stray card: one that it cannot have had.
    """
    pinned = list(map(list, constraints.known))
    placed = _placed_cards(constraints)
    times_played: Counter[tuple[int, Card]] = Counter()
    for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True)):
        times_played[seat, card] += 1
        if times_played[seat, card] <= pinned[seat].count(card):
            continue
        if placed[card] == play.ranking.pack.copies or len(pinned[seat]) == play.hand_size:
            return tuple(map(tuple, pinned)), turn
        pinned[seat].append(card)
        placed[card] += 1
    return tuple(map(tuple, pinned)), None


def _check_denial(denial: Denial, pinned: Sequence[Card], me: int | None) -> None:
    """Refuse a card if its seat is known to have still held one that met the obligation."""
    for card in denial.before.ranking.pack.in_order(denial.obligation.cards.intersection(pinned)):
        if pinned.count(card) > denial.before.played_by(denial.seat).count(card):
            raise AgainstTheRules(f"{denial.describe(me)} holding {card}, but {denial.obligation.wording}.")


def _stray_card_error(
    play: CardPlay, turn: int, pinned: Hands, constraints: Constraints, me: int | None
) -> InputError:
    card, seat = play.cards[turn], play.seats[turn]
    owner = next((other for other in play.seating.seats if other != seat and card in pinned[other]), None)
    if owner is not None:
        cause = "it is in your hand" if owner == me else f"seat {owner + 1} has it"
    elif card in constraints.out:
        cause = "it is out of play"
    else:
        cause = f"that seat already has {play.hand_size} others"
    trick = play.earlier_tricks + turn // play.trick_size + 1
    return InputError(
        f"in trick {trick} {card} would be played by seat {seat + 1}, but {cause}. "
        "Give each trick in order from its lead."
    )
