"""Choosing house rules: what is refused, what is suggested, and what files say of them."""

import re

import pytest

import cbsim
from cbsim.errors import Setting
from cbsim.games.registry import GAMES, load_game
from tests.helpers import HAND

PINOCHLE_HAND = "KQ9.ATKQJ9.AJ.T"


@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("spades", {"nil": "on", "blind-nil": "on"}),
        ("hearts", {"moon": "add"}),
        ("euchre", {"stick-the-dealer": "on"}),
        ("ohhell", {"hook": "on", "hands": "10-1-10", "zero": "plain"}),
        ("pinochle", {"pass-cards": "4"}),
        ("whist", {"target": "7"}),
    ],
)
def test_the_app_preset_changes_just_these_rules(name, changes):
    assert load_game(name, "app").rules.house.values == load_game(name).rules.house.values | changes


@pytest.mark.parametrize(
    ("name", "rules", "named"),
    [
        ("callbreak", "max-call=2 min-total=9", "min-total=9 .* max-call=2"),
        ("callbreak", "max-call=7 big-call-bonus=wins", "big-call-bonus=wins .* max-call=7"),
        ("callbreak", "overtrick-limit=0", "overtrick-limit must be from 1"),
        ("callbreak", "big-call-bonus=lots", "off, on, wins or a number"),
        ("spades", "blind-nil=on", "blind-nil=on needs nil=on"),
        ("spades", "app nil=off", "blind-nil=on needs nil=on"),
        ("spades", "bag-limit=1 bag-penalty=1000", "bag-limit=1 with bag-penalty=1000"),
        ("hearts", "passes=left,up", "passes is a list of left, right"),
        ("ohhell", "hands=14-1", "hands is a run of sizes from 1 to 13"),
        ("whist", "honours=on trump=none", "honours=on .* trump=none"),
        ("pinochle", "scale=10 min-bid=25", "scale=10.* min-bid=25"),
        ("pinochle", "min-bid=250", "add --rule scale=10"),
        ("pinochle", "scale=10 min-bid=255", "scale=10.* min-bid=255"),
    ],
)
def test_rules_that_cannot_be_played_are_refused_by_name(name, rules, named):
    with pytest.raises(cbsim.InputError, match=named):
        load_game(name, rules)


@pytest.mark.parametrize(
    "written",
    ["passes=left,right jack=on", "jack=on,passes=Left, Right", {"passes": ["left", "right"], "jack": True}],
)
def test_a_list_keeps_its_commas_among_other_rules(written):
    assert load_game("hearts", written).rules.house.changes == {"jack": "on", "passes": "left,right"}


