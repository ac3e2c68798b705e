"""Each kind of decision is answered by tapping, and a score is carried from one deal to the next."""

import functools
import itertools
import random
from typing import NamedTuple

import msgspec
import pytest
from playwright.sync_api import expect

from cbsim.advice.search.settings import Settings
from cbsim.games.registry import GAMES, load_game
from cbsim.play.against_cbsim import MatchInProgress
from cbsim.play.choice import choice_in
from cbsim.play.following.address import Address, address_of
from cbsim.play.following.analysis import analysis_at
from cbsim.play.following.deal import Need
from cbsim.play.following.prompts import next_choice
from cbsim.rules.actions import AUCTION_DECISIONS, Decision
from cbsim.rules.deal_log import DealLog
from tests.web.page.tapping import (
    MISFITS,
    MOST_BUTTONS,
    answer,
    button,
    heading,
    in_address,
    store,
    stored,
    type_in,
    visit,
)

# The games that have every kind of decision between them. Spades needs these rules for its blind nil.
RULES = {"spades": "app", "hearts": "", "euchre": "", "pinochle": ""}
ONE_WORD_MOVES = [(Need.ACTION, decision) for decision in (*AUCTION_DECISIONS, Decision.CARD)]
# Makes Analyse ask for the table alone, since these tests tap through many positions.
WITHOUT_ADVICE = """() => {
    const send = fetch;
    const quietly = (body) => body.replace('"advise":true', '"advise":false');
    fetch = (url, request) => send(url, { ...request, body: quietly(request.body) });
}"""


class Deal(NamedTuple):
    """One deal of a match that was played by the plain rules."""

    me: int
    log: DealLog
    turns: list  # the person's: the state, the action, and the ids of the match's moves before it

    @property
    def end(self):
        return self.log.state

    def totals(self):
        """Return the totals after the deal, in points, from the person's on."""
        totals = [sum(pair) for pair in zip(self.end.standing.totals, self.end.result().scores, strict=True)]
        seating, unit = self.end.rules.seating, self.end.rules.scoring.unit
        return [totals[seat] / unit for seat in seating.starting_with(self.me)[: seating.sides]]


@functools.cache
def two_deals(name):
    """Return a seed and a match's first two deals, in which the person meets every decision of the game."""
    game = load_game(name, RULES[name] or None)
    for seed in itertools.count():
        match, rng, deals = MatchInProgress(game, "casual", seed), random.Random(seed), []
        while len(deals) < 2 and not match.is_over:
            turns = []
            while match.state.decision:
                if match.my_turn:
                    legal = match.state.legal_actions()
                    action = rng.choice(
                        legal[:16] if match.state.decision is not Decision.BLIND else legal[:1]
                    )
                    turns.append((match.state, action, match.action_ids))
                    match.play(action)
                else:
                    match.play_opponent()
            deals.append(Deal(match.my_seat, match.log, turns))
            if not match.is_over:
                match.next_deal()
        met = {state.decision for deal in deals for state, *_ in deal.turns}
        is_played_out = all(deal.end.play and deal.turns[-1][0].play for deal in deals)
        if met == {*game.rules.every_decision} and is_played_out and not match.is_over:
            return seed, deals


def kind_of(deal, move):
    """Return all that decides how a move is tapped."""
    is_a_card = deal.need is Need.ACTION and deal.state.play  # and listing the possible ones is slow
    entries = [] if is_a_card else [entry for entry, _ in next_choice(deal).options]
    way = "cards" if move not in entries else "button" if entries.index(move) < MOST_BUTTONS else "list"
    return deal.need, deal.state and deal.state.decision, deal.my_turn, way


def type_moves(page, moves):
    if moves:
        page.wait_for_selector("main:not([data-busy])")
        type_in(page.get_by_label("Or type the moves"), " ".join(moves))
        page.wait_for_selector("main:not([data-busy])")


def test_these_games_have_every_kind_of_decision_that_any_game_has():
    def decisions(games):
        return {
            each for name in games for each in load_game(name, RULES.get(name) or None).rules.every_decision
        }

    assert decisions(RULES) == decisions(GAMES)


