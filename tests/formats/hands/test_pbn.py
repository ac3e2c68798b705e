"""The hands of a PBN file, as rows of a batch."""

import pytest

from tests.formats.played import HAND, HANDS, SPADES, TAGGED_GAMES, as_pbn, pbn_text, random_record


def test_a_batch_takes_each_hand_at_its_first_decision(batch):
    status, rows, err = batch(SPADES, "--game", "spades")
    clean = batch(f"hand,seat,calls,chosen\n{HANDS.split()[2]},3,4 4,3", "--game", "spades")[1]
    assert status == 0 and "4 chosen bids cost" in err and rows[2].items() >= clean[0].items()
    rows = batch(SPADES.replace("4 4 3 1", "4 4 +"), "--game", "spades")[1]
    assert [(row["calls"], row["chosen"]) for row in rows] == [("", "4"), ("4", "4"), ("4 4", ""), ("", "")]


@pytest.mark.parametrize("name", TAGGED_GAMES)
def test_a_batch_answers_every_game_and_reads_its_own_output(batch, tmp_path, name):
    text = pbn_text(as_pbn(random_record(name, 5)))
    status, rows, _ = batch(text, "--deals", 8, "--out", tmp_path / "out.csv")
    _, rows, _ = batch((tmp_path / "out.csv").read_bytes(), "--deals", 8)
    can_decide = rows[:1] if name == "whist" else rows  # where the first decision is a lead
    assert len(rows) == 4 and all(row["best"] == row["input_best"] != "" for row in can_decide)
    assert status == 0 or name == "whist"


@pytest.mark.parametrize("auction", ["1NT Pass 3NT AP", "Pass Pass Pass Pass"])
def test_a_bridge_auction_is_passed_over(batch, auction):
    bridge = SPADES.replace('[Auction "N"]\n4 4 3 1', f'[Auction "W"]\n{auction}')
    assert batch(bridge) == batch(SPADES.partition("[Auction")[0])


def test_a_batch_takes_rules_from_flags_before_the_file_as_a_review_does(batch):
    def scores(text, *flags):
        status, rows, _ = batch(text, *flags)
        return status, [row["expected_score"] for row in rows]

    tagged = '[GameCode "spades"]' + SPADES
    with_nil, without = (
        scores(SPADES, "--game", "spades", "--rules", rules) for rules in ("nil", "standard")
    )
    assert scores(tagged) == scores(tagged, "--rules", "nil") == with_nil != without
    assert scores(tagged, "--rules", "standard") == scores(tagged, "--rule", "nil=off") == without
    assert "'500', which cbsim does not play" in batch('[GameCode "500"]' + SPADES)[2]


def test_a_batch_makes_up_no_pass(batch):
    deal = f'[Deal "N:{HAND} - - -"]'
    right = batch(deal, "--game", "hearts", "--direction", "right")[1][0]["expected_score"]
    assert batch(f'[GameCode "Hearts"] {deal}', "--direction", "right")[1][0]["expected_score"] == right
    assert batch(f'[Direction "right"] {deal}', "--game", "hearts")[1][0]["expected_score"] == right


def test_a_dealer_does_not_reach_across_a_blank_line_in_silence(batch):
    _, rows, err = batch(f'[Dealer "W"]\n\n[Deal "N:{HAND} - - -"]')
    assert rows[0]["seat"] == "" and "line 1: this game shows no cards" in err
