"""Following a game that is played elsewhere."""

import json
import re
from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.formats.deal_files import DealFile
from cbsim.games.registry import GAMES, load_game
from cbsim.play.follow import FollowedMatch
from cbsim.play.followed_deal import Need
from cbsim.positions.question import question_of
from cbsim.positions.unnamed_cards import AVERAGED
from cbsim.rules.match import Standing
from cbsim.rules.view import view_of
from tests.formats.played import lines_to_follow
from tests.helpers import flags_of, games, loaded, played_deals, seeds, turns_of

HAND = "Q9753.A4.KQ7.642"
QUICK = "--deals", 64


@pytest.fixture
def follow(cli, typing):
    def call(lines, *flags):
        typing(*lines)
        status, out, err = cli("follow", *flags, *QUICK)
        assert status == 0, err
        return out

    return call


def saved(tmp_path):
    return [json.loads(line) for line in (tmp_path / "cbsim-followed.jsonl").read_text().splitlines()]


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=8)
@given(data=st.data(), seed=seeds, me=st.integers(0, 3))
def test_a_followed_deal_knows_just_what_its_seat_saw_and_is_saved_whole(
    name, data, seed, me, tmp_path_factory
):
    game = data.draw(games(name))
    turns = turns_of(game, played_deals(game, ["casual"] * 4, 32, seed), 0)
    match = FollowedMatch(game, Settings(), me, Standing(), game.rules.public_setup)
    my_views = [view_of(state) for state, action in turns if action and state.to_move == me]
    path = tmp_path_factory.mktemp("followed") / "game.jsonl"
    for line in lines_to_follow(turns, me):
        if match.deal.my_turn:
            view, question = my_views.pop(0), question_of(match.deal.game, match.deal.position)
            assert tuple(map(str, question.actions)) == view.options
            assert sorted(question.position.hand.cards) == sorted(view.hand)
        match.enter(line)
        if match.records and seed % 4 == 0:  # a record that is cut off anywhere can be read
            path.write_text(match.records[0].line())
            assert len(list(DealFile(path))) == 1
    path.write_text(match.records[0].line())
    ((_, record),) = DealFile(path)
    assert not my_views and record.scores == turns[-1][0].result().scores
    assert json.loads(path.read_text())["scores"] == [
        score / game.rules.scoring.unit for score in record.scores
    ]


def test_a_whole_deal_takes_under_250_characters_and_can_be_reviewed(variant, follow, tmp_path):
    game = loaded(variant)
    deals = played_deals(game, ["strong"] * 4, 32, 4)
    turns = next(turns for lane in range(32) if (turns := turns_of(game, deals, lane))[-1][0].play)
    lines, flags = lines_to_follow(turns, 1), [*flags_of(variant), "--seat", "2"]
    out = follow(lines, *flags)
    assert sum(len(line) + 1 for line in lines) < 250
    assert "Total" in out and not re.search("not a legal|cannot have|Nothing on that line", out)
    (player,) = cbsim.review(tmp_path / "cbsim-followed.jsonl", player="you", deals=32).to_dict()["players"]
    assert player["judged"] and player["result"] is not None


def test_it_shows_the_turn_and_the_trick_and_enter_takes_the_advice(follow, tmp_path):
    out = follow(["3 2 3", "4", "5h 9", "k", "", "quit"], HAND, "--seat", 4)
    assert "Seat 1's call" in out and "Your call (Enter for " in out and "Seat 3's card" in out
    assert "On the table: 5H (seat 1), 9H (seat 2)" in out and "AH is your only legal card" in out
    assert "5H 9H KH AH: won by you" in out and saved(tmp_path)[0]["played"] == "5H 9H KH AH"


def test_the_seat_and_the_hand_are_asked_for_until_they_are_right(follow):
    out = follow(["5", "dealer", "AH KH", "Qxxxx.Ax.KQx.xxx", HAND])
    assert "A seat is 1, 2, 3, 4 or dealer" in out and "That is 2 cards, and this deal has 13" in out
    assert "must name every card" in out and "Seat 1's call" in out


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("5h zz", "'ZZ' is not a card"),
        ("5h ah", "AH falls to seat 2, but it is in your hand"),
        ("5h 9 5", "5H was played in trick 1"),
        ("5h 9 k qh", "The QH would be your card, but you do not hold it"),
        ("5h 9 k x", "The x would be your card, so name it"),
        ("5h 9 j 4", "must beat JH"),
        ("k", "A lead needs its suit"),
        ("5" * 3000, "the limit is 2,000"),
    ],
)
def test_a_bad_line_changes_nothing_and_is_asked_again(follow, tmp_path, line, cause):
    out = follow(["3 2 3 4", line, "6h"], HAND, "--seat", 4)
    assert cause in out and saved(tmp_path)[0]["played"] == "6H"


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


def test_an_x_is_taken_and_owned_up_to(follow, tmp_path):
    out = follow(["3 2 3 4 5h x k a"], HAND, "--seat", 4)
    assert AVERAGED in " ".join(out.split()) and "The record has each x" in out


def test_the_match_score_and_the_seats_carry_on(follow, tmp_path):
    game = load_game("callbreak", "app")
    first, second = (turns_of(game, played_deals(game, ["strong"] * 4, 32, 2), lane) for lane in range(2))
    lines = lines_to_follow(first, 0) + lines_to_follow(second, 3)
    out = follow(
        lines, "--seat", 1, "--rules", "app", "--round", "4/5", "--scores", "me=90,next=1,across=2,prev=3"
    )
    one, two = saved(tmp_path)
    totals = [round(before + score, 1) for before, score in zip([90, 1, 2, 3], one["scores"], strict=True)]
    assert (two["round"], two["players"][3], two["totals"]) == (5, "you", totals[1:] + totals[:1])
    assert one["players"][1:] == two["players"][:3] == ["next", "across", "previous"]
    assert "Deal 5 of 5. You are seat 4" in out and "You finish first" in out