@pytest.mark.parametrize("name", RULES)
def test_analyse_takes_every_decision_and_carries_the_score_over_two_deals(page, name):
    _, deals = two_deals(name)
    page.goto(f"/?game={name}&rules={RULES[name]}&seat={deals[0].me + 1}&opponents=strong")
    page.evaluate(WITHOUT_ADVICE)
    tapped = set()
    for deal in deals:
        told = address_of(deal.log, deal.me, Settings())
        type_in(page.get_by_label("Or paste a hand"), told.hand)
        expect(button(page, "New hand")).to_be_visible()
        keys = {key: in_address(page, key) for key in Address.__struct_fields__}
        analysis = analysis_at(msgspec.convert({key: value for key, value in keys.items() if value}, Address))
        to_type = []
        for move in (move for move in told.moves.split() if move != "look"):
            # Each kind of move is tapped the first time. After that it is typed, which is quicker.
            kind = kind_of(analysis.deal, move)
            if kind in tapped and kind[:2] in ONE_WORD_MOVES:
                to_type.append(move)
            elif kind in tapped:  # an exchange or a meld, which takes a line to itself
                type_moves(page, to_type)
                type_moves(page, [move])
                to_type = []
            else:
                tapped.add(kind)
                choice = next_choice(analysis.deal)
                type_moves(page, to_type)
                expect(page.locator(".pad h2")).to_contain_text(choice.prompt.removesuffix("2C?"))
                assert page.evaluate(MISFITS) == []
                answer(page, choice._asdict(), move)
                to_type = []
            analysis = analysis.after(move)
        type_moves(page, to_type)
        expect(button(page, "Next deal")).to_be_visible()
        assert page.evaluate(MISFITS) == []
        button(page, "Next deal").tap()
        page.get_by_text("Table, scores and rules").evaluate("summary => summary.parentElement.open = true")
        shown = page.get_by_role("group", name="Scores so far").get_by_role("textbox").all()
        assert [float(field.input_value() or 0) for field in shown] == deal.totals()
        assert in_address(page, "seat") == str(deal.end.rules.seating.after(deal.me, -1) + 1)
        if name == "spades":
            bags = deal.end.result().bags
            shown = page.get_by_role("group", name="Bags").get_by_role("textbox")
            expect(shown.first).to_have_attribute("placeholder", str(bags[deal.me]))
            expect(shown.last).to_have_attribute("placeholder", str(bags[deal.me - 1]))


@pytest.mark.parametrize("name", ["spades", "hearts"])  # with sides and without; a blind bid and a pass
def test_play_takes_every_decision_and_carries_the_score_over_two_deals(page, name):
    seed, deals = two_deals(name)
    game = load_game(name, RULES[name] or None)
    match = {
        "format": 1,
        "game": name,
        "rules": RULES[name],
        "opponents": ["casual"],
        "seed": seed,
    }
    seen = set()
    page.goto("/play")
    for number, deal in enumerate(deals, 1):
        for turn in deal.turns:
            state, action, moves = turn
            # Each decision is tapped once, and a card when it is the last of a deal.
            if turn is not deal.turns[-1] and (state.play or state.decision in seen):
                continue
            seen.add(state.decision)
            store(page, match=match | {"deal": number, "moves": moves}, preferences={"pace": "instant"})
            visit(page, "Play")
            expect(button(page, "Hint")).to_be_enabled()
            assert page.evaluate(MISFITS) == []
            answer(page, choice_in(game, state, deal.me)._asdict(), str(action).replace(" ", ""))
            page.wait_for_selector("main:not([data-busy])")
            assert stored(page, "match")["moves"][: len(moves) + 1] == [*moves, action.id]
        button(page, "Next deal").tap()
        expect(page.get_by_text(f"Deal {number + 1}")).to_be_visible()
        totals = page.locator(".sheet tbody tr").last.get_by_role("cell").all_inner_texts()
        assert list(map(float, totals)) == deal.totals()
    assert seen == {*game.rules.every_decision}


def test_practise_takes_an_answer_of_several_cards_and_of_one(page):
    name = "hearts"  # test_practise.py answers with a call
    page.goto("/practise")
    page.evaluate("Math.random = () => 0.25")
    for decision in *load_game(name).rules.decisions, Decision.CARD:
        page.get_by_label("Game").select_option(name)
        page.get_by_label("Decision").select_option(decision)
        page.get_by_label("The other players").select_option("strong")
        button(page, "Start").tap()
        expect(heading(page, "Hand 1 of 10")).to_be_visible()
        deal = analysis_at(Address(**stored(page, "quiz")["exercises"][0]["address"])).deal
        action = deal.state.legal_actions()[0]
        assert deal.state.decision is decision
        answer(page, next_choice(deal)._asdict(), str(action).replace(" ", ""))
        expect(button(page, "Next hand")).to_be_visible()
        assert page.evaluate(MISFITS) == []
        assert stored(page, "quiz")["exercises"][0]["marking"]["chosen"] == str(action)
        button(page, "New quiz").tap()
