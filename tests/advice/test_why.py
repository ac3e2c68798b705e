"""Explanations, on positions that are built so that the reason is known."""

import json
import re

import pytest

import cbsim
from cbsim.formats.deals.files import DealFile
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.actions import names_of
from tests.helpers import HAND, positions_of


def why(hand, **position):
    advice = cbsim.advise(hand, **{"why": True, "deals": 4000, "opponents": "strong"} | position)
    return advice.best, " ".join(advice.why["reasons"]), advice.why


def figures(pattern, text):
    found = re.search(pattern.replace("#", r"([-+]?\d+(?:\.\d+)?)"), text)
    assert found, text
    return [float(figure) for figure in found.groups()]


def test_drawing_the_last_trump_saves_a_winner_from_a_ruff():
    ending = {"game": "whist", "turned": "3S", "seat": 1, "won": "3,3,3,2", "known": "2:2S 3C", "void": "2:H"}
    best, reasons, _ = why("AS AH", unseen="2H 3H 4C 5C", versus="AH", **ending)
    assert best == "AS"
    assert figures("After AS you take # more tricks, all in hearts", reasons) == [1]
    assert figures("loses # tricks to ruffs, against # after AH", reasons) == [0, 1]


def test_a_finesse_turns_on_the_king():
    """Third to play holds AQ, and the queen wins unless the king is behind it."""
    ending = {"game": "whist", "turned": "3S", "seat": 3, "won": "3,3,3,2", "trick": "2H 3H", "known": "1:4C"}
    _, reasons, found = why("AH QH", unseen="KH 5H 6H", only="AH,QH", **ending)
    chance, *_ = figures(r"seat [24] holds KH \(#% of deals\)", reasons)
    assert "on KH" in reasons and found["cards"][0] == "KH" and min(abs(chance - 33), abs(chance - 67)) < 4


def test_the_break_that_matters_is_named_with_its_true_chance():
    """Seat 2 has the last trump and one of five other cards. It can ruff unless that is one of two hearts."""
    ending = {"game": "whist", "turned": "3S", "seat": 1, "won": "3,3,3,2", "known": "2:2S"}
    _, reasons, _ = why("AS AH", unseen="2H 3H 2C 3C 4C", **ending)
    (chance,) = figures(r"hearts break. When seat 2 has none left \(#% of deals\), AS is better", reasons)
    assert chance == pytest.approx(60, abs=2.5) and "otherwise they come to the same" in reasons


def test_a_call_is_explained_by_what_it_wins_and_risks(no_flips):
    best, reasons, _ = why(HAND, versus=6, opponents="mixed")
    made, wins, loses = figures("6 is made #% of the time, and scores # when it is made and # when", reasons)
    assert best == "4" and 20 < made < 30 and (wins, loses) == (6, -6)
    assert sum(figures("# in spades, # in diamonds and # in hearts", reasons)) == pytest.approx(4.9, abs=0.15)


def test_ducking_in_hearts_is_explained_by_the_queen():
    ending = {"game": "hearts", "seat": 4, "won": "3,3,3,2", "points": "4,4,3,2", "trick": "5S QS 7S"}
    best, reasons, _ = why("KS 2S", unseen="3D 4D 5D", **ending)
    assert best == "2S" and "you take QS 0% of the time, against 100% after KS" in reasons


def test_a_card_that_sets_a_rival_is_explained_by_that_call():
    ending = {"seat": 1, "calls": "2,4,3,2", "won": "3,3,3,2", "known": "2:2S 3C"}
    best, reasons, _ = why("AS AH", unseen="2H 3H 4C 5C", **ending)
    assert best == "AS" and "seat 2's call of 4 is made 0% of the time, against 100% after AH" in reasons


def test_a_thin_order_in_euchre_is_explained_by_being_euchred(no_flips):
    best, reasons, _ = why("QS 9S AH 9H QD", game="euchre", turned="AC", versus="order")
    passing, ordering = figures("your side is euchred #% of the time, against #% if you order it up", reasons)
    assert best == "pass" and passing < 20 < 60 < ordering


def test_every_flip_is_a_small_change_that_advice_agrees_with():
    best, _, found = why(HAND, opponents="mixed")
    assert best == "4" and len(found["flips"]) == 3
    for flip in found["flips"]:
        assert set(flip["hand"].split()) ^ set(HAND.split()) == {*flip["out"], *flip["in"]}
        assert (
            len(flip["out"]) == 1 and cbsim.advise(flip["hand"], only="3,4", deals=30_000, seed=9).best == "3"
        )


def test_a_hand_that_no_change_flips_says_so(cli):
    status, out, _ = cli("advise", "AKQJT98.AK.AK.AK", "--versus", 1, "--only", "2", "--deals", 200, "--full")
    assert status == 0 and "No change of up to 3 cards was found that makes 1" in out


