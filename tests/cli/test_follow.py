"""The dialogue of `cbsim follow`. The rules of following are tested in tests/play/following."""

import json
import re

import pytest

import cbsim
from cbsim.games.registry import load_game
from cbsim.positions.averaging_small_cards import AVERAGED
from tests.play.deals import HAND, lines_to_follow, random_deal
from tests.players.tables import BOLD_TABLE, deal_at_table


@pytest.fixture
def follow(cli, typing):
    def call(lines, *flags):
        typing(*lines)
        status, out, err = cli("follow", *flags, "--deals", 64, "--opponents", "basic", "--me", "basic")
        assert status == 0, err
        return out + err

    return call


def saved(tmp_path):
    return [json.loads(line) for line in (tmp_path / "cbsim-followed.jsonl").read_text().splitlines()]


def test_it_shows_the_turn_and_the_trick_and_enter_takes_the_advice(follow, tmp_path):
    out = follow(["3 2 3", "4", "5h 9", "k", "", "quit"], HAND, "--seat", 4)
    assert "Seat 1's call" in out and "Your call (Enter for " in out and "Seat 3's card" in out
    assert "On the table: 5H (seat 1), 9H (seat 2)" in out and "AH is your only legal card" in out
    assert "5H 9H KH AH: won by you" in out and saved(tmp_path)[0]["played"] == "5H 9H KH AH"


def test_the_seat_and_the_hand_are_asked_for_until_they_are_right(follow):
    out = follow(["5", "dealer", "AH KH", HAND])
    assert "A seat is 1, 2, 3, 4 or dealer" in out and "That is 2 cards, and this deal has 13" in out
    assert "Seat 1's call" in out


def test_a_bad_line_changes_nothing_and_is_asked_again(follow, tmp_path):
    out = follow(["3 2 3 4", "5h ah", "6h"], HAND, "--seat", 4)
    assert "it is in your hand" in out and "Nothing on that line was taken." in out
    assert saved(tmp_path)[0]["played"] == "6H"


def test_undo_takes_back_one_entry_or_several(follow, tmp_path):
    out = follow(["3 2 3 4 5h 9h", "undo", "th q", "undo 4", "5", "6h"], HAND, "--seat", 4)
    assert "Took back 9H." in out and "Took back QH, TH, 5H, 4." in out
    (record,) = saved(tmp_path)
    assert (record["calls"], record["played"]) == (["3", "2", "3", "5"], "6H")
    assert "nothing to take back" in follow(["undo"], "--seat", 1)


def test_why_explains_the_advice_or_the_last_choice(follow):
    out = follow(["why", "3 2 3", "why 8", "7", "why"], HAND, "--seat", 4)
    assert "no choice to make yet" in out and "better than calling 8" in out
    assert "Your last choice" in out and "better than calling 7" in out


def test_hint_and_why_serve_the_play_too_and_help_lists_them(follow):
    out = follow(["hint", "3 2 3 4 2s", "hint", "why 7", "help"], HAND, "--seat", 2)
    assert "It is not your turn" in out and out.count("Play ") == 2 and "not a legal" not in out
    assert "7S" in out.rpartition("Your card")[0].partition("\n- ")[2] and "- undo takes back" in out


def test_an_x_is_taken_and_owned_up_to(follow):
    out = follow(["3 2 3 4 5h x k a"], HAND, "--seat", 4)
    assert AVERAGED in " ".join(out.split()) and "The record has each x" in out


def test_a_match_is_scored_to_its_end_and_can_be_reviewed(follow, tmp_path):
    lines = [
        "3 2",
        "next me=90,next=1,across=2,prev=3",
        *lines_to_follow(random_deal(load_game(), seed=1), 3),
    ]
    out = follow(lines, HAND, "--seat", 1, "--rules", "app", "--round", "4/5")
    first, last = saved(tmp_path)
    assert (first["scores"], last["round"], last["totals"]) == (None, 5, [1, 2, 3, 90])
    assert (first["players"][0], last["players"]) == ("you", ["next", "across", "previous", "you"])
    assert "Deal 5 of 5. You are seat 4" in out and "Totals: seat 1 1, seat 2 2, seat 3 3, you 90." in out
    assert out.index("Called  Won") < out.index("You called") < out.index("You finish first")
    review = cbsim.review(tmp_path / "cbsim-followed.jsonl", player="you", deals=32, opponents="basic")
    (player,) = review.to_dict()["players"]
    assert player["judged"] and player["result"] is not None


