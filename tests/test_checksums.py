"""`cbsim bench` plays the very same cards as before. Change a checksum only when play is meant to change."""

import json

import pytest

from cbsim.games.registry import GAMES, load_game
from cbsim.studies.bench import bench

# For 5,000 deals from seed 1, with random, basic, strong and strong-1. The last never changes.
CHECKSUMS = {
    ("callbreak", "bhoos"): ("c80ec023", "9671a0c7", "5d59eeb5", "f03268c0"),
    ("callbreak", "call-bridge"): ("7c6d7996", "7370d85c", "36cc6151", "7aa40bdb"),
    ("callbreak", "ruff=always spade-lead=broken"): ("8bd67494", "8eff0f15", "8dfdab45", "b503777f"),
    ("callbreak", "standard"): ("1f5e39ec", "596dd79d", "802620a8", "2f6d9523"),
    ("euchre", "standard"): ("87ed3bcb", "f763324e", "ff1ba5c5", "ccefd560"),
    ("euchre", "stick-the-dealer=on"): ("87ed3bcb", "298aedea", "3cbbe560", "ccefd560"),
    ("hearts", "queen-breaks=on moon=add"): ("2652b0ef", "a34a0861", "30e1b2d4", "a9b54a4d"),
    ("hearts", "standard"): ("212b113d", "59efbafa", "e4663fcd", "9414b3ad"),
    ("ohhell", "hook=on zero=plain"): ("25b9aeb2", "34cff05d", "02b6d1dc", "1584ef42"),
    ("ohhell", "standard"): ("8a5d3bcd", "52ed0c3d", "a2e3d87c", "5661c616"),
    ("pinochle", "pass-cards=4 doubles=plain"): ("2f1276f0", "2ee4e816", "db601ae9", "d27ed54b"),
    ("pinochle", "standard"): ("82ad82b5", "dbd2a5f4", "673199e4", "bbae79d4"),
    ("spades", "nil"): ("84e9afcc", "c819fe6f", "99ca1b52", "1996d4ba"),
    ("spades", "standard"): ("23434ff2", "d722ad34", "34a8f0c0", "238f7d48"),
    ("whist", "standard"): ("cb81880a", "c5063918", "8cdd5349", "2ac18dc6"),
    ("callbreak", "min-total=10 miss=shortfall overtrick-limit=3"): (
        "6c72705b",
        "fb7a6291",
        "429ca724",
        "a1dee8b6",
    ),
    ("euchre", "defend-alone=on discard-turned=on need-trump=on"): (
        "713aa653",
        "e3842e59",
        "b368cde0",
        "5171319c",
    ),
    ("hearts", "jack=on first-trick-points=on"): ("a554879e", "41e902d5", "822ee2d0", "0be4dd5f"),
    ("ohhell", "hands=13 scoring=penalty"): ("5acb87b6", "69a713a7", "c593dd2d", "79e76626"),
    ("pinochle", "pass-cards=0 marriage=on scale=10"): ("135e2efe", "2f83332f", "72eda22c", "84bb4dee"),
    ("spades", "nil partners=off bag-limit=5 min-bid=2"): ("15251766", "af212b8f", "07f3074e", "0c5cb219"),
    ("whist", "trump=none"): ("e20dcd4a", "be08e2fd", "c4f1470a", "b0f90170"),
}


@pytest.mark.parametrize(("game", "rules"), CHECKSUMS)
def test_the_bench_checksums_are_unchanged(cli, game, rules):
    status, out, _ = cli("bench", "--game", game, "--rules", rules, "--deals", 5000, "--json")
    assert status == 0
    random, basic, strong, _ = CHECKSUMS[game, rules]
    assert json.loads(out)["checksum"] == {"random": random, "basic": basic, "strong": strong}


@pytest.mark.parametrize(("game", "rules"), CHECKSUMS)
def test_strong_1_plays_as_strong_first_did(game, rules):
    assert (
        bench(load_game(game, rules), ["strong-1"], 5000, 1, 1)["strong-1"].checksum
        == CHECKSUMS[game, rules][-1]
    )


def test_every_game_has_its_checksums_pinned():
    assert {game for game, _ in CHECKSUMS} == set(GAMES)
