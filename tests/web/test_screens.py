"""What the server tells each screen. The tests in `page/` have what the page makes of it."""

import contextvars
import json
import re
import threading
from dataclasses import replace

import pytest

import cbsim
from cbsim.advice.request import Request, answer
from cbsim.games.registry import GAMES, load_game
from cbsim.play.following.address import Address
from cbsim.plumbing.parallel import Cancelled, cancellation
from cbsim.web.screens import review
from cbsim.web.screens.analyse import checked_analysis
from tests.formats.played import as_egn, as_pbn, pbn_text, random_record
from tests.helpers import HAND, STORED
from tests.web.serving import ask, events, upload

DEAL = "calls: 3 2 3 8\nhand 4: Q9753.A4.KQ7.642\n5H 9H KH AH"


def new_match(game, rules="", **changes):
    fresh = {"format": 1, "game": game, "rules": rules, "opponents": ["casual"], "seed": 3}
    return fresh | {"deal": 1, "moves": []} | changes


def first_answer(choice):
    return "".join(choice["cards"][: choice["number"]]) or choice["options"][0][0]


def test_every_game_is_offered_with_every_house_rule(client):
    offered = {game["name"]: game for game in ask(client, "games")["games"]}
    for name in GAMES:
        rulebook = load_game(name).spec.rulebook
        assert [rule["name"] for rule in offered[name]["house_rules"]] == [
            rule.name for rule in rulebook.house_rules
        ]
        assert list(offered[name]["presets"]) == list(rulebook.presets)


@pytest.mark.parametrize(
    ("game", "rules", "fact", "expected"),
    [
        ("spades", "partners=off", "partners", False),
        ("spades", "app", "has_blind_bids", True),
        ("ohhell", "hands=11-13", "hand_sizes", [11, 12, 13]),
        ("hearts", "passes=across,none,across", "directions", ["across", "none"]),
        ("hearts", "passes=none", "decisions", ["card"]),
        ("whist", "trump=none", "trumps", [["none", "no trumps"]]),
    ],
)
def test_a_form_is_told_what_house_rules_change(client, game, rules, fact, expected):
    assert ask(client, "game", game=game, rules=rules)["game"][fact] == expected
    assert ask(client, "game", game=game, rules="")["game"][fact] != expected


def test_a_hand_that_may_be_bid_blind_is_not_sent_until_it_is_looked_at(client):
    match, sent = new_match("spades", "app"), []
    while not (sent and sent[-1]["frame"].get("choice") and not sent[-1]["frame"]["table"]["hand"]):
        frame = sent[-1]["frame"] if sent else {}
        choice = frame.get("choice")
        match["deal"] += "records" in frame
        sent += events(
            client,
            "play",
            match=match,
            action=(first_answer(choice) if choice["cards"] else "13") if choice else "",
        )
        match["moves"] = sent[-1]["moves"]
    blind = sent[-1]["frame"]
    assert [entry for entry, *_ in blind["choice"]["options"]] == ["look", "blind-nil"]
    assert not re.findall(r"\b[2-9TJQKA][SHDC]\b", json.dumps(blind)) and blind["address"]["hand"] == "..."
    assert ask(client, "analyse", address=blind["address"], advise=False)["board"]["my_turn"]
    assert len(events(client, "play", match=match, action="look")[0]["frame"]["table"]["hand"]) == 13


def test_a_trump_that_goes_round_in_turn_is_named_once(client):
    frame = ask(client, "play", match=new_match("whist", "trump=rotating"))["frame"]
    assert json.dumps(frame).count("Hearts are trumps") == 1


def test_advice_sharpens_to_the_answer_of_the_command_line(client):
    table = {"seat": "2", "opponents": "strong"}
    board, *previews, final, why, more = events(
        client, "analyse", address={"hand": HAND, "moves": "3"} | table
    )
    expected = cbsim.advise(HAND, calls="3", **table)
    assert board["board"]["my_turn"] and why["explanation"] == more["explanation"][: len(why["explanation"])]
    idea, figures = why["explanation"]
    assert [idea["text"], *figures["items"]] == cbsim.advise(HAND, calls="3", why=True, **table).why[
        "summary"
    ]
    assert previews and all(each["progress"] < final["progress"] for each in previews)
    (table,) = (block for block in final["document"] if "options" in block)
    assert [*zip(table["options"], table["losses"], strict=True)] == [
        (each.option, each.loss) for each in expected.options
    ]
    assert final["best"] == expected.best