def test_with_no_match_in_the_rules_deals_go_on_and_next_leaves_one(follow, tmp_path):
    out = follow(["3 2", "next 3.1 -2 4 4", HAND], HAND, "--seat", 3)
    assert "Deal 2. You are seat 2" in out and "Totals: seat 1 -2, you 4, seat 3 4, seat 4 3.1" in out
    assert [record["scores"] for record in saved(tmp_path)] == [None, None]


def test_a_bare_round_ends_no_match_where_the_rules_have_none(follow):
    out = follow(["next 3 3 3 3", "next"], "--seat", 3, "--round", 2, "--scores", "1,2,3,4")
    assert "Deal 4. You are seat 1" in out and "You finish" not in out


def test_totals_given_to_next_bring_their_bags_and_may_end_the_match(follow, tmp_path):
    out = follow(["next us=148,them=93", HAND, "next us=512,them=93"], "--game", "spades", "--seat", 2)
    assert saved(tmp_path)[0]["bags"] == [8, 3, 8, 3] and "Your side wins" in out


def test_next_asks_for_bags_that_the_totals_hide(follow, tmp_path):
    lines = ["next 148 93", "next 148 93 bags 2 1", HAND]
    out = follow(lines, "--game", "spades", "--rule", "bag-limit=7", "--seat", 1)
    assert "as in next 148 93 bags" in " ".join(out.split()) and saved(tmp_path)[0]["bags"] == [1, 2, 1, 2]


def test_oh_hell_with_scores_takes_its_round_from_the_hand(follow):
    out = follow(["AKQJT98.AKQJ..", "next"], "--game", "ohhell", "--seat", 1, "--scores", "13,2,3,14")
    assert "Deal 2 of 23" in out and "Deal 3 of 23" in out


def test_hearts_goes_on_from_the_direction_given(follow):
    out = follow(["next", "next"], "--game", "hearts", "--seat", 1, "--direction", "across")
    assert re.findall(r"Passing \w+|No pass", out) == ["Passing across", "No pass", "Passing left"]


def test_a_card_outranks_meld_that_was_overlooked():
    match = FollowedMatch(load_game("pinochle"), Settings(), 1, Standing(), {})
    for line in "AJ9.K9.TQ9.TKJ9", "32 p p p hearts", "none", "", "":
        match.enter(line)
    assert match.deal.need is Need.ACTION
    (entry,) = match.enter("9h")
    assert "meld noted for seat 1" in entry.after.notes[0] and match.deal.position.meld[0] is None


def test_bad_flags_are_refused_before_anything_is_asked(cli, typing):
    for flags in ["--opponents", "nobody"], ["--objective", "fun"], ["--game", "hearts", "--direction", "up"]:
        typing()
        status, out, err = cli("follow", *flags)
        assert (status, out) == (2, "") and "unknown" in err


@pytest.mark.parametrize(
    ("flags", "lines", "said"),
    [
        (["--game", "spades"], ["nil"], "The preset nil allows it"),
        (["--game", "whist"], ["hearts"], "Give the card that was turned, such as 9H"),
        ([], ["3 2 3 4 2s", "hint", "why 7"], "\n- "),
        ([], ["hint"], "It is not your turn"),
    ],
)
def test_near_misses_get_a_useful_answer(follow, flags, lines, said):
    out = follow(lines, HAND, "--seat", 2, *flags)
    assert said in out and "not a legal" not in out


def test_meld_is_asked_for_as_cards(follow):
    out = follow(["32 p p p h", "12", "0"], "AJ9.K9.TQ9.TKJ9", "--game", "pinochle", "--seat", 2)
    assert "not as the number '12'" in out and "Seat 3's meld" in out


WORDS = [
    "3",
    "0",
    "nil",
    "p",
    "order",
    "alone",
    "h",
    "25",
    "250",
    "x",
    "xh",
    "xs",
    "k",
    "10",
    "2c",
    "qs",
    "ah",
    "9h",
    "jd",
    "1s",
    "none",
    "of",
    "ace",
    ",",
    "♥",
    "...",
    "-",
    "5h9h",
    "é",
    "4:h",
]


@pytest.mark.parametrize("name", GAMES)
@settings(max_examples=15)
@given(data=st.data(), seed=seeds, me=st.integers(0, 3))
def test_any_line_is_taken_or_refused_and_undo_restores_the_deal(name, data, seed, me):
    game = load_game(name)
    match = FollowedMatch(game, Settings(), me, Standing(), {})
    lines = lines_to_follow(turns_of(game, played_deals(game, ["casual"] * 4, 32, seed), 0), me)
    for line in lines[: data.draw(st.integers(1, len(lines)))]:
        before, typed = match.deal, data.draw(st.lists(st.sampled_from(WORDS), max_size=3))
        with suppress(cbsim.InputError):
            for _ in match.enter(" ".join(typed)):
                match.undo()
        assert match.deal is before
        match.enter(line)


@pytest.mark.parametrize(
    ("choice", "calls"), [(["blind-nil", HAND], "blind-nil"), (["look", HAND, "4"], "4")]
)
def test_a_blind_nil_is_weighed_before_the_hand_is_asked_for(follow, tmp_path, choice, calls):
    out = follow(
        ["...", "3 3", *choice], "--game=spades", "--rules=app", "--scores=us=370,them=480", "--seat=3"
    )
    assert out.index("blind bid first") < out.index("Your choice (Enter for ") < out.index("Your hand: ")
    (record,) = saved(tmp_path)
    assert record["calls"] == ["3", "3", calls] and len(record["hands"][2].split()) == 13