@pytest.mark.parametrize(
    ("position", "remedy"),
    [
        (["5432.432.432.432", "--game", "spades"], "--rules nil"),
        ([HAND, "--game", "spades", "--bids", "nil"], "--rules nil"),
        ([HAND, "--game", "spades", "--bids", "blind-nil", "--scores", "0,200"], "--rules app"),
        (["...", "--game", "spades", "--rules", "nil"], "--rule blind-nil=on"),
        ([HAND, "--game", "spades", "--scores", "10,20,30,40"], "--rule partners=off"),
        ([PINOCHLE_HAND, "--game", "pinochle", "--bids", "260"], "--rule scale=10"),
        ([PINOCHLE_HAND, "--game", "pinochle", "--bids", "250"], "--rule scale=10"),
        ([PINOCHLE_HAND, "--game", "pinochle", "--only", "260"], "--rule scale=10"),
        ([PINOCHLE_HAND, "--game", "pinochle", "--bids", "20,21"], "--rule min-bid=20"),
        (
            [PINOCHLE_HAND, "--game=pinochle", "--bids=250,260,p,p,p", "--trump=H", "--received=KH AS AC TC"],
            "--rule pass-cards=4 --rule scale=10",
        ),
        ([HAND, "--game", "spades", "--rule", "partners=off", "--bids", "nil"], "--rule nil=on"),
        (["432.5432.432.432", "--game", "spades", "--rule", "min-bid=4"], "--rule nil=on"),
        ([HAND, "--rules", "app", "--calls", "3,2,9"], "--rule max-call=13"),
        ([HAND, "--rule", "jack=on", "--only", "QS AH KD"], "--game hearts"),
        (
            ["AS 9S KH 4D 2C", "--game", "ohhell", "--turned", "3S", "--round", "6/19"],
            "--rule hands=10-1-10",
        ),
        ([HAND, "--game", "ohhell"], "--rule hands=1-13"),
        ([HAND, "--game", "whist", "--trump", "none"], "--rule trump=rotating"),
        (
            ["JH JD AS KC 9C", "--game", "euchre", "--turned", "9H", "--calls", "order-alone,defend-alone"],
            "--rule defend-alone=on",
        ),
        (
            [
                "9753.AK84.KQ753.",
                "--game",
                "hearts",
                "--direction",
                "none",
                "--played",
                "2C",
                "--seat",
                2,
                "--only",
                "AH",
            ],
            "--rule first-trick-points=on",
        ),
    ],
)
def test_a_question_from_another_form_of_the_game_is_told_what_to_add(cli, position, remedy):
    _, out, err = cli("advise", *position, "--deals", 64)
    assert remedy in " ".join((out + err).split())
    status, out, err = cli("advise", *position, "--deals", 64, *remedy.split())
    assert status == 0 and remedy not in " ".join((out + err).split()), err


def test_a_dict_of_rules_is_labelled_app_only_where_that_saves_naming_several():
    assert str(load_game("whist", {"target": 7}).rules.house) == "standard, target=7"
    assert str(load_game("spades", {"nil": True, "blind-nil": True}).rules.house) == "app"


def test_a_forgotten_trump_is_not_taken_for_other_rules(cli):
    assert cli("advise", HAND, "--game=whist", "--rule=trump=rotating")[2].endswith("add --trump H.\n")


def test_an_ordinary_hand_is_not_told_about_nil(cli):
    assert "nil" not in cli("advise", HAND, "--game", "spades", "--deals", 64)[1]


@pytest.mark.parametrize("name", GAMES)
def test_a_games_page_lists_every_rule_and_preset(name, request):
    page = (request.config.rootpath / f"docs/games/{name}.md").read_text("utf-8")
    rulebook, in_code = load_game(name).spec.rulebook, set(re.findall(r"`([\w-]+)`", page))
    assert {*(rule.name for rule in rulebook.house_rules), *rulebook.presets} - {"standard"} <= in_code


@pytest.mark.parametrize(
    ("name", "rules", "field"),
    [
        ("callbreak", "beat=sometimes", "rules.beat"),
        ("callbreak", "max-call=14", "rules.max-call"),
        ("callbreak", "beat=never beat=always", "rules.beat"),
        ("callbreak", "min-call=9", "rules.min-call"),
        ("ohhell", "hands=14-1", "rules.hands"),
        ("pinochle", "target=2000", "rules.target"),
        ("callbreak", "baet=never", "rules"),
        ("callbreak", "no-such-preset", "rules"),
    ],
)
def test_a_refusal_holds_the_rule_at_fault_as_data(name, rules, field):
    with pytest.raises(cbsim.InputError) as refused:
        load_game(name, rules)
    named = [piece.field for piece in refused.value.pieces if isinstance(piece, Setting)]
    assert refused.value.field == field and named[:1] == ([] if field == "rules" else [field])


def test_a_suggested_house_rule_is_held_as_data():
    with pytest.raises(cbsim.InputError) as refused:
        cbsim.advise(HAND, rules="app", calls="3,9")
    assert refused.value.remedy.settings == (Setting("rules.max-call", "13"),)
    assert refused.value.field == "calls"
