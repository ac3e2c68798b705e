import contextlib
import json
from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

import cbsim
from cbsim.formats.deal_files import DealFile
from cbsim.formats.deals.typed import typed_deals
from cbsim.games.registry import load_game

TYPED = """
# Friday
Players: Asha, Bo, Cy, Di
Calls: 3 2 3 8
Hand 4: Q9753.A4.KQ7.642
1. 5H 9H KH AH
trick 2: QS KS AS 2S
"""


@pytest.fixture(scope="module")
def record(tmp_path_factory):
    path = tmp_path_factory.mktemp("review") / "deals.jsonl"
    cbsim.arena(["strong", "basic", "random", "strong:offset=3"], rules="bhoos", deals=1, save=path)
    return json.loads(path.read_text().splitlines()[0])


@pytest.fixture
def review(cli, tmp_path):
    def run(content, *flags):
        (tmp_path / "deal").write_text(content if isinstance(content, str) else json.dumps(content, indent=1))
        status, out, err = cli("review", tmp_path / "deal", "--deals", 300, "--json", *flags)
        return json.loads(out) if status == 0 else err

    return run


def as_bhoos_log(record, dealer):
    def by_chair(by_seat):
        return [by_seat[(chair - dealer - 1) % 4] for chair in range(4)]

    cards = record["played"].replace("A", "1").split()
    deal = {
        "dealer": dealer,
        "cards": by_chair([hand.replace("A", "1").split() for hand in record["hands"]]),
        "bids": by_chair(list(map(int, record["calls"]))),
        "actions": [{"cards": cards[turn : turn + 4]} for turn in range(0, 52, 4)],
    }
    return {"players": by_chair(record["players"]), "rounds": [deal]}


def test_a_result_is_par_plus_luck_plus_decisions_and_only_clear_losses_are_graded(review, record):
    report = review(record)
    for player, score in zip(report["players"], record["scores"], strict=True):
        assert (
            player["par"] + player["luck"] + player["decisions"] == pytest.approx(player["result"]) == score
        )
    graded = [decision for decision in report["decisions"] if decision["grade"]]
    assert all(decision["loss"] > 3 * decision["loss_stderr"] for decision in graded)
    assert ("strong:offset=3", "call", "blunder") in [
        (d["player"], d["decision"], d["grade"]) for d in graded
    ]
    assert report["players"][0]["decisions"] > report["players"][3]["decisions"]


def test_the_three_formats_give_one_review(review, record):
    typed = (
        f"rules: bhoos\nplayers: {', '.join(record['players'])}\ncalls: "
        f"{' '.join(record['calls'])}\n{record['played']}"
    )
    assert (
        review(record, "--seat", 2)
        == review(typed, "--seat", 2)
        == review(as_bhoos_log(record, 2), "--player", "basic")
    )


def test_a_decision_is_judged_on_what_its_seat_knew(review, record):
    cut = record | {
        "played": " ".join(record["played"].split()[:20]),
        "hands": [record["hands"][0], "", "", ""],
    }
    early = review(cut)["decisions"]
    assert len(early) > 1 and early == review(record, "--seat", 1)["decisions"][: len(early)]


def test_a_log_that_stops_at_a_failed_bot_is_read_that_far(review, record):
    log = as_bhoos_log(record, 0)
    log["rounds"][0]["actions"][-1]["cards"][-1] = None
    report = review(log, "--seat", 1)
    assert report["players"][0]["result"] is None and report["warnings"] == [
        "deal 1 is unfinished, so it is unscored."
    ]


def test_a_log_whose_last_deal_has_barely_begun_is_read(read_deals, record):
    log = as_bhoos_log(record, 0)
    log["rounds"] += [{"dealer": 1, "cards": log["rounds"][0]["cards"]}, {"dealer": 2}]
    records, warnings = read_deals(log)
    assert [each.scores is None for each in records] == [False, True] and "round 3 is left out" in warnings


@pytest.mark.parametrize("ending", ["", "\0" * 500])
def test_a_file_that_is_cut_short_gives_its_whole_deals(review, record, ending):
    line = json.dumps(record) + "\n"
    report = review(2 * line + line[:300] + ending, "--seat", 1)
    assert report["deals"] == 2 and report["warnings"] == [
        "the file is cut short after 2 deals, which are whole."
    ]
    for cut in range(295, 305):  # a whole deal follows, so that is no end of the file
        assert "line 2" in review(line + line[:cut] + "\n" + line)


def test_a_file_of_any_size_is_read_only_as_far_as_needed(cli, tmp_path, record):
    line = (json.dumps(record) + " " * 100_000 + "\n").encode()
    with (tmp_path / "large").open("wb") as file:
        file.writelines([line] * 700 + [b"never read"])
    status, out, _ = cli("review", tmp_path / "large", "--record", 700, "--deals", 10, "--json")
    assert (tmp_path / "large").stat().st_size > 64 << 20
    assert status == 0 and {decision["deal"] for decision in json.loads(out)["decisions"]} == {700}


def test_a_fault_far_into_a_file_loses_no_judgement(cli, tmp_path, record, monkeypatch):
    monkeypatch.setattr("cbsim.reviews.reviewing.READ_AHEAD", 1)
    (tmp_path / "deals").write_text("\n".join(map(json.dumps, [record, record, record | {"calls": [9] * 4}])))
    status, out, err = cli("review", tmp_path / "deals", "--deals", 10, "--seat", 1, "--threads", 2, "--json")
    by_deal = Counter(decision["deal"] for decision in json.loads(out)["decisions"])
    assert status == 2 and "Error: line 3: seat 1 cannot have called" in err and by_deal[1] == by_deal[2] > 1


