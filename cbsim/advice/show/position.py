"""Repeating a position back in words, so that the user can see how their input was understood."""

from dataclasses import replace

from cbsim.formats.notation.position import echo_parts
from cbsim.games.game import Game
from cbsim.positions.question import Question
from cbsim.present.document import Document
from cbsim.present.wording import by_suit, in_points
from cbsim.rules.actions import Decision
from cbsim.rules.auction import past_tense
from cbsim.rules.cards import SUIT_NAMES
from cbsim.rules.match import Standing
from cbsim.rules.position import Position
from cbsim.rules.rules import Rules
from cbsim.words import counted, listed, plural, sentence_case


def position_document(question: Question, title: str = "") -> Document:
    """Return the position, and what had to be assumed about it. A title makes its first line a heading."""
    document = Document()
    with document.part("position"):
        if title:
            document.heading(f"{title}: {position_line(question)}")
        else:
            document.say(position_line(question))
        for line in _stated_facts(question):
            document.say(line)
    with document.part("caveats"):
        document.say(*question.assumed)
    return document


def position_line(question: Question) -> str:
    """Return the hand, the seat and the stage that the deal has reached, on one line."""
    game, position, state = question.game, question.position, question.state
    phrases = ["Hand unseen" if question.decision is Decision.BLIND else by_suit(position.hand)]
    if position.seat is not None:
        phrases.append(f"seat {position.seat + 1}")
    elif game.inference.tries_every_seat:
        phrases.append("averaged over the four seats")
    if setup := game.text.setup_phrase():
        phrases.append(setup)
    if state.turned:
        phrases.append(f"{state.turned} turned")
    if state.trump and (contract := game.text.contract(state, position.seat)):
        phrases += [f"{SUIT_NAMES[state.trump]} are trumps", contract]
    elif state.calls and not state.play:
        noun = game.spec.first_decision
        calls = plural(noun) if len(state.calls) > 1 else f"a {noun}"
        phrases.append(f"after {calls} of {listed(state.calls)}")
    if play := state.play:
        me, seating = position.me if position.seat is not None else state.to_move, game.rules.seating
        if game.spec.bids_tricks:
            phrases.append(f"{past_tense(game.spec.first_decision)} {state.calls[me]}")
        is_by_side = len(position.won) == seating.size // 2  # the user counted tricks by side, not by seat
        won, taken = (
            seating.side_totals(each)[me] if is_by_side else each[me]
            for each in (play.won, question.state.points_taken)
        )
        points = f" with {counted(taken, 'point')}" if taken else ""
        phrases.append(f"{'your side ' if is_by_side else ''}won {won}{points}")
        phrases.append(f"trick {play.trick_number}")
        trick = question.cards_told[len(play.cards) - len(play.trick) :]
        who = "" if me == state.to_move else f"{seating.name_of(state.to_move, me)} "
        phrases.append(f"{who}to play after {' '.join(trick)}" if trick else f"{who}to lead")
    return ", ".join(phrases)


def _stated_facts(question: Question) -> list[str]:
    """Return a line for each thing that the user said and `position_line` leaves out."""
    position = question.position
    lines = echo_parts(question.game, position)
    if unseen := _unseen_line(question):
        # Keep the lines about the other seats together, before those about our own cards.
        lines.insert(sum(not line.startswith("You ") for line in lines), unseen)
    if position.standing.in_match:
        lines.append(_standing_line(question.game.rules, position.standing, position.me))
    if any(position.standing.bags):
        ours, *others = position.standing.bags_from(position.me)
        lines.append(
            f"Your side carries {counted(ours, 'bag')}, and theirs {others[0]}"
            if question.game.rules.seating.partners
            else f"You carry {counted(ours, 'bag')}, and the seats after you {listed(others)}"
        )
    return lines


def voids_stated(game: Game, position: Position) -> list[str]:
    """Return a clause for each seat that the user said is out of some suits."""
    return [
        f"{game.rules.seating.name_of(seat, position.me)} {'are' if seat == position.me else 'is'} out of "
        + listed(SUIT_NAMES[suit] for suit in suits)
        for seat, suits in enumerate(position.void)
        if suits
    ]


def _unseen_line(question: Question) -> str:
    """Return the voids that the user gave and, in an ending, the cards that are unseen or have gone."""
    position, rules = question.position, question.game.rules
    verbs = rules.scoring.cards_to_credit(question.state.trump)
    gone = [
        f"{rules.seating.name_of(seat, position.me)} {verbs.get(cards[0], 'had')} {' '.join(cards)}"
        for seat, cards in enumerate(position.gone)
        if cards
    ]
    unseen = [f"unseen: {by_suit(replace(position.hand, cards=position.unseen))}"] * position.is_ending
    return sentence_case("; ".join([*unseen, *voids_stated(question.game, position), *gone]))


def _standing_line(rules: Rules, standing: Standing, me: int) -> str:
    if standing.rounds is None:
        when = f"Playing to {rules.match.target}"
    elif rules.match.target:  # the match has no set length, but this deal is being judged by itself
        when = "So far"
    elif standing.round == standing.rounds:
        when = "Last round"
    else:
        when = f"Round {standing.round} of {standing.rounds}"
    mine, *others = (in_points(rules, total) for total in standing.totals_from(me))
    theirs = f"they have {others[0]}" if rules.seating.partners else f"the seats after you {listed(others)}"
    return f"{when}: you have {mine}, and {theirs}"


def play_so_far(question: Question) -> list[str]:
    """Return the calls and tricks that led to a card decision, for a reader who was not at the table."""
    play, calls = question.state.play, question.position.calls
    if not play:
        return []
    lines = []
    if calls:
        lines.append(
            f"{plural(question.game.spec.first_decision).capitalize()} from seat 1: {' '.join(calls)}"
        )
    for number, lead in enumerate(range(0, len(play.cards), play.trick_size), 1):
        cards = " ".join(question.cards_told[lead : lead + play.trick_size])
        leader = play.seating.name_of(play.seats[lead], question.position.seat)
        lines.append(f"Trick {number}, led by {leader}: {cards}")
    return lines
