"""The cards still out, the voids and the last trick."""

from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbsim.games.registry import GAMES
from cbsim.play.cards_out import cards_out_document
from cbsim.present.page import page_data
from cbsim.rules.cards import SUIT_NAMES, SUITS, without
from tests.helpers import games, played_deals, seeds, turns_of


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=15)
@given(data=st.data(), seed=seeds)
def test_it_is_true_of_the_hidden_hands_and_does_not_depend_on_them(name, data, seed):
    game = data.draw(games(name))
    turns = turns_of(game, played_deals(game, ["random"] * 4, 32, seed), 0)
    for state in [state for state, _ in turns if state.play][::5]:
        table, *sentences = blocks = page_data(cards_out_document(game, state, 0))
        listed = [
            card if card[-1] in SUITS else card.replace("10", "T") + suit
            for suit, (_, cards) in zip(SUITS, table["rows"], strict=True)
            for card in cards.split()
        ]
        others = [card for seat in (1, 2, 3) for card in state.held(seat)]
        has_stock = any("no player's hand" in each["text"] for each in sentences)
        assert not without(others, listed) and (has_stock or not without(listed, others))
        for seat in 1, 2, 3:
            who = f"{game.rules.seating.name_of(seat, 0).capitalize()} has no"
            voids = " ".join(each["text"] for each in sentences if each["text"].startswith(who))
            assert not any(SUIT_NAMES[state.play.ranking.suit[card]] in voids for card in state.held(seat))
        only_ours = {part: (getattr(state, part)[0], (), (), ()) for part in ("dealt", "gave", "got")}
        assert page_data(cards_out_document(game, replace(state, **only_ours), 0)) == blocks


def test_follow_shows_them_and_does_not_name_a_card_that_was_an_x(cli, typing, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    typing("cards", "3 2 3 4", "5h x 3c ah", "cards")
    out = cli("follow", "Q9753.A4.KQ7.642", "--seat", 4, "--deals", 32, "--rule", "ruff=optional")[1]
    assert "No card has been played yet." in out
    assert "♥  9 out  K Q J 10 9 8 7 6 3 2, less 1 small one played as x" in out
    assert "5H x 3C AH: won by you." in out
    assert "Seat 3 has no hearts.\nLast trick: 5H xH 3C AH, led by seat 1 and won by you." in out
