"""A followed deal knows what its seat saw, under every game's rules. Nothing here asks for advice."""

import json
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.games.registry import GAMES, load_game
from cbsim.play.following.address import address_of
from cbsim.play.following.analysis import analysis_at
from cbsim.play.following.deal import FollowedDeal, Need
from cbsim.play.following.entries import read_entries
from cbsim.play.following.prompts import next_choice, next_prompt
from cbsim.positions.question import question_of
from cbsim.rules.match import Standing
from cbsim.rules.view import view_of
from tests.helpers import games, loaded, seeds
from tests.play.deals import HAND, lines_to_follow, random_deal

SEEN = "seat", "hand", "calls", "played", "played_by", "options", "trump", "turned", "passed", "received"


def new_deal(game, me):
    return FollowedDeal(game, Standing.start(game.rules.seating), me)


def after(deal, *lines):
    for line in lines:
        *_, (_, _, deal) = read_entries(line, deal)
    return deal


def seen_in(view):
    return {part: getattr(view, part) for part in SEEN}


def follow_and_check(game, log, me):
    """Follow a deal to its end, and return it after each line. On our turns it must show what we saw."""
    deals = [new_deal(game, me)]
    views = [view_of(state) for state, _ in log.turns if state.to_move == me]
    for line in lines_to_follow(log, me):
        deal = deals[-1]
        assert next_prompt(deal, None)
        if deal.my_turn:
            assert seen_in(view_of(deal.state)) == seen_in(views.pop(0))
        deals.append(after(deal, line))
    assert not views and deals[-1].need is Need.NOTHING and deals[-1].log.result() == log.result()
    return deals


def test_a_deal_is_followed_saved_and_given_an_address_under_any_rules(variant, read_deals):
    game = loaded(variant)
    log = random_deal(game, seed=1)
    me = next((state.to_move for state, action in log.turns if action.cards), 0)  # who exchanges, if any does
    deals = follow_and_check(game, log, me)
    assert sum(len(line) + 1 for line in lines_to_follow(log, me)) < 250

    my_turns = [deal for deal in deals if deal.my_turn]
    before_play = [deal for deal in my_turns if not deal.state.play]
    for deal in *before_play, my_turns[len(before_play) + 1]:
        view = view_of(deal.state)
        assert tuple(map(str, question_of(deal.game, deal.position).actions)) == view.options
        analysis = analysis_at(address_of(deal.log, me, Settings()))
        assert seen_in(view_of(analysis.deal.state)) == seen_in(view)
        assert analysis.request().question.decision == view.decision

    cut_short = [deal for deal in deals if deal.log and len(deal.written) < 2]
    (*unfinished, whole), _ = read_deals("".join(deal.record.line() for deal in [*cut_short, deals[-1]]))
    assert [record.scores for record in unfinished] == [None] * len(cut_short)
    assert whole.scores == log.result().scores
    unit = game.rules.scoring.unit
    assert json.loads(deals[-1].record.line())["scores"] == [score / unit for score in whole.scores]


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=2)
@given(data=st.data(), seed=seeds, me=st.integers(0, 3))
def test_any_seat_can_follow_any_deal(name, data, seed, me):
    game = data.draw(games(name))
    follow_and_check(game, random_deal(game, seed), me)


@pytest.mark.parametrize("name", GAMES)
def test_the_page_offers_the_card_that_was_really_played_and_takes_any_that_it_offers(name):
    game = load_game(name)
    log = random_deal(game, seed=2)
    for index in range(len(log.before_play.actions) + 1, len(log.actions), 13):  # each place in a trick
        analysis = analysis_at(address_of(log.up_to(index), 1, Settings()))
        offered = next_choice(analysis.deal).cards
        assert str(log.actions[index]) in offered
        assert analysis.after(offered[-1]).moves[-1] == offered[-1]