@pytest.mark.parametrize(
    ("line", "last"),
    [
        ("A, B, C, Table #2", "Table #2"),
        ("A B C Table #2 # on Friday", "Table #2"),
        ("A; B; C; C#", "C#"),
        ("A,\xa0B,\xa0C,\xa0Table\xa0#2", "Table #2"),
        ("A, B, C, #tag", "#tag"),
        ("A, B, C, D #as usual", "D"),
    ],
)
def test_a_hash_within_a_name_is_no_comment(read_deals, line, last):
    (record,), _ = read_deals(TYPED.replace("Asha, Bo, Cy, Di", line).replace("KH AH", "KH AH #1 of 13"))
    assert record.players == ("A", "B", "C", last)


def test_a_typed_deal_that_never_ends_is_refused_without_reading_on():
    lines = enumerate(["5H 9H KH AH"] * 200_000, 1)
    with pytest.raises(cbsim.InputError, match="far too many cards"):
        list(typed_deals(lines))
    assert next(lines)[0] < 200


def test_a_key_that_is_nearly_one_of_a_records_is_warned_of(read_deals, record):
    assert "'pased' is not used. Did you mean passed?" in read_deals(record | {"pased": [], "table": 3})[1]


EUCHRE = (
    "game: euchre\nturned: 9H\ncalls: H\n{}\nJH TH {} 9C\nJD QH TC TS\nAH 9S QC QS\nKH TD KC KS\nAD QD AC AS"
)


def test_a_dealer_who_buried_the_turned_card_is_not_accused_of_a_revoke(review):
    for more in "", "discarded: 9H", "hand 4: 9C TS QS KS AS":
        error = review(EUCHRE.format(more, "9D"))
        assert "the dealer cannot have kept the turned card, 9H" in error and "follow" not in error


def test_the_discard_follows_from_the_dealers_hand_as_dealt(read_deals):
    deal = EUCHRE.format("hand 4: 9C TS QS KS AS", "9D").replace("9D 9C", "9D 9H")
    (record,), warnings = read_deals(deal)
    assert record.state.gave[3] == ("9C",) and not warnings


def test_a_typed_part_of_a_deal_at_the_terminal(cli, tmp_path):
    (tmp_path / "deal").write_text(TYPED + "---" + TYPED.replace(" ", "\xa0"), encoding="utf-16")
    status, out, _ = cli("review", tmp_path / "deal", "--deals", 500)
    assert status == 0 and out.count("Blunder by") == 2 and "Deal 2" in out and "Asha" not in out


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "has 0 deals"),
        (TYPED.replace("Calls", "Cals"), "line 4: unknown key 'cals'. Did you mean calls"),
        (TYPED.replace("KH AH", "KH 4H"), "the deal from line 3: in trick 1 seat 4 played 4H holding AH"),
        (TYPED.replace("QS KS", "JS KS"), "JS falls to seat 4, but that seat already has 13 others"),
        (TYPED.replace("Hand 4", "#"), "no seat's 13 cards are known"),
        (TYPED.replace("Di", "Di, Ed"), "'Asha, Bo, Cy, Di, Ed' names 5"),
        ('{"format": 2}', "Upgrade cbsim"),
        ('{"format": 1}', "it has no 'game'"),
        ('{"format": 1', "not valid JSON"),
        ('{"format": 1, "format": 2}', "the key 'format' is given twice"),
        ("hand,seat\nAH ...,1", "run cbsim batch"),
        ('{"hand": "AH ..."}', "run cbsim batch"),
        ("\x01\n\x14Euchre Game Notation", "Euchre Game Notation in its binary form"),
        ("PK\x03\x04 xl/workbook.xml", "this is a workbook"),
    ],
)
def test_a_bad_file_names_the_place_and_the_cause(review, content, cause):
    assert cause in review(content)


JUNK = st.sampled_from([None, -1, 1e400, "", "AS", [], {}, [[]], [None] * 4, ["1"] * 4, True])


@given(st.data())
def test_any_damaged_record_is_read_or_refused(tmp_path, record, data):
    log = as_bhoos_log(record, 1)
    whole, part = data.draw(st.sampled_from([(copy := dict(record), copy), (log, log["rounds"][0])]))
    part[data.draw(st.sampled_from(sorted(part)))] = data.draw(JUNK)
    (tmp_path / "deal").write_text(json.dumps(whole))
    with contextlib.suppress(cbsim.InputError):
        (read,) = dict(DealFile(tmp_path / "deal", "callbreak")).values()
        assert set(read.state.calls) <= set(load_game().rules.bids)


def test_players_who_share_a_name_are_kept_apart_and_deals_keep_their_numbers(
    cli, review, tmp_path, monkeypatch
):
    cbsim.arena(["strong", "basic", "basic", "basic"], deals=1, save=tmp_path / "arena")
    monkeypatch.setenv("CBSIM_RULES", "call-bridge")  # it must not overrule the file
    report = review((tmp_path / "arena").read_text(), "--player", "basic #3", "--record", 2)
    assert {(d["player"], d["deal"], d["seat"]) for d in report["decisions"]} == {("basic #3", 2, 4)}


def test_a_seat_whose_hand_is_unknown_cannot_pass(review):
    assert "does not show that player's hand" in review(TYPED, "--seat", 1)
