"""Every decision of every game is answered by tapping, and a score is carried over two deals of each."""

import functools
import itertools
import random
from typing import NamedTuple

import msgspec
import pytest
from playwright.sync_api import expect

from cbsim.advice.search.settings import Settings
from cbsim.games.registry import GAMES, load_game
from cbsim.play.choice import choice_in
from cbsim.play.match import MatchInProgress
from cbsim.play.moves import next_choice
from cbsim.rules.actions import Decision
from cbsim.rules.view import view_of
from cbsim.web.address import Address, address_of
from cbsim.web.analysis import analysis_at
from tests.web.page.tapping import (
    MISFITS,
    answer,
    button,
    heading,
    in_address,
    store,
    stored,
    type_in,
    visit,
)

CARDS_TAPPED = 4  # of the first deal, so that every seat has a turn. The rest are typed.
# Call Break's usual match is one deal, and Spades has a further decision with blind nil.
MATCH_RULES = {"callbreak": "app", "spades": "app"}


class Deal(NamedTuple):
    """One deal of a match that was played by the plain rules."""

    me: int
    end: object  # the state
    turns: list  # the person's: the state, the action, and the ids of the match's moves before it

    def totals(self):
        """Return the totals after the deal, in points, from the person's on."""
        totals = [sum(pair) for pair in zip(self.end.standing.totals, self.end.result().scores, strict=True)]
        sides = 2 if self.end.rules.trick_rules.partners else 4
        return [totals[(self.me + turn) % 4] / self.end.rules.scoring.unit for turn in range(sides)]


@functools.cache
def two_deals(name):
    """Return a seed and a match's first two deals, in which the person meets every decision of the game."""
    game = load_game(name, MATCH_RULES.get(name))
    for seed in itertools.count():
        match, rng, deals = MatchInProgress(game, "casual", seed), random.Random(seed), []
        while len(deals) < 2 and not match.over:
            turns = []
            while match.state.decision:
                if match.my_turn:
                    legal = match.state.legal_actions()
                    action = rng.choice(
                        legal[:16] if match.state.decision is not Decision.BLIND else legal[:1]
                    )
                    turns.append((match.state, action, [each.id for each in match.history]))
                    match.play(action)
                else:
                    match.play_opponent()
            deals.append(Deal(match.my_seat, match.state, turns))
            if not match.over:
                match.next_deal()
        met = {state.decision for deal in deals for state, *_ in deal.turns}
        is_played_out = all(deal.end.play and deal.turns[-1][0].play for deal in deals)
        if met == {*game.rules.every_decision} and is_played_out and not match.over:
            return seed, deals


@pytest.mark.parametrize("name", GAMES)
def test_analyse_takes_every_decision_and_carries_the_score_over_two_deals(page, name):
    _, deals = two_deals(name)
    rules = "app" if name == "spades" else ""
    page.goto(f"/?game={name}&rules={rules}&seat={deals[0].me + 1}&opponents=strong")
    for deal, cards_tapped in zip(deals, [CARDS_TAPPED, 0], strict=True):
        told = address_of(view_of(deal.end, deal.me), Settings())
        type_in(page.get_by_label("Or paste a hand"), told.hand)
        expect(button(page, "New hand")).to_be_visible()
        keys = {key: in_address(page, key) for key in Address.__struct_fields__}
        analysis = analysis_at(msgspec.convert({key: value for key, value in keys.items() if value}, Address))
        moves = [move for move in told.moves.split() if move != "look"]
        while len(moves) > len(deal.end.play.cards) - cards_tapped:
            choice, move = next_choice(analysis.deal), moves.pop(0)
            expect(page.locator(".pad h2")).to_contain_text(choice.prompt.removesuffix("2C?"))
            assert page.evaluate(MISFITS) == []
            answer(page, choice._asdict(), move)
            analysis = analysis.after(move)
        type_in(page.get_by_label("Or type the moves"), " ".join(moves))
        expect(button(page, "Next deal")).to_be_visible()
        assert page.evaluate(MISFITS) == []
        button(page, "Next deal").tap()
        page.get_by_text("Table, scores and rules").evaluate("summary => summary.parentElement.open = true")
        shown = page.get_by_role("group", name="Scores so far").get_by_role("textbox").all()
        assert [float(field.input_value() or 0) for field in shown] == deal.totals()
        assert in_address(page, "seat") == str((deal.me - 1) % 4 + 1)
        if name == "spades":
            bags = deal.end.result().bags
            shown = page.get_by_role("group", name="Bags").get_by_role("textbox")
            expect(shown.first).to_have_attribute("placeholder", str(bags[deal.me]))
            expect(shown.last).to_have_attribute("placeholder", str(bags[deal.me - 1]))


@pytest.mark.parametrize("name", GAMES)
def test_play_takes_every_decision_and_carries_the_score_over_two_deals(page, name):
    seed, deals = two_deals(name)
    game = load_game(name, MATCH_RULES.get(name))
    match = {
        "format": 1,
        "game": name,
        "rules": MATCH_RULES.get(name, ""),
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


@pytest.mark.parametrize("name", GAMES)
def test_practise_takes_an_answer_to_every_decision(page, name):
    page.add_init_script("Math.random = () => 0.25")
    page.goto("/practise")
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
