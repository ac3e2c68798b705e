"""What `cbsim follow` and the page learn of the other players, and the line that says it."""

import random

import msgspec
import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import GAMES, load_game
from cbsim.play.following.address import Address
from cbsim.play.following.analysis import analysis_at
from cbsim.play.following.joining import first_setup, read_start
from cbsim.play.following.learnt import learnt_sentence
from cbsim.play.following.match import FollowedMatch
from cbsim.players.memory import TableMemory
from cbsim.policy.impressions import Impression
from tests.helpers import HAND, STORED, with_small_cards
from tests.play.deals import lines_to_follow, told
from tests.players.tables import BOLD_TABLE, deal_at_table, mean_style, memory_of_table

GAME = load_game()


def joined(game=GAME, opponents=None):
    start = read_start(game, None, None, None)
    return FollowedMatch(
        game, Settings(opponents=opponents, deals=64), 0, start.standing, first_setup(game, start)
    )


def next_lines(match, seed=0):
    return lines_to_follow(deal_at_table(match.deal.game, BOLD_TABLE, match.deal.me, seed), match.deal.me)


def follow(match, deals=1):
    for seed in range(deals):
        for line in next_lines(match, seed):
            match.enter(line)
    return match


def test_the_line_follows_the_players_as_the_deal_moves_round():
    assert follow(joined(), 6).learnt == (
        "Learnt from 6 deals: seat 1 plays like strong; seat 2 calls cautiously and plays like strong; "
        "seat 4 calls boldly and plays mostly by rule of thumb."
    )


def test_the_line_joins_players_who_are_alike_and_leaves_out_those_named():
    memory = memory_of_table(GAME, ("strong",) * 3, 4)
    assert learnt_sentence(GAME, memory, "mixed,casual,mixed", 1).endswith(
        ": seat 1 and seat 3 play like strong."
    )
    assert learnt_sentence(GAME, memory, "casual", 1) is None
    vague = TableMemory((Impression(deals=1),) * 3)
    assert learnt_sentence(GAME, vague, None, 0) == "Learnt from 1 deal: nothing stands out yet."


@pytest.mark.parametrize("name", GAMES)
def test_follow_and_the_page_learn_the_same_from_a_deal(name):
    match = joined(load_game(name))
    log = deal_at_table(match.deal.game, BOLD_TABLE, 0, 0)
    address = told(log, Address(game=name)).next_deal().address
    assert follow(match).memory.deals == 1 and address.learnt == str(match.memory)


@pytest.mark.parametrize("name", GAMES)
def test_small_cards_that_were_not_noted_are_learnt_from_at_any_point(name):
    match = joined(load_game(name))
    play = deal_at_table(match.deal.game, BOLD_TABLE, 0, 0).state.play
    written = with_small_cards(play, 0, random.Random(1), 0.7)
    for line in [*next_lines(match)[: -len(written)], *written[:-1]]:
        match.enter(line)
        if len(match.deal.written) in (7, 14):
            assert match.deal.added_to(match.memory).deals == 1
    match.enter(written[-1])
    assert match.has_small_cards and match.memory.deals == 1


def test_undo_takes_back_what_a_deal_taught_and_it_then_counts_once():
    match = follow(joined(), 2)
    after, last = match.memory, match.undo()
    assert match.memory.deals == 1
    match.enter(last.name)
    assert match.memory == after and after.deals == 2


def test_a_deal_that_is_left_unfinished_teaches_what_was_seen_of_it():
    match = joined()
    match.enter(HAND)
    match.skip_to_next_deal("")
    assert match.learnt is None
    for line in next_lines(match)[:-15]:
        match.enter(line)
    match.skip_to_next_deal("")
    basic, strong, _ = map(mean_style, match.memory.impressions)
    assert match.memory.deals == 1 and basic.play_by_rule > strong.play_by_rule


def test_a_deal_can_be_left_with_an_x_on_the_table_that_advice_would_ask_about():
    match = joined()
    for line in HAND, "3 3 3 3", "2C 3C 5C 7C xH":
        match.enter(line)
    with pytest.raises(cbsim.InputError, match="depends on the x"):
        match.hint()
    match.skip_to_next_deal("")
    assert match.memory.deals == 1


def test_advice_uses_it_until_it_is_forgotten_and_undo_brings_it_back():
    match = follow(joined())
    match.enter(HAND)
    match.enter("3 3 3")
    records = match.records
    assert match.hint().evaluation.opponents == "mixed as learnt"
    match.forget("2")
    assert match.hint().evaluation.opponents == "mixed as learnt,mixed,mixed as learnt"
    match.forget("")
    assert (match.hint().evaluation.opponents, match.learnt, match.records) == ("mixed", None, records)
    with pytest.raises(cbsim.InputError, match="nothing to forget"):
        match.forget("")
    with pytest.raises(cbsim.InputError, match="seat 4 is yours"):
        match.forget("4")
    match.undo()
    match.undo()
    assert match.hint().evaluation.opponents == "mixed as learnt"


def test_nothing_is_learnt_of_a_table_that_the_user_named():
    assert follow(joined(opponents="casual")).memory.deals == 0
    log = deal_at_table(GAME, BOLD_TABLE, 0, 0)
    assert not told(log, Address(opponents="casual")).next_deal().address.learnt


def test_a_stored_address_keeps_what_it_had_learnt():
    address = msgspec.json.decode((STORED / "address-1-learnt.json").read_text(), type=Address)
    analysis = analysis_at(address)
    bold, exact, cautious = map(mean_style, analysis.memory.impressions)
    assert bold.bold > 1 and bold.play_by_rule > 0.9 and abs(exact.bold) < 0.2 and cautious.bold < -0.6
    assert analysis.request().settings.opponents == analysis.memory.opponents(None)


def test_an_address_whose_memory_was_cut_short_names_that_field():
    with pytest.raises(cbsim.InputError, match="cut short") as refusal:
        analysis_at(Address(hand=HAND, learnt="1_3_00"))
    assert refusal.value.field == "learnt"