WORDS = "3 0 nil p order alone h 25 250 x xh xs k 10 2c qs ah 9h jd 1s none of ace , ♥ ... - 5h9h é 4:h"


@pytest.mark.parametrize("name", GAMES)
def test_any_line_is_taken_or_refused_with_a_cause(name):
    game = load_game(name)
    deals = [new_deal(game, 1)]
    for line in lines_to_follow(random_deal(game, seed=3), 1)[:14]:
        deals.append(after(deals[-1], line))

    @settings(max_examples=25)
    @given(st.sampled_from(deals), st.lists(st.sampled_from(WORDS.split()), max_size=3))
    def enter(deal, words):
        with suppress(cbsim.InputError):
            for entry in read_entries(" ".join(words), deal):
                assert entry.deal != deal

    enter()


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5h zz", "'ZZ' is not a card"),
        ("5h ah", "AH would be played by seat 2, but it is in your hand"),
        ("5h 9 5", "5H was played in trick 1"),
        ("5h 9 k qh", "the QH would be your card, but you do not hold it"),
        ("5h 9 k x", "would be your card, so name it"),
        ("5h 9 j 4", "must beat JH"),
        ("k", "a lead needs its suit"),
        pytest.param("5" * 3000, "the limit is 2,000", id="too long"),
    ],
)
def test_an_impossible_card_is_refused_with_its_cause(line, cause):
    deal = after(new_deal(load_game(), 3), HAND, "3 2 3 4")
    with pytest.raises(cbsim.InputError, match=cause):
        after(deal, line)


@pytest.mark.parametrize(
    ("name", "lines", "cause"),
    [
        ("callbreak", ["AH KH"], "that is 2 cards, and this deal has 13"),
        ("callbreak", ["Qxxxx.Ax.KQx.xxx"], "must name every card"),
        ("spades", [HAND, "nil"], "The preset nil allows it"),
        ("whist", [HAND, "hearts"], "give the card that was turned, such as 9H"),
        ("whist", [HAND, "AH"], "AH is in your hand, so it was not turned up"),
        ("hearts", [HAND, "qs ah kd", "2s 2h"], "3 cards came to you, not 2"),
        ("hearts", [HAND, "qs ah kd", "2s 2h 4c"], "4C cannot have come to you"),
        ("hearts", [HAND, "qs ah kd 2s"], "the line must end before '2s'"),
        ("hearts", ["Q9753.A4.KQ7.643", "qs ah kd", "2s 2h 2d", "2"], "you do not hold 2C"),
        ("pinochle", ["AJ9.K9.TQ9.TKJ9", "32 p p p h", "12"], "not as the number '12'"),
    ],
)
def test_a_near_miss_gets_a_useful_answer(name, lines, cause):
    deal = after(new_deal(load_game(name), 1), *lines[:-1])
    with pytest.raises(cbsim.InputError, match=cause):
        after(deal, lines[-1])


def test_whoever_was_passed_the_two_of_clubs_is_known_to_lead():
    deal = after(new_deal(load_game("hearts"), 1), HAND, "2c 4c 6c", "2s 2h 2d")
    assert (deal.need, deal.state.to_move) == (Need.ACTION, 2)


def test_a_later_card_can_change_what_an_x_was_taken_for():
    deal = after(new_deal(load_game(), 0), HAND, "3 2 3 4 ah x 9 t")
    guess = deal.log.played[1]
    deal = after(deal, f"4h k {guess}")
    assert deal.written[1] == "xH" and deal.log.played[1] != guess == deal.log.played[-1]


def test_a_card_outranks_meld_that_was_overlooked():
    deal = after(new_deal(load_game("pinochle"), 1), "AJ9.K9.TQ9.TKJ9", "32 p p p hearts", "none", "", "")
    assert deal.need is Need.ACTION and deal.position.meld[0] == ()
    deal = after(deal, "9h")  # the nine of trumps is a meld
    assert "meld noted for seat 1" in deal.notes[0] and deal.position.meld[0] is None
