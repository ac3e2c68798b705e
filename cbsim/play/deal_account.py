"""How a finished deal went, in sentences: what happened to each bid, and the bags as they now are."""

from dataclasses import replace

from cbsim.games.game import Game
from cbsim.play.news import who
from cbsim.rules.actions import NILS
from cbsim.rules.auction import past_tense
from cbsim.rules.cards import SEATS
from cbsim.rules.scoring import FIRST_GAME_EVENT, MADE
from cbsim.rules.state import State
from cbsim.words import sentence_case


def deal_account(game: Game, state: State, me: int) -> list[str]:
    """Return what a seat is told of a deal that is over, beside its scores, if its cards were played."""
    if not state.play:
        return []
    sentences = _about_bids(game, state, me) if game.spec.bids_tricks else _about_events(game, state, me)
    if game.rules.scoring.has_bags:
        sentences += _about_bags(game, state, me)
    return sentences


def _sides(game: Game, me: int) -> dict[str, list[int]]:
    """Return the seats of each side by its name, with our own first."""
    seats = [(me + turn) % SEATS for turn in range(SEATS)]
    if game.rules.trick_rules.partners:
        return {"your side": seats[::2], "their side": seats[1::2]}
    return {who(seat, me): [seat] for seat in seats}


def _about_bids(game: Game, state: State, me: int) -> list[str]:
    assert state.play
    won, events, sentences = state.play.won, state.result().events, []

    def tell(name: str, bid: object, seats: list[int]) -> None:
        outcome = "made" if events[seats[0]] & MADE else "missed"
        said, taken = past_tense(game.spec.first_decision), sum(won[seat] for seat in seats)
        sentences.append(sentence_case(f"{name} {said} {bid} and took {taken}: {outcome}."))

    for name, seats in _sides(game, me).items():
        nils = [seat for seat in seats if state.calls[seat] in NILS]
        if others := [seat for seat in seats if seat not in nils]:
            total = sum(state.calls[seat].amount for seat in others)
            tell(who(others[0], me) if nils else name, total, others)
        for seat in nils:
            tell(who(seat, me), str(state.calls[seat]).replace("-", " "), [seat])
    return sentences


def _about_events(game: Game, state: State, me: int) -> list[str]:
    text, events = game.text, state.result().events[me]
    clauses = [
        clause for number, clause in enumerate(text.event_clauses) if events & FIRST_GAME_EVENT << number
    ]
    if events & MADE and text.made_clause and not clauses:
        clauses = [text.made_clause]
    return [sentence_case(f"{clause}.") for clause in clauses]


def _about_bags(game: Game, state: State, me: int) -> list[str]:
    scoring, result = game.rules.scoring, state.result()
    penalised = FIRST_GAME_EVENT << scoring.events.index("bag_penalty")
    sentences = [
        sentence_case(f"{name} reached {scoring.bag_limit} bags, which costs {scoring.bag_penalty}.")
        for name, seats in _sides(game, me).items()
        if result.events[seats[0]] & penalised and scoring.bag_penalty
    ]
    afterwards = replace(state, standing=replace(state.standing, bags=result.bags))
    return sentences + game.text.announcements(afterwards, me)
