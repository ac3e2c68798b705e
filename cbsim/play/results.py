"""What a player is shown when a deal or a match ends, and the score sheet of a match so far.

Each is a `Document`, so the terminal and the page show the same thing, whether the deal was played against
cbsim or followed at a real table. `me` is the player's seat, and is called "you".

Every front end shows a finished deal through `deal_result`, whose sentences come from `deal_account`.
"""

import itertools
import operator
from collections.abc import Sequence
from dataclasses import replace

from cbsim.games.game import Game
from cbsim.phrases import option
from cbsim.present.document import Document
from cbsim.rules.actions import NILS
from cbsim.rules.auction import past_tense, why_not_played
from cbsim.rules.deal_log import DealLog
from cbsim.rules.rules import Rules, State
from cbsim.rules.scoreboard import Placing, Scoreboard
from cbsim.rules.scoring import FIRST_GAME_EVENT, MADE
from cbsim.words import sentence_case


def deal_result(game: Game, log: DealLog, me: int) -> Document:
    """Lay out a deal that is over: the scores, and then what became of the bids and the bags."""
    state, document = log.as_scored, Document()
    if not state.play:
        document.say(f"{sentence_case(why_not_played(state))}.")
    if not state.is_redealt:
        document.gap()
        document.columns(_score_columns(state, me), caption="This deal")
        document.say(*deal_account(game, state, me))
    return document


def match_result(rules: Rules, placing: Placing | None) -> Document:
    """Lay out how the match ended, in a part named "placing". It is empty while the match goes on."""
    document = Document()
    if placing:
        with document.part("placing"):
            if not placing.reached_target:
                target, deals = rules.match.target, placing.deals
                document.say(f"Nobody has reached {target} in {deals} deals, so the leader takes the match.")
            document.heading(_placing_sentence(rules, placing))
    return document


def ending_document(game: Game, log: DealLog, me: int, placing: Placing | None) -> Document:
    """Lay out a deal that is over, followed by the match's result if it was the last."""
    document = deal_result(game, log, me)
    document.extend(match_result(game.rules, placing))
    return document


def score_sheet(scoreboards: Sequence[Scoreboard], player: int, seat: int) -> Document:
    """Lay out a row for each deal that has been scored, and the totals, with one player's column first.

    `scoreboards` has the board at the start of the match, and then after each of those deals. The other
    players are named as they are in the deal on the table, in which ours has this `seat`.
    """
    rules, document = scoreboards[0].rules, Document()
    names = [rules.seating.name_by_turn(turns, seat).capitalize() for turns in rules.seating.seats]
    headings = ["Us", "Them"] if rules.seating.partners else names
    columns = {"Deal": [*map(str, range(1, len(scoreboards))), "Total"]}
    for heading, each in zip(headings, rules.seating.starting_with(player), strict=False):
        totals = [board.standing().totals[board.seat_of(each)] for board in scoreboards]
        scores = [_score_text(rules, after - before, "+") for before, after in itertools.pairwise(totals)]
        columns[heading] = [*scores, _score_text(rules, totals[-1])]
    document.columns(columns, caption="Score sheet")
    return document


def _score_text(rules: Rules, score: int, sign: str = "") -> str:
    """Write a score in whole points, or to a tenth in a game that has tenths. `sign` may be "+"."""
    unit = rules.scoring.unit
    return f"{score / unit:{sign}.{1 if unit > 1 else 0}f}"


def _score_columns(state: State, me: int) -> dict[str, list[str]]:
    rules, scores = state.rules, state.result().scores
    columns = {"": [rules.seating.name_of(seat, me) for seat in rules.seating.seats]}
    if rules.spec.bids_tricks:
        columns[past_tense(rules.spec.first_decision).capitalize()] = list(map(option, state.calls))
    if state.play:
        columns["Won"] = list(map(str, state.play.won))
    score_heading = "Side's score" if rules.seating.partners else "Score"
    columns[score_heading] = [_score_text(rules, score, "+") for score in scores]
    columns["Total"] = [
        _score_text(rules, total) for total in map(operator.add, state.standing.totals, scores)
    ]
    return columns


def _placing_sentence(rules: Rules, placing: Placing) -> str:
    if not rules.seating.partners:
        is_last = placing.place == rules.seating.size - 1
        place = "last" if is_last else ("first", "second", "third")[placing.place]
        return f"You finish {place}, in a tie." if placing.tied else f"You finish {place}."
    if placing.win_share == 1:
        return "Your side wins."
    return "The sides finish level." if placing.win_share else "Your side loses."


def deal_account(game: Game, state: State, me: int) -> list[str]:
    """Return the sentences that explain a finished deal's scores. A deal that was not played has none."""
    if not state.play:
        return []
    sentences = _about_bids(game, state, me) if game.spec.bids_tricks else _about_events(game, state, me)
    if game.rules.scoring.has_bags:
        sentences += _about_bags(game, state, me)
    return sentences


def _sides(rules: Rules, me: int) -> dict[str, tuple[int, ...]]:
    """Return the seats of each side by its name, with the player's own first."""
    seating = rules.seating
    if seating.partners:
        return {"your side": seating.side_of(me), "their side": seating.side_of(seating.after(me))}
    return {seating.name_of(seat, me): (seat,) for seat in seating.starting_with(me)}


def _about_bids(game: Game, state: State, me: int) -> list[str]:
    """Say whether each side made its bid. A nil is scored by itself, so it gets its own sentence."""
    assert state.play
    won, events, sentences = state.play.won, state.result().events, []

    def add(name: str, bid: object, seats: list[int]) -> None:
        outcome = "made" if events[seats[0]] & MADE else "missed"
        verb, taken = past_tense(game.spec.first_decision), sum(won[seat] for seat in seats)
        sentences.append(sentence_case(f"{name} {verb} {bid} and took {taken}: {outcome}."))

    for name, seats in _sides(game.rules, me).items():
        nils = [seat for seat in seats if state.calls[seat] in NILS]
        if others := [seat for seat in seats if seat not in nils]:
            total = sum(state.calls[seat].amount for seat in others)
            add(state.rules.seating.name_of(others[0], me) if nils else name, total, others)
        for seat in nils:
            add(state.rules.seating.name_of(seat, me), str(state.calls[seat]).replace("-", " "), [seat])
    return sentences


def _about_events(game: Game, state: State, me: int) -> list[str]:
    """Tell of a game's own scoring events, such as a moon or a euchre, in a game with no bids of tricks."""
    text, events = game.text, state.result().events[me]
    clauses = [
        clause for number, clause in enumerate(text.event_clauses) if events & FIRST_GAME_EVENT << number
    ]
    if events & MADE and text.made_clause and not clauses:
        clauses = [text.made_clause]
    return [sentence_case(f"{clause}.") for clause in clauses]


def _about_bags(game: Game, state: State, me: int) -> list[str]:
    """Tell of any bag penalty, and of the bags that each side carries into the next deal."""
    scoring, result = game.rules.scoring, state.result()
    penalised = FIRST_GAME_EVENT << scoring.events.index("bag_penalty")
    sentences = [
        sentence_case(f"{name} reached {scoring.bag_limit} bags, which costs {scoring.bag_penalty}.")
        for name, seats in _sides(game.rules, me).items()
        if result.events[seats[0]] & penalised and scoring.bag_penalty
    ]
    afterwards = replace(state, standing=replace(state.standing, bags=result.bags))
    return sentences + game.text.announcements(afterwards, me)
