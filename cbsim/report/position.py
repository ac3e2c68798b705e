"""A position, as it was read."""

from cbsim.cards import SUIT_NAMES
from cbsim.errors import counted, listed, plural
from cbsim.games.position import Question
from cbsim.report.text import Page, by_suit


def position_line(question: Question) -> str:
    game, position, deal = question.game, question.position, question.deal
    parts = [by_suit(position.hand)]
    if position.seat is not None or game.averages_seats:
        parts.append("averaged over the four seats" if position.seat is None else f"seat {position.seat + 1}")
    if game.direction:
        parts.append("no pass" if game.direction == "none" else f"passing {game.direction}")
    if deal.turned:
        parts.append(f"{deal.turned} turned")
    if deal.trump and (contract := game.contract(deal)):
        parts += [f"{SUIT_NAMES[deal.trump]} are trumps", contract]
    elif deal.calls and not deal.play:
        word = game.first_decision
        parts.append(f"after {plural(word) if deal.calls[1:] else 'a ' + word} of {listed(deal.calls)}")
    if play := deal.play:
        me = deal.to_move
        parts += (
            [f"{'called' if game.first_decision == 'call' else 'bid'} {deal.calls[me]}"]
            if game.trick_calls
            else []
        )
        parts.append(
            f"won {play.won[me]}" + f" with {counted(play.points[me], 'point')}" * bool(play.points[me])
        )
        parts += [
            f"trick {play.trick_number}",
            f"to play after {' '.join(play.trick)}" if play.trick else "to lead",
        ]
    return ", ".join(parts)


def show_what_is_known(page: Page, question: Question) -> None:
    game, position, standing = question.game, question.position, question.position.standing
    for seat, cards in enumerate(position.known, 1):
        if cards:
            page.say(f"Seat {seat} has {' '.join(cards)}")
    for seat, meld in enumerate(position.meld, 1):
        if meld is not None:
            page.say(f"Seat {seat} showed {' '.join(meld) or 'no meld'}")
    exchanged = {
        "passed": position.passed,
        "received": position.received,
        "discarded": (position.discarded or "").split(),
    }
    if told := [f"{verb} {' '.join(cards)}" for verb, cards in exchanged.items() if cards]:
        page.say(f"You {listed(told)}")
    if standing.in_match:
        mine, *others = (f"{total / game.unit:g}" for total in standing.seen_from(position.seat or 0))
        when = (
            "Last round"
            if standing.round == standing.rounds
            else f"Round {standing.round} of {standing.rounds}"
        )
        rest = (
            f"they have {others[0]}" if game.trick_rules.partners else f"the seats after you {listed(others)}"
        )
        page.say(
            f"{when if standing.rounds else f'Playing to {game.match.target}'}: you have {mine}, and {rest}"
        )
    if any(standing.bags):
        ours, theirs, *_ = standing.seen_from(position.seat or 0, "bags")
        page.say(f"Your side carries {counted(ours, 'bag')}, and theirs {theirs}")


def show_tricks_so_far(page: Page, question: Question) -> None:
    """For a reader who was not at the table."""
    if not (play := question.deal.play):
        return
    if question.deal.calls:
        page.say(
            f"{plural(question.game.first_decision).capitalize()} from seat 1: "
            f"{' '.join(question.deal.calls)}"
        )
    for number, turn in enumerate(range(0, len(play.cards), play.players), 1):
        page.say(
            f"Trick {number}, led by seat {play.seats[turn] + 1}: "
            f"{' '.join(play.cards[turn : turn + play.players])}"
        )