def test_hearts_asks_for_the_pass_the_cards_received_and_the_leader(follow, tmp_path):
    lines = ["qs ah kd", "2s 2h 2d", "3", "2c"]
    out = follow(lines, "Q9753.A4.KQ7.643", "--game", "hearts", "--seat", 2, "--direction", "across")
    assert "Passing across." in out and "The cards that came to you" in out and "You get 2S 2H 2D." in out
    assert "Which seat leads 2C (the one after you is 3)" in out and "Seat 4's card" in out
    assert saved(tmp_path)[0]["passed"] == ["", "QS AH KD", "", "2S 2H 2D"]


def test_a_turned_card_is_asked_for_unless_a_flag_gave_it(follow):
    flags = HAND, "--game", "whist", "--seat", 2
    assert "The card turned up" in follow([], *flags)
    out = follow([], *flags, "--turned", "9H")
    assert "The card turned up" not in out and "hearts are trumps" in out


def test_meld_is_asked_for_seat_by_seat_and_a_card_that_belies_it_draws_a_warning(follow):
    out = follow(
        ["32 p p p hearts", "none", "", "", "9h"], "AJ9.K9.TQ9.TKJ9", "--game", "pinochle", "--seat", 2
    )
    assert re.findall(r"(Seat .|Partner)'s meld", out) == ["Seat 1", "Seat 3", "Partner"]
    assert "Warning: 9H does not fit the meld noted for seat 1" in out


def test_bad_flags_are_refused_before_anything_is_asked(cli, typing):
    for flags in ["--opponents", "nobody"], ["--objective", "fun"], ["--game", "hearts", "--direction", "up"]:
        typing()
        status, out, err = cli("follow", *flags)
        assert (status, out) == (2, "") and "unknown" in err


@pytest.mark.parametrize(
    ("choice", "calls"), [(["blind-nil", HAND], "blind-nil"), (["look", HAND, "4"], "4")]
)
def test_a_blind_nil_is_weighed_before_the_hand_is_asked_for(follow, tmp_path, choice, calls):
    out = follow(
        ["...", "3 3", *choice], "--game=spades", "--rules=app", "--scores=us=370,them=480", "--seat=3"
    )
    assert (
        out.index("blind bid first")
        < out.index("still face down")
        < out.index("Your choice (Enter for ")
        < out.index("Your hand: ")
    )
    (record,) = saved(tmp_path)
    assert record["calls"] == ["3", "3", calls] and len(record["hands"][2].split()) == 13


EUCHRE = "9H AD TD AC TC", "--game=euchre"


@pytest.mark.parametrize(
    ("flags", "lines", "news"),
    [
        ([*EUCHRE, "--seat=3"], ["JS", "p p p p", "H"], "Hearts are trumps"),
        ([*EUCHRE, "--seat=1"], ["JS", "p p p p", "h"], "Hearts are trumps"),
        (["AJ9.K9.TQ9.TKJ9", "--game=pinochle", "--seat=1"], ["32 p p p", "H"], "You name hearts."),
        ([*EUCHRE, "--seat=3"], ["JH", "p p p p", "H"], "cannot have called 'H'"),
    ],
)
def test_h_is_hearts_and_not_hint_where_a_suit_is_named(follow, flags, lines, news):
    assert news in follow(lines, *flags)


def test_h_and_u_are_hint_and_undo_where_they_can_be_nothing_else(follow):
    out = follow(["3", "h", "u"], HAND, "--seat", 2)
    assert out.count("It is made") == 2 and "Took back 3." in out


def test_it_says_what_it_has_learnt_and_advises_again_once_that_is_forgotten(cli, typing):
    first_deal = lines_to_follow(deal_at_table(load_game(), BOLD_TABLE, 0, 0), 0)
    typing(*first_deal, HAND, "3 3 3", "forget", "undo")
    status, out, err = cli("follow", "--seat", 1, "--deals", 32, "--plan", "off")
    assert status == 0, err
    with_memory, forgotten, taken_back = re.split("Forgotten. Learning starts again|Took back forget", out)
    assert "Learnt from 1 deal: " in with_memory and "plays like strong" in " ".join(with_memory.split())
    assert re.search(r"Call \d", forgotten) and re.search(r"Call \d", taken_back)