@pytest.mark.parametrize(
    ("route", "body", "cause"),
    [
        ("analyse", {"address": {"hand": "AS AS"}}, "AS"),
        ("analyse", {"address": {"hand": HAND, "opponents": "/weights.npz"}}, "not a built-in player"),
        ("analyse", {"address": {"hand": HAND, "me": "weights.npz"}}, "not a built-in player"),
        ("analyse", {"address": {"hand": HAND}, "typed": "14"}, "14"),
        ("analyse", {"address": {"hand": 3}}, "wrong type"),
        ("analyse", {"address": {"hand": HAND, "opponents": "strong-1"}}, "Use strong"),
        ("play", {"match": new_match("callbreak", opponents=["bot.py:Bot"])}, "not a built-in player"),
        (
            "hint",
            {"match": new_match("callbreak", opponents=["http://127.0.0.1:1"])},
            "not a built-in player",
        ),
        ("play", {"match": new_match("callbreak", opponents=[])}, "one opponent or three"),
        ("analyse", {"address": {"hand": HAND, "me": "strong,strong"}}, "strong,strong"),
        ("play", {"match": new_match("callbreak", format=2)}, "Upgrade cbsim"),
        ("play", {"match": new_match("callbreak", moves=[0, 0])}, "not legal"),
        ("play", {"match": new_match("callbreak", deal=2)}, "no deal to start"),
        ("play", {"match": new_match("callbreak"), "action": "3"}, "not your turn"),
        ("deals", upload(""), "deals.txt"),
        ("deals", upload("", str(STORED / "records-1.jsonl")), "records-1.jsonl"),
        ("review", upload(DEAL) | {"player": "nobody"}, "nobody"),
        ("review", upload(DEAL) | {"player": "seat 4", "deal": 2}, "deal"),
        ("mistakes", upload(DEAL) | {"player": "seat 4", "opponents": "a.json"}, "not a built-in player"),
        ("exercise", {"game": "callbreak", "seed": 1, "opponents": "a.json"}, "not a built-in player"),
        ("answer", {"address": {"hand": HAND}, "action": "14"}, "14"),
    ],
)
def test_a_bad_request_gets_its_cause(client, route, body, cause):
    reply = client.post(f"/page/{route}", json=body)
    assert reply.status_code == 400 and cause in reply.json()["error"]


@pytest.mark.parametrize(
    ("address", "field"),
    [
        ({"game": "bridge"}, "game"),
        ({"rules": "max-call=14"}, "rules.max-call"),
        ({"rules": "beat=sometimes"}, "rules.beat"),
        ({"rules": "beet=never"}, "rules"),
        ({"seat": "5"}, "seat"),
        ({"hand": "AS AS"}, "hand"),
        ({"scores": "1,2"}, "scores"),
        ({"round": "9/5"}, "round"),
        ({"bags": "1,2,3,4"}, "bags"),
        ({"game": "spades", "rules": "bag-limit=7", "scores": "us=48,them=0"}, "bags"),
        ({"game": "hearts", "direction": "up"}, "direction"),
        ({"game": "whist", "trump": "H"}, "trump"),
        ({"objective": "fun"}, "objective"),
        ({"me": "nobody"}, "me"),
        ({"opponents": "good,good"}, "opponents"),
    ],
)
def test_a_fault_in_an_address_names_its_field(client, address, field):
    refusal = client.post("/page/analyse", json={"address": {"hand": HAND} | address}).json()
    assert refusal["field"] == field and "--" not in refusal["error"]


@pytest.mark.parametrize(
    ("address", "keywords"),
    [
        ({"moves": "3", "seat": "2"}, {"calls": "3"}),
        ({"scores": "4,0,2,3"}, {}),
        ({"rules": "app", "scores": "4,0,2,3", "round": "3"}, {}),
        ({"game": "spades", "scores": "us=448,them=300"}, {}),
        ({"game": "hearts", "scores": "20,6,0,0"}, {}),
        ({"game": "whist", "rules": "honours=on", "scores": "us=4,them=0", "moves": "2S"}, {"turned": "2S"}),
        ({"game": "ohhell", "hand": "A2.K..", "scores": "50,60,50,60", "moves": "9S"}, {"turned": "9S"}),
        ({"game": "euchre", "hand": "JH JD AS KC 9C", "scores": "9,6", "moves": "9H"}, {"turned": "9H"}),
        ({"game": "pinochle", "hand": "AJ9.K9.TQ9.TKJ9"}, {}),
        ({"seat": "4", "moves": "3 2 3 4 KC xC AC"}, {"calls": "3,2,3,4", "played": "KC xC AC"}),
    ],
)
def test_the_page_asks_the_question_that_advise_does(address, keywords):
    address = {"hand": HAND, "seat": "1"} | address
    question, settings, _ = checked_analysis(Address(**address)).request()
    address.pop("moves", None)
    expected = cbsim.advise(**address, **keywords, deals=64)
    found = answer(Request(question, replace(settings, deals=64), None), why=False)
    assert found.to_dict()["options"] == expected.to_dict()["options"]
    assert [found.to_dict()[key] for key in ("objective", "opponents")] == [
        expected.to_dict()["objective"],
        "mixed",
    ]


def test_every_deal_of_a_long_file_is_listed_and_can_be_downloaded(client):
    listing = ask(client, "deals", **upload("\n---\n".join([DEAL] * 1100)))
    assert (len(listing["deals"]), listing["records"].count("\n"), listing["warnings"]) == (1100, 1100, [])


def test_every_deal_of_a_long_file_is_added_up(client):
    forced = DEAL.partition("\n")[2].partition("\n")[0] + "\ncalls: 3"  # which stops before our turn
    file = upload("\n---\n".join([*[forced] * 70, DEAL])) | {"player": "seat 4"}
    assert [mistake["deal"] for mistake in ask(client, "mistakes", **file)["mistakes"]] == [71]


