"""What one seat is told of a match in progress, as sentences and columns of text."""

import operator

from cbsim.games.game import Game
from cbsim.games.scoresheet import Placing
from cbsim.present.wording import in_points
from cbsim.rules.actions import HIDDEN_EXCHANGE, Action, Decision, name_trump, names_of
from cbsim.rules.auction import past_tense, why_not_played
from cbsim.rules.cards import ACROSS, SEATS, SUIT_NAMES
from cbsim.rules.match import Standing
from cbsim.rules.rules import Rules
from cbsim.rules.state import State
from cbsim.words import plural, sentence_case


def who(seat: int, me: int | None) -> str:
    return "you" if seat == me else f"seat {seat + 1}"


def deal_heading(rules: Rules, round: int, rounds: int | None, me: int) -> str:
    of_rounds = f" of {rounds}" if rounds else ""
    partner = f", and seat {(me ^ ACROSS) + 1} is your partner" if rules.trick_rules.partners else ""
    return f"Deal {round}{of_rounds}. You are seat {me + 1}{partner}."


def totals_line(rules: Rules, standing: Standing, me: int) -> str:
    totals = [in_points(rules, total) for total in standing.totals]
    if rules.trick_rules.partners:
        return f"Totals: your side {totals[me]}, theirs {totals[(me + 1) % SEATS]}."
    return f"Totals: {', '.join(f'{who(seat, me)} {total}' for seat, total in enumerate(totals))}."


def action_sentence(game: Game, state: State, action: Action, me: int | None) -> str:
    """Return what the seat to move does, as in "Seat 2 calls 3"."""
    assert state.decision
    verb, space, rest = game.text.instruction(state.decision, action).partition(" ")
    verb = verb if state.to_move == me else plural(verb)
    rest = "unseen" if action == HIDDEN_EXCHANGE else rest
    return f"{who(state.to_move, me).capitalize()} {verb}{space}{rest}."


def news_of_action(game: Game, before: State, after: State, me: int) -> list[str]:
    """Return what a seat learns from an action: any call, the cards it gets, and who wins a trick."""
    lines = []
    if len(after.calls) > len(before.calls):
        lines.append(action_sentence(game, before, after.calls[-1], me))
    elif before.decision is Decision.TRUMP and after.trump:
        lines.append(action_sentence(game, before, name_trump(after.trump), me))
    if after.got[me] and not before.got[me]:
        lines.append(f"You get {' '.join(after.got[me])}.")
    if after.play and not before.play:
        if after.trump and (contract := game.text.contract(after)):
            lines.append(f"{SUIT_NAMES[after.trump].capitalize()} are trumps, {contract}.")
        for seat, meld in enumerate(game.rules.meld(after) or ()):
            if meld is not None:
                lines.append(f"Meld for {who(seat, me)}: {' '.join(meld) or 'none'}.")
    elif after.play and after.play.cards and not after.play.trick:
        trick = " ".join(after.play.cards[-after.play.trick_size :])
        lines.append(f"{trick}: won by {who(after.play.to_play, me)}.")
    elif not after.decision:
        lines.append(not_played_sentence(after))
    return lines


def not_played_sentence(state: State) -> str:
    return f"{sentence_case(why_not_played(state))}."


def as_written_on_sheet(rules: Rules, score: int, sign: str = "") -> str:
    """Return a score in whole points, or to a tenth in a game that has parts of one."""
    unit = rules.scoring.unit
    return f"{score / unit:{sign}.{1 if unit > 1 else 0}f}"


def score_columns(state: State, me: int) -> dict[str, list[str]]:
    """Return the score sheet of a finished deal, by heading."""
    rules, scores = state.rules, state.result().scores
    totals = map(operator.add, state.standing.totals, scores)
    columns = {"": [who(seat, me) for seat in range(SEATS)]}
    if rules.spec.bids_tricks:
        columns[past_tense(rules.spec.first_decision).capitalize()] = list(names_of(state.calls))
    if state.play:
        columns["Won"] = list(map(str, state.play.won))
    columns["Side's score" if rules.trick_rules.partners else "Score"] = [
        as_written_on_sheet(rules, score, "+") for score in scores
    ]
    columns["Total"] = [as_written_on_sheet(rules, total) for total in totals]
    return columns


def placing_sentence(rules: Rules, placing: Placing) -> str:
    if not rules.trick_rules.partners:
        place = ("first", "second", "third", "last")[placing.place]
        return f"You finish {place}, in a tie." if placing.tied else f"You finish {place}."
    if placing.win_share == 1:
        return "Your side wins."
    return "The sides finish level." if placing.win_share else "Your side loses."


def cut_short_sentences(rules: Rules, placing: Placing) -> list[str]:
    target, deals = rules.match.target, placing.deals
    sentence = f"Nobody has reached {target} in {deals} deals, so the leader takes the match."
    return [] if placing.reached_target else [sentence]
