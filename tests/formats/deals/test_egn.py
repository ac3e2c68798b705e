"""Played deals in Euchre Game Notation."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import cbsim
from cbsim.games.registry import load_game
from tests.formats.played import as_egn, random_record
from tests.helpers import seeds

TRICKS = [
    ["Jh", "Th", "9d", "9h"],
    ["Jd", "Qh", "Tc", "Ts"],
    ["Ah", "9s", "Qc", "Qs"],
    ["Kh", "Td", "Kc", "Ks"],
    ["Ad", "Qd", "Ac", "As"],
]


def game(ruleset=None, start=None, tricks=TRICKS, **bidding):
    phases = [
        {"type": "EUCHRE_BIDDING", "calls": ["Order"], **bidding},
        {"type": "TRICK_PLAY", "tricks": tricks},
    ]
    return {
        "fileType": "Euchre Game Notation",
        "version": "1.4",
        "metadata": {"players": ["A", {"name": "B"}, "C", "D"], "ruleset": ruleset or {}},
        "deals": [{"initialState": {"dealer": 0, "upCard": "9h", **(start or {})}, "phases": phases}],
    }


@settings(max_examples=30)
@given(seeds, st.integers(0, 3))
def test_a_played_deal_reads_back(read_deals, seed, dealer):
    record = random_record("euchre", seed)
    (read,), warnings = read_deals(as_egn(record, dealer))
    assert read.line() == record.line() and not warnings
    if record.played:
        (read,), _ = read_deals(as_egn(record, dealer, with_hands=False))
        assert (read.players, read.played, read.scores) == (record.players, record.played, record.scores)


def test_a_game_is_read_under_its_own_rules(read_deals):
    (record,), warnings = read_deals(
        game({"winning_score": 11, "canadian": True, "farmers": True, "go_under": False})
    )
    stated = "stick-the-dealer=on canadian-loner=on target=11"
    assert record.game.rules.house.values == load_game("euchre", stated).rules.house.values
    assert record.players == ("B", "C", "D", "A")
    assert warnings == "deal 1: cbsim plays without the file's rule 'farmers'."


@pytest.mark.parametrize(("chair", "calls"), [(2, "defend-alone"), (0, "pass defend-alone")])
def test_a_lone_defender_plays_the_maker_by_itself(read_deals, chair, calls):
    tricks = [[trick[0], trick[1 if chair == 2 else 3]] for trick in TRICKS]
    (record,), warnings = read_deals(game(tricks=tricks, isAlone=True, aloneDefender=chair))
    assert " ".join(map(str, record.state.calls)) == f"order-alone {calls}" and not warnings
    assert record.scores == (4, 0, 4, 0) and record.game.rules.house.is_on("defend-alone")


def test_a_dealer_who_discards_the_turned_card_shows_that_the_rules_allow_it(read_deals):
    tricks = [[*TRICKS[0][:3], "Js"], *TRICKS[1:]]
    (record,), warnings = read_deals(game(tricks=tricks, discard="9h"))
    assert record.game.rules.house.is_on("discard-turned") and record.scores and not warnings


def test_bowers_nines_and_suits_by_their_part_are_read(read_deals):
    tricks = [["R", "Tt", "Nn", "9t"], ["L", *TRICKS[1][1:]], *TRICKS[2:]]
    assert read_deals(game(tricks=tricks))[0][0].line() == read_deals(game())[0][0].line()


def test_the_play_is_read_up_to_an_unknown_card(read_deals):
    hands = [[], [trick[0] for trick in TRICKS], ["Xx", "Th"], []]
    (record,), _ = read_deals(
        game(start={"playerCards": hands}, tricks=[TRICKS[0], ["Jd", "Xh", "Tc"]], discard="Xx")
    )
    assert record.played == ("JH", "TH", "9D", "9H", "JD")


def test_a_match_seats_its_players_game_by_game(read_deals):
    match = {
        "fileType": "Euchre Match Notation",
        "metadata": {"players": [{"id": str(number), "name": name} for number, name in enumerate("WXYZ")]},
        "games": [{"players": list(order), "gameData": game()} for order in ("0123", "0213")],
    }
    assert ["".join(record.players) for record in read_deals(match)[0]] == ["XYZW", "YXZW"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (game() | {"deals": ["EpAk"]}, "the condensed form"),
        (game() | {"version": "2.0"}, "cbsim reads version 1"),
        (game() | {"deals": 3}, "the field 'deals' holds the wrong type of value"),
        (game(start={"dealer": 4}), "deal 1: the dealer must be from 0 to 3"),
        (game(start={"upCard": "Xx"}), "turned up is not known"),
        (game({"joker": True}), "the pack of 24"),
        (game(calls=["Pass"] * 4 + ["n"]), "not of a suit"),
        (game(isAlone=True, aloneDefender=3), "lone defender is on the maker's side"),
        (game({"loner_lead": "LEFT_OF_LONER"}, isAlone=True), "led by another seat"),
        (game(discard="9h"), "cannot have kept the turned card"),
        (game() | {"fileType": "Sheepshead"}, "its fileType is 'Sheepshead'"),
    ],
    ids=range(11),
)
def test_what_cannot_be_read_is_named(read_deals, content, cause):
    with pytest.raises(cbsim.InputError, match=cause):
        read_deals(content)
