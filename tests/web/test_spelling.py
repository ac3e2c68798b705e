"""The page hears of settings as its forms name them, and never of a flag."""

import json
import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cbsim.errors import InputError, Remedy, Setting
from cbsim.games.registry import GAMES, load_game
from cbsim.phrases import option, phrase
from cbsim.web.spelling import for_the_page
from tests.helpers import HAND, STORED, VARIANTS
from tests.web.serving import ask, upload

DEAL = "calls: 3 2 3 8\nhand 4: Q9753.A4.KQ7.642\n5H 9H KH AH"
RECORD = json.loads((STORED / "records-1.jsonl").read_text().splitlines()[0])
PBN_HANDS = "N:Q9753.A4.KQ7.642 AK.KQJ2.AJT9.AKQ JT8.T987.865.JT9 642.653.432.8753"
HANDS = {"euchre": "JH JD AS KC 9C", "pinochle": "AJ9.K9.TQ9.TKJ9", "ohhell": "A2.K.."}
RULES = {name: load_game(name).spec.rulebook.house_rules for name in GAMES}
TYPED = re.compile(
    rf"--[a-z]|\b({'|'.join(rule.name for each in RULES.values() for rule in each)})=|cbsim rules"
)


def shown(client, route, **body):
    """Return the errors, warnings and advice in a reply, less the line that records what advice assumed."""
    texts = []
    for event in map(json.loads, client.post(f"/page/{route}", json=body).text.splitlines()):
        board = event.get("board", {})
        texts += [
            event.get("error"),
            board.get("refusal"),
            *board.get("notes", ()),
            *event.get("warnings", ()),
        ]
        texts += [
            str(block) for block in event.get("document", ()) if block["part"] not in ("method", "position")
        ]
    return " ".join(filter(None, texts))


@pytest.mark.parametrize(
    ("address", "words"),
    [
        ({"moves": "12"}, "“Rules: call-bridge”"),
        ({"rules": "min-call=2", "moves": "1"}, "without “The lowest call: 2”"),
        ({"rules": "min-call=5 max-call=4"}, "“The lowest call: 5” is above “The highest call: 4”"),
        ({"rules": "max-call=14"}, "“The highest call” must be from 1 to 13"),
        ({"rules": "bag-limit=5"}, "Spades"),
        ({"trump": "H"}, "“Trumps”"),
        ({"bags": "1,2"}, "no use for “Bags”. Leave it out, or choose"),
        ({"rules": "min-call=2", "moves": "9"}, "allows it: choose “The highest call: "),
        ({"game": "spades", "moves": "nil"}, "“Rules: nil”"),
        ({"game": "spades", "scores": "us=600,them=0"}, "“The score that ends a match”"),
        ({"game": "spades", "hand": "5432.432.432.432"}, "“Rules: nil”"),
        ({"game": "spades", "round": "2/5"}, "Leave out “Round”"),
        ({"game": "spades", "rules": "bag-limit=7", "scores": "us=48,them=0"}, "“Bags: "),
        ({"game": "euchre", "rules": "need-trump=on", "hand": "AS KS QS TS 9S", "moves": "9H"}, "Under “"),
    ],
)
def test_a_remedy_names_the_field_to_change(client, address, words):
    is_a_remark = "hand" in address  # on the advice, which the other cases need not wait for
    text = shown(
        client, "analyse", address={"hand": HAND, "opponents": "strong"} | address, advise=is_a_remark
    )
    assert words in text and not TYPED.search(text)


@pytest.mark.parametrize("game", GAMES)
def test_a_bad_value_of_any_house_rule_is_blamed_on_that_rule_by_its_label(client, game):
    for rule in RULES[game]:
        refusal = client.post("/page/game", json={"game": game, "rules": f"{rule.name}=-7"}).json()
        assert refusal["field"] == f"rules.{rule.name}" and f"“{rule.meaning}”" in refusal["error"]


