"""Following a match from deal to deal: joining it, moving on, and taking entries back."""

import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import load_game
from cbsim.play.following.joining import first_setup, read_start
from cbsim.play.following.match import FollowedMatch, heading_of
from tests.play.deals import HAND, lines_to_follow, random_deal


def joined(name="callbreak", rules=None, seat=0, scores=None, round=None, **parts):
    game = load_game(name, rules)
    start = read_start(game, scores, round, None, **parts)
    return FollowedMatch(game, Settings(), seat, start.standing, first_setup(game, start))


def test_nothing_on_a_line_is_taken_if_any_of_it_is_refused():
    match = joined(seat=3)
    match.enter(HAND)
    before = match.deal
    with pytest.raises(cbsim.InputError, match="it is in your hand"):
        match.enter("3 2 3 4 5h ah")
    assert match.deal is before


def test_undo_goes_back_into_the_deal_before_and_reopens_a_match_that_was_over():
    match = joined(rules="rounds=2", round="2/2")
    *lines, last_card = lines_to_follow(random_deal(match.deal.game, seed=1), 0)
    for line in lines:
        match.enter(line)
    before, scoreboard = match.deal, match.scoreboard
    match.enter(last_card)
    assert match.placing.deals == 2 and match.records[-1].scores
    with pytest.raises(cbsim.InputError, match="the match is over"):
        match.enter(HAND)
    assert match.undo().name == last_card
    assert match.deal is before and match.scoreboard is scoreboard and match.placing is None


def test_with_no_match_in_the_rules_deals_go_on_and_one_can_be_left_unfinished():
    match = joined(seat=2)
    match.enter(HAND)
    match.skip_to_next_deal("3.1 -2 4 4")
    match.enter(HAND)
    assert heading_of(match.deal) == "Deal 2. You are seat 2." and match.deal.standing.totals == (
        -20,
        40,
        40,
        31,
    )
    assert [record.scores for record in match.records] == [None, None]


def test_a_bare_round_ends_no_match_where_the_rules_have_none():
    match = joined(seat=2, round="2", scores="1,2,3,4")
    match.skip_to_next_deal("3 3 3 3")
    match.skip_to_next_deal("")
    assert (heading_of(match.deal), match.placing) == ("Deal 4. You are seat 1.", None)


def test_the_totals_of_a_skipped_deal_bring_their_bags_and_may_end_the_match():
    match = joined("spades", seat=1)
    match.skip_to_next_deal("us=148,them=93")
    assert match.deal.standing.bags == (8, 3, 8, 3)
    match.skip_to_next_deal("us=512,them=93")
    assert match.placing.win_share == 1


def test_bags_that_the_totals_hide_are_asked_for_in_the_words_of_the_prompt():
    match = joined("spades", "bag-limit=7")
    with pytest.raises(cbsim.InputError, match=r"as in next 148 93 bags 1,0\."):
        match.skip_to_next_deal("148 93")
    match.skip_to_next_deal("148 93 bags 2 1")
    assert match.deal.standing.bags == (1, 2, 1, 2)


def test_oh_hell_with_scores_takes_its_round_from_the_hand():
    match = joined("ohhell", scores="13,2,3,14")
    assert heading_of(match.deal) is None
    match.enter("AKQJT98.AKQJ..")
    assert heading_of(match.deal).startswith("Deal 2 of 23")
    match.skip_to_next_deal("")
    assert heading_of(match.deal).startswith("Deal 3 of 23")


@pytest.mark.parametrize("start", [{"direction": "across"}, {"scores": "26,13,13,0"}])
def test_hearts_goes_on_from_the_pass_that_is_given_or_that_the_scores_show(start):
    match, directions = joined("hearts", **start), []
    for _ in range(3):
        directions.append(match.deal.game.rules.direction)
        match.skip_to_next_deal("")
    assert directions == ["across", "none", "left"]
