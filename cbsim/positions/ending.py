"""Checking an **ending**: a position given by the tricks won and the cards left, without the earlier cards.

This is how a puzzle is posed, or a deal whose early tricks the user has forgotten. The play is rebuilt from
the start of the current trick, with the earlier tricks recorded only as counts.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, combinations

from cbsim.errors import AgainstTheRules, InputError, Remedy, Setting, reading
from cbsim.games.inference import Constraints, PlayoutPlan
from cbsim.kernel.ending import ending_of
from cbsim.phrases import phrase
from cbsim.positions.consistency import check_is_void, check_play, constraints_with_hand
from cbsim.positions.history import CheckedPlay, check_seat_plays
from cbsim.positions.replay import Replay, plan_playouts
from cbsim.rules.actions import NILS
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import SUIT_NAMES, SUITS, Card, Hands, merge_hands, without
from cbsim.rules.played_cards import replay_cards
from cbsim.rules.position import Position
from cbsim.rules.scoring import TOOK
from cbsim.rules.trick_rules import LEAD_RUFFED
from cbsim.words import counted, listed

EVEN_LAYOUTS = "With no history to read, every layout that fits is taken to be as likely."


def check_ending(replay: Replay, position: Position) -> CheckedPlay:
    """Return the ending that a position poses, or refuse one that cannot be."""
    game, opening = replay.game, replay.state.play
    assert opening
    _check_parts(position, opening)
    if position.standing.in_match and "meld" in game.rules.parts and None in position.meld:
        seat = position.meld.index(None) + 1
        raise InputError(
            f"the match depends on each seat's meld, and seat {seat}'s is not given.",
            "meld",
            Remedy("Add its cards, or none, as in {}.", Setting("meld", f'{seat}:"KH QH"')),
        )
    known = tuple(chain(*position.known))
    position = replace(
        position,
        hand=replace(position.hand, cards=game.rules.pack.in_order(position.hand.cards)),
        unseen=(*position.unseen, *without(known, position.unseen)),
    )
    start, guesses = _start_of_trick(replay, position, opening)
    play, denials = replay_cards(start, position.trick)
    constraints = _constraints(replay, position, play)
    with reading("void"):
        _check_voids(position, play, constraints)
    usual = plan_playouts(replay, replace(position, gone=start.credited))
    # A seat that is out of a suit now may have played its last one to this trick.
    voids = [
        "".join(without(suits, (play.ranking.suit[card] for card in play.played_by(seat))))
        for seat, suits in enumerate(position.void)
    ]
    plan = PlayoutPlan(usual.known_rows, ending=ending_of(start, voids), assumed=usual.assumed)
    unseen = check_play(play, denials, constraints, position.me)
    return CheckedPlay(position, play, unseen, plan, guesses=guesses, method_notes=[EVEN_LAYOUTS])


def _check_parts(position: Position, opening: CardPlay) -> None:
    if position.played:
        raise InputError(
            "the cards played give the whole history, and an ending is given without it.",
            "played",
            Remedy("Give one or the other. An ending's trick so far goes in {}.", Setting("trick")),
        )
    knows_other_hands = position.unseen or any(position.known) or len(position.hand) == 1
    needed = (
        ("won", "the tricks that each seat has won", position.won),
        ("unseen", "the cards in the other hands", knows_other_hands),
        ("seat", "your seat", position.seat is not None),
    )
    if missing := {name: what for name, what, is_given in needed if not is_given}:
        raise InputError(
            f"an ending needs {listed(missing.values())}.",
            next(iter(missing)),
            Remedy("Add {}.", *map(Setting, missing)),
        )
    check_seat_plays(position.me, opening)
    if len(position.trick) >= opening.trick_size:
        raise InputError(
            f"a trick of {len(position.trick)} cards is over.",
            "trick",
            Remedy("Count it among the tricks won, and leave out {}.", Setting("trick")),
        )
    held, size = len(position.hand), opening.hand_size
    if not held or held + sum(position.won) != size:
        raise InputError(
            f"{counted(sum(position.won), 'trick')} won and {counted(held, 'card')} in your hand come to "
            f"{held + sum(position.won)}, not {size}. Give your cards as you hold them now."
        )
    if position.points and not opening.rules.has_points:
        raise InputError(
            "this game's tricks carry no points.", "points", Remedy("Leave out {}.", Setting("points"))
        )


def _start_of_trick(replay: Replay, position: Position, opening: CardPlay) -> tuple[CardPlay, list[str]]:
    """Return the play just before the current trick was led, and a sentence on each guess that was made."""
    seating, rules, ranking = opening.seating, opening.rules, opening.ranking
    before_me = [seating.after(position.me, -turns) for turns in seating.seats]
    leader = [seat for seat in before_me if seat not in opening.absent][len(position.trick)]
    won = _tricks_won(replay, position, opening, leader)
    gone = _cards_gone(position, opening)
    trumps_have_gone = any(ranking.suit[card] == ranking.trump for card in gone)
    broken = trumps_have_gone or (rules.big_counter_breaks and ranking.card[rules.big_counter] in gone)
    start = replace(opening, to_play=leader, won=won, broken=broken, earlier_tricks=sum(won), gone=gone)
    guesses: list[str] = []
    if len(position.won) < seating.size and replay.game.spec.bids_tricks and any(won):
        guesses.append(_guess("By seat, the tricks are taken as", "won", won))
    if trumps_have_gone and rules.trump_lead == LEAD_RUFFED:
        guesses.append(f"Some {SUIT_NAMES[ranking.trump]} have gone, so they are taken to be broken.")
    with reading("gone"):
        start = replace(start, credited=_cards_credited(replay, position, start))
    with reading("points"):
        points, about_points = _points_taken(position, start, replay.game.rules.scoring.point_value)
    return replace(start, points=points), [*guesses, *about_points]


def _guess(opening_words: str, part: str, by_seat: Sequence[int]) -> str:
    """Return a sentence that gives a guess at some counts, and says which part would correct it."""
    remedy = Remedy("To say otherwise, give {} by seat.", Setting(part))
    return phrase("{} {}. {}", opening_words, ",".join(map(str, by_seat)), remedy)


def _tricks_won(replay: Replay, position: Position, opening: CardPlay, leader: int) -> tuple[int, ...]:
    """Return the tricks won by seat. Refuse any that do not fit with `leader` leading to this trick."""
    if len(position.won) < opening.seating.size and set(NILS).intersection(replay.state.calls):
        raise InputError("a nil's tricks count by themselves, so give the tricks won by seat.", "won")
    won = _by_seat(position.won, leader, opening)
    for seat in opening.absent:
        if won[seat]:
            raise InputError(f"seat {seat + 1} sits out, so it cannot have won a trick.", "won")
    leads = f"{'you lead' if leader == position.me else f'seat {leader + 1} led'} to this trick"
    if any(won) and not won[leader]:
        raise InputError(f"{leads}, and so won the last, but seat {leader + 1} is given no tricks.", "won")
    if not any(won) and leader != opening.to_play and not opening.rules.opening_lead:
        raise InputError(f"{leads}, but it is the first, which seat {opening.to_play + 1} leads.")
    return won


def _points_taken(position: Position, start: CardPlay, point_value: int) -> tuple[tuple[int, ...], list[str]]:
    """Return each seat's card points before this trick, and a sentence if they had to be guessed.

    The user counts `point_value` for each card point, as a Pinochle table that counts in tens does.
    """
    if position.points:
        if any(each % point_value for each in position.points):
            raise InputError(f"under these rules the points go in steps of {point_value}.")
        points = _by_seat([each // point_value for each in position.points], start.to_play, start)
        _check_points(start, points, point_value)
        return points, []
    points, seating = _points_by_tricks(start), start.seating
    sides_with_tricks = sum(map(bool, seating.side_totals(start.won)[: seating.sides]))
    if not any(points) or sides_with_tricks == 1:  # then there is nothing to guess
        return points, []
    if position.standing.in_match:
        raise InputError(
            "the match depends on who has taken the points so far.",
            remedy=Remedy("Add {}, with a number for each seat.", Setting("points")),
        )
    shown = [point_value * each for each in points]
    return points, [_guess("The points so far are shared out by tricks won, as", "points", shown)]


def _cards_credited(replay: Replay, position: Position, start: CardPlay) -> Hands:
    """Return, by seat, the cards that have gone and still score, such as Whist's honours.

    The user need not place one that only one seat could have had. An error asks about any other.
    """
    seating = start.seating
    verbs = replay.game.rules.scoring.cards_to_credit(replay.state.trump)
    leave_it_out = Remedy("Leave it out of {}.", Setting("gone"))
    for card, times in Counter(chain(*position.gone)).items():
        if card not in start.gone:
            raise InputError(f"{card} is still in play.", remedy=leave_it_out)
        if times > 1:
            raise InputError(f"{card} is given as gone {times} times. Give it to one seat.")
        if card not in verbs:
            raise AgainstTheRules(f"{card} does not score once it has gone.", remedy=leave_it_out)
    had_at_the_start = replay.game.inference.public_constraints(replay.state).known
    takers = [seat for seat in seating.seats if start.won[seat]]
    credited, missing = seating.hands(), []
    for card in filter(start.gone.__contains__, verbs):
        possible = takers if verbs[card] == TOOK else _seats_with(card, had_at_the_start) or seating.seats
        stated = _seats_with(card, position.gone)
        if stated and stated[0] not in possible:
            cause = "it has won no trick" if verbs[card] == TOOK else f"seat {possible[0] + 1} turned it up"
            raise InputError(f"you say that seat {stated[0] + 1} {verbs[card]} {card}, but {cause}.")
        if stated or len(possible) == 1:
            credited = merge_hands(credited, seating.hands({(stated or possible)[0]: [card]}))
        else:
            missing.append(card)
    if missing:
        add = "Add each with its seat, as in {}." if missing[1:] else "Add the seat, as in {}."
        raise InputError(
            f"the score depends on who {verbs[missing[0]]} {listed(missing)}.",
            remedy=Remedy(add, Setting("gone", f"1:{missing[0]}")),
        )
    return credited


def _seats_with(card: Card, hands: Hands) -> list[int]:
    return [seat for seat, cards in enumerate(hands) if card in cards]


def _by_seat(counts: Sequence[int], leader: int, opening: CardPlay) -> tuple[int, ...]:
    """Return counts by seat, given them by seat or by side.

    A side's whole count goes to whichever of its seats plays first to this trick, and so never to a seat that
    sits out.
    """
    seating = opening.seating
    if len(counts) == seating.size:
        return tuple(counts)
    one_of_each_side = seating.starting_with(leader)[: seating.sides]
    takers = [seating.across(seat) if seat in opening.absent else seat for seat in one_of_each_side]
    return tuple(counts[seat % seating.sides] if seat in takers else 0 for seat in seating.seats)


def _cards_gone(position: Position, opening: CardPlay) -> tuple[Card, ...]:
    """Return the cards that are no longer in play, after checking the count of those that are."""
    pack = opening.ranking.pack
    places = {"in your hand": position.hand.cards, "unseen": position.unseen, "in the trick": position.trick}
    for card, copies in Counter(chain(*places.values())).items():
        if copies > pack.copies:
            where = listed(place for place, cards in places.items() if card in cards)
            raise InputError(f"{card} is given {copies} times, which is too many: it is {where}.")
    gone = without(pack.cards, chain(*places.values()))
    held = (opening.trick_size - 1) * len(position.hand) - len(position.trick)
    # Where some cards are not dealt, nobody knows which, so the unseen ones may include them.
    undealt = pack.whole.bit_count() - opening.trick_size * opening.hand_size
    if not held <= len(position.unseen) <= held + undealt:
        beside = f", with up to {undealt} more out of play" if undealt else ""
        raise InputError(
            f"the other hands hold {counted(held, 'card')}{beside}, "
            f"but the unseen cards come to {len(position.unseen)}.",
            "unseen",
        )
    return gone


def _points_by_tricks(start: CardPlay) -> tuple[int, ...]:
    """Guess the points by seat, by sharing out the scoring cards that have gone in proportion to tricks."""
    counters = sorted(filter(None, map(start.points_of, start.gone)), reverse=True)
    taken, points = [0] * start.seating.size, [0] * start.seating.size
    for worth in counters if start.earlier_tricks else ():
        # Sainte-Laguë's method, by which seats in a parliament are shared out in proportion to votes.
        taker = max(start.seating.seats, key=lambda seat: start.won[seat] / (2 * taken[seat] + 1))
        taken[taker] += 1
        points[taker] += worth
    return tuple(points)


def _check_points(start: CardPlay, points: Sequence[int], point_value: int) -> None:
    """Refuse points that the cards which have gone, and the tricks won, could not have brought."""
    total = sum(map(start.points_of, start.gone))
    if sum(points) != total:
        carried = counted(point_value * total, "point")
        raise InputError(f"the cards that have gone carry {carried}, not {point_value * sum(points)}.")
    biggest = max(map(start.points_of, start.gone), default=0)
    if max(points) < biggest:
        card = max(start.gone, key=start.points_of)
        raise InputError(f"{card} has gone, so some seat has {biggest} points or more.")
    for seat in start.seating.seats:
        side = start.seating.side_of(seat)
        tricks, taken = sum(start.won[each] for each in side), sum(points[each] for each in side)
        # A card is worth a point at most, except for one big card such as Hearts' queen of spades.
        beyond_one = biggest - 1 if tricks and taken >= biggest > 1 else 0
        if taken - beyond_one > start.trick_size * tricks:
            who = f"seat {seat + 1}" + ("'s side" if start.rules.partners else "")
            too_many = counted(point_value * taken, "point")
            raise InputError(f"{who} cannot have taken {too_many} in {counted(tricks, 'trick')}.")


def _constraints(replay: Replay, position: Position, play: CardPlay) -> Constraints:
    """Return what is known of the hands as this trick began."""
    me, hand = position.me, position.hand
    state = replace(replay.state, play=play)
    stated = constraints_with_hand(replay.game, position, state, hand)
    at_the_start = replay.game.inference.constraints(position, state)
    if live := without(at_the_start.out, play.gone):
        raise InputError(f"{listed(live)} was turned up or discarded, and is out of play.")
    known = []
    for seat, had in enumerate(at_the_start.known):
        holds = (*(hand.cards if seat == me else position.known[seat]), *play.played_by(seat))
        must_hold = without(had, play.gone)
        if seat == me and (missing := without(must_hold, holds)):
            raise InputError(f"{listed(missing)} was yours, so it cannot be with another seat.")
        known.append((*holds, *without(must_hold, holds)))
    denied = {
        seat: (
            *without(stated.denied.get(seat, ()), at_the_start.known[seat]),
            *chain(*map(play.ranking.of_suit.__getitem__, suits)),
        )
        for seat, suits in enumerate(position.void)
    }
    # The kernel deals every seat a hand. Fill that of a seat which sits out with cards that have gone.
    gone = play.gone
    for seat in play.absent:
        filling = gone[: max(play.hand_size - len(known[seat]), 0)]
        known[seat], gone = (*known[seat], *filling), without(gone, filling)
    return Constraints(tuple(known), denied, out=gone)


def _check_voids(position: Position, play: CardPlay, constraints: Constraints) -> None:
    """Refuse voids that a known card contradicts, or that leave some seats too few cards to hold."""
    suit_of = play.ranking.suit
    others = [seat for seat in play.seating.seats if seat not in (position.me, *play.absent)]
    for seat in position.me, *others:
        held_now = without(constraints.known[seat], play.played_by(seat))
        check_is_void(seat, held_now, position.void[seat], play.ranking)
    for number in range(1, play.seating.size):
        for seats in combinations(others, number):
            out_of = [suit for suit in SUITS if all(suit in position.void[seat] for seat in seats)]
            held = sum(play.hand_size - len(play.played_by(seat)) for seat in seats)
            left = sum(suit_of[card] not in out_of for card in position.unseen)
            if left < held:
                who = (
                    f"seat {seats[0] + 1} is"
                    if number == 1
                    else f"seats {listed(seat + 1 for seat in seats)} are"
                )
                raise InputError(
                    f"{who} out of {listed(SUIT_NAMES[suit] for suit in out_of)}, and must still hold "
                    f"{counted(held, 'card')}, but the unseen cards have only {left} of other suits."
                )
