import numba
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim.cards import PACK, cards_in, mask_of
from cbsim.engine import deals as rows
from cbsim.engine.dealing import dealing
from cbsim.engine.lanes import load, scratch, store
from cbsim.engine.play import play
from cbsim.engine.rng import stream
from cbsim.engine.table import CAN_HOLD, HAND_ROWS, LEGAL, TABLE_ROWS, advance, pick_up, sit_down
from cbsim.games.playout import draw
from cbsim.games.policies import KINDS
from cbsim.games.registry import load_game
from tests.helpers import games, moves_of, played_deals, seat_players, seeds, tables


@numba.njit(_nrt=False)
def watch(deal, rules, legal, can_hold):
    """Replay a group, noting before each turn the legal cards and what the seat to play can hold."""
    hands, table = scratch(HAND_ROWS), scratch(TABLE_ROWS)
    sit_down(deal, hands, table)
    for turn in range(52):
        pick_up(hands, table, rules, turn)
        for suit in range(4):
            store(legal[turn], suit, load(table, LEGAL + suit))
            store(can_hold[turn], suit, load(table, CAN_HOLD + 4 * suit + turn % 4))
        advance(deal, hands, table, rules, turn, True)


def as_cards(words):
    return cards_in(sum(int(word) << 16 * suit for suit, word in enumerate(words)))


@given(games(), tables, seeds)
def test_kernel_and_plain_rules_agree_on_whole_deals(game, names, seed):
    deals = played_deals(game, names, 32, seed)
    legal, can_hold = np.zeros((2, 52, 4, 32), np.int16)
    watch(deals[0].copy(), game.trick_rules, legal, can_hold)
    for lane in range(0, 32, 4):
        deal, winners = game.start(rows.hands_of(deals, lane)), set()
        for turn, move in enumerate(moves_of(deals, lane), -4):
            assert move in game.options(deal)
            if turn >= 0:
                assert as_cards(legal[turn, :, lane]) == game.options(deal)
            deal = game.apply(deal, move)
            if turn >= 0 and turn % 4 == 3:
                winners.add(deal.play.winning_card(deal.play.cards[-4:]))
        assert game.options(deal) == ()
        assert set(as_cards(deals[0, rows.WINNERS : rows.WINNERS + 4, lane])) == winners
        assert tuple(rows.rows_of(deals, rows.TRICKS)[:, lane]) == deal.play.won
        assert tuple(rows.rows_of(deals, rows.SCORE)[:, lane]) == game.score(deal)


@given(games(), seeds)
def test_a_play_denies_just_the_cards_that_would_have_made_it_illegal(game, seed):
    deals = played_deals(game, ["random"] * 4, 32, seed)
    legal, can_hold = np.zeros((2, 52, 4, 32), np.int16)
    watch(deals[0].copy(), game.trick_rules, legal, can_hold)
    so_far, possible = game.start(rows.hands_of(deals, 0)).play, [set(PACK) for _ in range(4)]
    for turn, card in enumerate(rows.cards_played(deals, 0)):
        mine = possible[so_far.to_play]
        assert set(as_cards(can_hold[turn, :, 0])) - set(so_far.cards) == mine - set(so_far.cards)
        mine -= {other for other in PACK if card not in so_far.legal([card, other])}
        so_far = so_far.after(card)


@pytest.mark.parametrize("name", KINDS)
@given(games(), seeds, st.integers(0, 47))
def test_moving_hidden_cards_never_changes_the_card_chosen(name, game, seed, turn):
    source = played_deals(game, ["basic"] * 4, 32, seed)
    deal = game.start(rows.hands_of(source, 0))
    for move in moves_of(source, 0)[: 4 + turn]:
        deal = game.apply(deal, move)
    shown = [mask_of(deal.hands[s] if s == deal.to_move else deal.play.played_by(s)) for s in range(4)]
    chosen = []
    for world in range(2):
        deals = draw(load_game(), dealing(13, shown), 0, 32, stream(seed, world))
        deals[:, rows.CALL : rows.CALL + 4] = np.array(deal.calls, np.int16)[:, None]
        rows.script(deals, deal.play.cards)
        play(deals, game.trick_rules, seat_players(game, deals, [name] * 4), stream(0), turn, turn + 1)
        chosen.append(rows.row_of(deals, rows.PLAYED + turn).tolist())
    assert chosen[0] == chosen[1]
    assert name == "random" or len(set(chosen[0])) == 1


@pytest.mark.parametrize("name", KINDS)
def test_four_equal_players_average_a_quarter_of_the_tricks(name):
    deals = draw(load_game(), dealing(13), None, 40_000, stream(1))
    game = load_game()
    lineup = seat_players(game, deals, [name] * 4)
    game.prepare(deals, lineup, stream(2), 0)
    play(deals, game.trick_rules, lineup, stream(3), 0, 52)
    tricks = rows.rows_of(deals, rows.TRICKS)
    assert (tricks.sum(axis=0) == 13).all()
    assert tricks[rows.row_of(deals, rows.ME), np.arange(40_000)].mean() == pytest.approx(3.25, abs=0.035)


def test_random_play_is_uniform_over_the_legal_cards():
    hand = PACK[::4]
    deals = played_deals(load_game(), ["random"] * 4, 26_000, recipe=dealing(13, (mask_of(hand), 0, 0, 0)))
    codes, counts = np.unique(rows.row_of(deals, rows.PLAYED), return_counts=True)
    assert {rows.CARD[code] for code in codes} == set(hand)
    assert counts == pytest.approx(2000, abs=4 * 43)