def test_with_nothing_to_choose_it_says_so():
    position = {"calls": "3,2,3,4", "seat": 4}
    _, reasons, found = why(HAND, played="5H 9H KH", **position)
    assert (reasons, found["versus"], found["examples"]) == (
        "There is nothing to weigh against AH.",
        None,
        [],
    )
    assert "do just the same" in why(HAND, played="5H 9H KH AH", only="KD,QD", versus="QD", **position)[1]


def test_versus_the_best_option_itself_falls_back_on_the_runner_up(no_flips):
    assert why(HAND, versus="4", opponents="mixed")[2]["versus"] == "3"


@pytest.mark.parametrize(
    ("versus", "cause"), [("9", "not a legal call"), ("3,5", "one option"), ("", "at least one")]
)
def test_a_bad_option_is_refused(versus, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        why(HAND, versus=versus)


# Each game, and the rules that add a redeal, a nil, or a decision of their own.
@pytest.mark.parametrize(
    ("game", "rules"),
    [
        *((name, "standard") for name in GAMES),
        ("callbreak", "bhoos"),
        ("spades", "app"),
        ("euchre", "defend-alone=on"),
    ],
)
def test_every_decision_is_explained_with_figures_and_with_examples_that_replay(
    game, rules, tmp_path, no_flips
):
    for decision, (_, _, view, _) in positions_of(load_game(game, rules).for_round(5)).items():
        advice = cbsim.advise(view, why=True, deals=96, only=[view.options[0], view.options[-1]])
        found = advice.why
        figures_start = 1 if found["ideas"] else 0
        assert all(re.search(r"\d", reason) for reason in found["summary"][figures_start:])
        assert found["reasons"][: len(found["summary"])] == found["summary"]
        assert ("flips" in found) == (decision != "card")
        if not found["examples"]:
            assert "the same" in " ".join(found["reasons"])
            continue
        path = tmp_path / "examples.jsonl"
        path.write_text("".join(json.dumps(record) + "\n" for record in found["examples"]))
        for (number, record), written in zip(DealFile(path), found["examples"], strict=True):
            unit = record.game.rules.scoring.unit
            assert [score / unit for score in record.scores] == written["scores"]
            choices = names_of(
                action for state, action in record.log.known_turns if state.to_move == view.seat - 1
            )
            assert (advice.best, found["versus"])[(number - 1) % 2] in choices
            assert record.played[: len(view.played)] == view.played


@pytest.mark.parametrize(
    "position",
    [
        ["Qxxxx.Ax.KQx.xxx"],
        ["AH 4H KD QD 7D ...", "--calls", "3"],
        [HAND, "--calls", "2,2,2", "--scores", "me=10,next=12.5,across=8,prev=7"],
        [HAND, "--game", "hearts", "--only", "QS AH KD,QS AH 4H"],
        ["QS 9S 4H", "--seat", 1, "--calls", "3,2,3,4", "--won", "3,2,2,3", "--unseen", "K2.J85.T3.65"],
        ["JH JD AS KC 9C", "--game", "euchre", "--turned", "9H", "--calls", "pass"],
    ],
)
def test_the_screen_has_reasons_and_examples_within_80_columns(cli, monkeypatch, position, no_flips):
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("FORCE_COLOR", "1")
    monkeypatch.setenv("TERM", "xterm")
    status, out, _ = cli("advise", *position, "--examples", "--full", "--deals", 300)
    lines = re.sub(r"\x1b\[[\d;]*m", "", out).splitlines()
    assert status == 0 and any(line.startswith("- ") for line in lines)
    assert any(line.startswith("A deal that favours") for line in lines)
    assert max(map(len, lines)) <= 80


def test_a_trick_taken_from_partner_is_no_reason():
    played = "TH JH 9H 9C TD AD 9S 9D JS AS QH TS"
    position = {
        "game": "euchre",
        "seat": 4,
        "calls": "pass,pass,pass,order",
        "turned": "9S",
        "discarded": "KD",
    }
    best, reasons, _ = why("KS KC", played=played, versus="KC", opponents="mixed", **position)
    assert best == "KS" and "by ruffing" not in reasons and "all five tricks" in reasons


def test_a_bid_that_is_never_made_has_no_score_for_making_it(no_flips):
    assert "8 is made 0% of the time, and scores -8.0." in why("J942.K3.T6.Q9864", versus=8)[1]


@pytest.mark.parametrize(
    ("hand", "position", "needed"),
    [
        (
            "AK9.9..9",
            {"game": "euchre", "rules": "need-trump=on", "turned": "AC", "versus": "order-alone"},
            "C",
        ),
        ("KQ9.ATKQJ9.AJ.T", {"game": "pinochle", "rules": "marriage=on", "bids": "25,p,p,p"}, "QS"),
    ],
)
def test_no_change_is_offered_that_would_make_an_option_illegal(hand, position, needed):
    flips = cbsim.advise(hand, why=True, deals=100, **position).why["flips"]
    assert all(needed in flip["hand"] for flip in flips)
