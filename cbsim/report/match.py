"""A match in progress, as one seat sees it."""

import operator

from cbsim.core.actions import AUCTION_DECISIONS, Decision, name_trump, names_of
from cbsim.core.auction import past_tense
from cbsim.core.cards import ACROSS, DEALER, SEATS, SUIT_NAMES, Hand
from cbsim.core.match import Standing
from cbsim.core.rules import GameSpec, Rules
from cbsim.core.state import State
from cbsim.core.view import View
from cbsim.experiments.scoresheet import Placing
from cbsim.games.game import Game
from cbsim.report.terminal import Page
from cbsim.report.wording import by_suit
from cbsim.words import plural


def _who(seat: int, me: int) -> str:
    return "you" if seat == me else f"seat {seat + 1}"


def deal_heading(rules: Rules, round: int, rounds: int | None, me: int) -> str:
    of_rounds = f" of {rounds}" if rounds else ""
    partner = f", and seat {(me ^ ACROSS) + 1} is your partner" if rules.trick_rules.partners else ""
    return f"Deal {round}{of_rounds}. You are seat {me + 1}{partner}."


def totals_line(rules: Rules, standing: Standing, me: int) -> str:
    totals = [f"{total / rules.scoring.unit:g}" for total in standing.totals]
    if rules.trick_rules.partners:
        return f"Totals: your side {totals[me]}, theirs {totals[(me + 1) % SEATS]}."
    return f"Totals: {', '.join(f'{_who(seat, me)} {total}' for seat, total in enumerate(totals))}."


def show_new_deal(page: Page, game: Game, state: State, me: int) -> None:
    page.say()
    page.say(deal_heading(game.rules, state.standing.round, state.standing.rounds, me), "bold")
    if state.turned:
        page.say(f"The dealer, seat {DEALER + 1}, turns up {state.turned}.")
    for line in game.text.announcements(state, me):
        page.say(line)


def show_view(page: Page, game: Game, view: View) -> None:
    page.say()
    if view.decision == Decision.CARD:
        page.say(_trick_line(game.spec, view), "dim")
    if view.options:
        page.say(f"Your hand: {by_suit(Hand(view.hand, pack=game.spec.pack))}", "bold")
    if view.trick:
        cards = zip(view.trick, view.played_by[-len(view.trick) :], strict=True)
        page.say("On the table: " + ", ".join(f"{card} (seat {seat})" for card, seat in cards))


def _trick_line(spec: GameSpec, view: View) -> str:
    if spec.bids_tricks:
        heading = f"Won/{past_tense(spec.first_decision)}"
        counts = [f"{won}/{call}" for won, call in zip(view.won, view.calls, strict=True)]
    elif any(view.points):
        heading, counts = "Points", list(map(str, view.points))
    else:
        heading, counts = "Won", list(map(str, view.won))
    by_seat = ", ".join(f"{_who(seat, view.seat - 1)} {count}" for seat, count in enumerate(counts))
    trump_varies = spec.turned_from is not None or Decision.TRUMP in spec.decisions
    trumps = f"; {SUIT_NAMES[view.trump]} are trumps" if view.trump and trump_varies else ""
    return f"Trick {sum(view.won) + 1}{trumps}. {heading}: {by_seat}"


def news_of_action(game: Game, before: State, after: State, me: int) -> list[str]:
    """Return what a seat learns from an action: any call, the cards it gets, and who wins a trick."""
    lines = []
    if before.decision in AUCTION_DECISIONS or before.decision is Decision.TRUMP:
        action = name_trump(after.trump or "") if before.decision is Decision.TRUMP else after.calls[-1]
        verb, space, rest = game.text.instruction(before.decision, action).partition(" ")
        verb = verb if before.to_move == me else plural(verb)
        lines.append(f"{_who(before.to_move, me).capitalize()} {verb}{space}{rest}.")
    if after.got[me] and not before.got[me]:
        lines.append(f"You get {' '.join(after.got[me])}.")
    if after.play and not before.play:
        if after.trump and (contract := game.text.contract(after)):
            lines.append(f"{SUIT_NAMES[after.trump].capitalize()} are trumps, {contract}.")
        for seat, meld in enumerate(game.rules.meld(after) or ()):
            if meld is not None:
                lines.append(f"Meld for {_who(seat, me)}: {' '.join(meld) or 'none'}.")
    elif after.play and after.play.cards and not after.play.trick:
        trick = " ".join(after.play.cards[-after.play.trick_size :])
        lines.append(f"{trick}: won by {_who(after.play.to_play, me)}.")
    elif not after.decision:
        lines.append("The deal is thrown in.")
    return lines


def score_columns(state: State, me: int) -> dict[str, list[str]]:
    """Return the score sheet of a finished deal, by heading."""
    rules, scores = state.rules, state.result().scores
    unit = rules.scoring.unit
    digits = 1 if unit > 1 else 0
    totals = map(operator.add, state.standing.totals, scores)
    columns = {"": [_who(seat, me) for seat in range(SEATS)]}
    if rules.spec.bids_tricks:
        columns[past_tense(rules.spec.first_decision).capitalize()] = list(names_of(state.calls))
    if state.play:
        columns["Won"] = list(map(str, state.play.won))
    columns["Side's score" if rules.trick_rules.partners else "Score"] = [
        f"{score / unit:+.{digits}f}" for score in scores
    ]
    columns["Total"] = [f"{total / unit:.{digits}f}" for total in totals]
    return columns


def show_placing(page: Page, rules: Rules, placing: Placing) -> None:
    if not placing.reached_target:
        page.say(
            f"Nobody has reached {rules.match.target} in {placing.deals} deals, "
            "so the leader takes the match."
        )
    page.say(placing_sentence(rules, placing), "bold")


def placing_sentence(rules: Rules, placing: Placing) -> str:
    if not rules.trick_rules.partners:
        place = ("first", "second", "third", "last")[placing.place]
        return f"You finish {place}, in a tie." if placing.tied else f"You finish {place}."
    if placing.win_share == 1:
        return "Your side wins."
    return "The sides finish level." if placing.win_share else "Your side loses."