# Keys and moves that many games refuse, or that only other house rules would allow.
FAULTS = [
    *({"moves": each} for each in ("0", "13", "1 1 1 1", "nil", "blind-nil", "250", "24", "2S 1 1 1 1")),
    *({"moves": f"9H {each}"} for each in ("0 0 0 3", "pass " * 8, "order-alone")),
    *({"trump": "H"}, {"direction": "across"}, {"round": "2/5"}, {"bags": "1,2"}, {"hand": "AS KS"}),
    *({"scores": "900,900,900,900"}, {"scores": "74,74,74,74"}, {"rules": "bhoos"}, {"rules": "a b"}),
]


def refusal_of(client, game, rules, fault):
    address = {"game": game, "rules": rules, "hand": HANDS.get(game, HAND)} | fault
    return shown(client, "analyse", address=address, advise=False)


def test_no_flag_reaches_the_page_whatever_is_wrong_with_an_address(client):
    texts = " ".join(refusal_of(client, game, "", fault) for game in GAMES for fault in FAULTS)
    assert TYPED.findall(texts) == []
    labels = {"Bags", "Game", "Passing", "Round", "Rules", "Trumps", "The highest call"}
    assert labels <= set(re.findall("“(.*?)[:”]", texts))  # or the faults called for no remedies


@settings(max_examples=40)
@given(variant=st.sampled_from(VARIANTS), fault=st.sampled_from(FAULTS))
def test_no_flag_reaches_the_page_under_other_house_rules(client, variant, fault):
    assert not TYPED.search(refusal_of(client, **variant, fault=fault))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"rules: min-call=4\n{DEAL}", "without “The lowest call: 4”"),
        (f"rules: min-call=4\n{DEAL}\n---\n{DEAL}", "without “The lowest call: 4”"),
        (DEAL.replace("3 8", "3 12"), "“Rules: call-bridge”"),
        (f"game: spades\ntotals: 900, 0\n{DEAL}".replace("calls", "bids"), "“The score that ends a match”"),
        (f'[Deal "{PBN_HANDS}"]\n[Auction "N"]\n3 2 3 4', "“Game”"),
    ],
)
def test_no_flag_reaches_the_page_from_a_file(client, content, words):
    text = shown(client, "deals", **upload(content))
    assert words in text and not TYPED.search(text)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (f"rules: zz\n{DEAL}", "'zz'"),
        (f"rules: max-call=99\n{DEAL}", "max-call must be"),
        (f"rules: min-call=5 max-call=4\n{DEAL}", "min-call=5 is above max-call=4"),
        (json.dumps(RECORD | {"rules": {"ruff": "zz"}}), "line 1: ruff can be"),
    ],
    ids=["preset", "number", "conflict", "record"],
)
def test_a_fault_in_a_files_own_rules_is_in_the_files_words_and_blames_no_field(client, content, words):
    for form in {}, {"game": "callbreak", "rules": "app", "unless_stated": True}:
        refusal = client.post("/page/deals", json=upload(content) | form).json()
        assert words in refusal["error"] and "field" not in refusal


def test_a_fault_in_the_rules_chosen_for_a_file_is_blamed_on_the_form(client):
    refusal = client.post(
        "/page/deals", json=upload(DEAL) | {"game": "callbreak", "rules": "max-call=99"}
    ).json()
    assert refusal["field"] == "rules.max-call" and "“The highest call” must be" in refusal["error"]


def test_a_users_own_text_is_left_as_it_is_even_if_it_looks_like_a_flag_or_an_option(client):
    name = "add --rule min-call=4 blind-nil"
    assert f"'{name}'" in shown(client, "review", **upload(DEAL), player=name)
    assert ask(client, "deals", **upload(f"players: A, B, C, {name}\n{DEAL}"))["player"] == name
    assert for_the_page(phrase("{}: {}.", name, option("blind-nil")), "callbreak") == f"{name}: blind nil."


def test_a_remedy_that_the_page_has_no_field_for_is_left_out():
    error = InputError("meld is unknown.", remedy=Remedy("Add {}.", Setting("meld")))
    assert for_the_page({"deep": [error]}, None) == {"deep": ["meld is unknown."]}


def test_a_rule_that_two_games_label_differently_has_the_label_of_the_game_in_hand():
    text = phrase("{}", Setting("rules.spade-lead"))
    labels = [for_the_page(text, game) for game in ("spades", "callbreak", None)]
    assert labels[0] == "“When a spade may be led”" != labels[1] and labels[2] == "“spade lead”"