def test_reading_a_file_stops_when_the_browser_hangs_up():
    hung_up, told = threading.Event(), []

    def hang_up(event):
        told.append(event)
        hung_up.set()

    def read():
        cancellation.set(hung_up)
        review.list_deals(review.Opening("\n---\n".join([DEAL] * 300).encode(), "long.txt"), hang_up)

    with pytest.raises(Cancelled):
        contextvars.copy_context().run(read)
    assert told == [{"read": 100}]


def test_a_file_of_blank_lines_is_refused(client):
    reply = client.post("/page/deals", json=upload(b"\n" * review.LARGEST_FILE))
    assert "error" in json.loads(reply.text.replace("{}\n", "").splitlines()[0])


# These have every way in which cards change hands or are shown: a pass, a turned card, a discard and meld.
@pytest.mark.parametrize("name", ["hearts", "euchre", "pinochle"])
def test_a_deal_is_played_to_its_end_with_no_hidden_card_shown_and_its_record_opens(client, name):
    match, action, sent = new_match(name), "", []
    while not sent or "records" not in sent[-1]["frame"]:
        sent += events(client, "play", match=match, action=action)
        match["moves"], choice = sent[-1]["moves"], sent[-1]["frame"].get("choice")
        action = choice and first_answer(choice)
    *during, last = (each["frame"] for each in sent)
    record = json.loads(last["records"])
    own = set(record["hands"][record["players"].index("you")].split())
    for frame in during:
        table = frame["table"]
        if "received" in frame:
            assert table["in_play"] or name != "hearts"  # where all pass at once
            own |= set(frame["received"].rstrip(".").split())
        played = [each["card"] for trick in table["tricks"] for each in trick["cards"]]
        melded = [card for seat in table["seats"] for card in seat["meld"] or ()]
        seen = {*own, *played, *melded, during[0]["table"]["turned"]}
        assert set(re.findall(r"\b[2-9TJQKA][SHDC]\b", json.dumps(frame))) <= seen
    listing = ask(client, "deals", **upload(last["records"]))
    assert (listing["game"], listing["player"], listing["records"]) == (name, "you", last["records"])


def test_a_review_marks_what_the_command_line_finds(client, tmp_path):
    (tmp_path / "deal.txt").write_text(DEAL)
    (expected,) = cbsim.review(tmp_path / "deal.txt").to_dict()["decisions"]
    review = ask(client, "review", **upload(DEAL), player="seat 4")
    (judgement,) = review["judgements"]
    assert [judgement[key] for key in ("chosen", "best", "grade")] == ["8", expected["best"], "blunder"]
    assert judgement["score_of_best"] - judgement["expected_score"] == pytest.approx(
        expected["loss"], rel=0.02
    )
    assert len(review["steps"]) == 9 and review["steps"][judgement["turn"]]["address"]["moves"] == "3 2 3"


@pytest.mark.parametrize(
    ("name", "write"),
    [
        pytest.param("pinochle", lambda record: record.line(), id="records"),
        pytest.param("hearts", lambda record: pbn_text(as_pbn(record)).encode("utf-16"), id="PBN"),
        pytest.param("euchre", lambda record: json.dumps(as_egn(record, with_hands=False)), id="EGN"),
    ],
)
def test_the_positions_of_a_file_open_in_analyse(client, name, write):
    record = random_record(name, 2)
    file = upload(write(record)) | {"opponents": "strong"}
    body = file | {"player": ask(client, "deals", **file)["player"]}
    with client.stream("POST", "/page/review", json=body) as reply:  # and hang up before the slow judging
        steps = next(event["steps"] for event in map(json.loads, reply.iter_lines()) if "steps" in event)
    opened = [step for step in steps if step["address"]]
    assert len(opened) >= len(record.played) > 0
    before_play = [step for step in opened if not step["table"]["in_play"]]
    for step in before_play + opened[len(before_play) :: 5]:  # every fifth card reaches every seat
        board, table = ask(client, "analyse", address=step["address"], advise=False)["board"], step["table"]
        assert board["table"]["hand"] == table["seats"][int(step["address"]["seat"]) - 1]["cards"]
        assert board["my_turn"] or table["seats"][table["to_move"]]["cards"] is None


@pytest.mark.parametrize(("game", "rules"), [("spades", "app"), ("hearts", ""), ("euchre", "")])
def test_every_decision_can_be_practised(client, game, rules):
    variant = {"game": game, "rules": rules}
    for decision in ask(client, "game", **variant)["game"]["decisions"]:
        address = ask(client, "exercise", **variant, seed=1, decision=decision, opponents="strong")["address"]
        board = ask(client, "analyse", address=address, advise=False)["board"]
        assert board["my_turn"] and board["table"]["in_play"] == (decision == "card")
    marking = ask(client, "answer", address=address, action=first_answer(board["choice"]))
    assert marking["chosen"] in board["table"]["hand"] and marking["cost"] >= 0
