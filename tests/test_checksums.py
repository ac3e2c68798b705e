"""`cbsim bench` plays the very same cards as before. Change a checksum only when play is meant to change."""

import json

import pytest

from cbsim.games.registry import GAMES

# By game and rules: the checksums of random, basic and strong, for 4,096 deals from seed 1.
CHECKSUMS = {
    "callbreak bhoos": "1870f2d8 09986ede b6673bdb",
    "callbreak call-bridge": "b08ceaee a87670b7 a4713a13",
    "callbreak min-total=10 miss=shortfall overtrick-limit=3": "96ed836f 6e827ca3 fa346402",
    "callbreak ruff=always spade-lead=broken": "8aa158c4 2742e8e4 41fa8c96",
    "callbreak standard": "36d533fa ce364352 f3c84154",
    "euchre defend-alone=on discard-turned=on need-trump=on": "f49c9160 6da689d0 1650c88e",
    "euchre standard": "2847c806 fed8209a ea2805cb",
    "euchre stick-the-dealer=on": "2847c806 79c92bc4 93faca24",
    "hearts jack=on first-trick-points=on": "91bd8ad5 e24398a0 68034002",
    "hearts queen-breaks=on moon=add": "df76e8af 9f9839d6 b774a9a3",
    "hearts standard": "84885ae8 b232d6bc 8467c0f0",
    "ohhell hands=13 scoring=penalty": "f5fa6875 eacaba46 d29fb6df",
    "ohhell hook=on zero=plain": "a31f56f2 1153f8e7 1451d437",
    "ohhell standard": "c37c409d dc233b4c e0a74b25",
    "pinochle pass-cards=0 marriage=on scale=10": "d673b225 4133159d b33195b7",
    "pinochle pass-cards=4 doubles=plain": "c4706a91 f5e69093 ec8e03df",
    "pinochle standard": "e4cbcd13 eceb8781 10ae8170",
    "spades nil": "04a05aae 306cbcde 33a27ab3",
    "spades nil partners=off bag-limit=5 min-bid=2": "25e1cb6e 4659273b 9c03c094",
    "spades standard": "5a88f814 3d375629 b09dfa79",
    "whist standard": "aa694599 51f0b68d db253994",
    "whist trump=none": "04134f8f 359d294e 8e566d30",
}


@pytest.mark.parametrize("game_and_rules", CHECKSUMS)
def test_the_bench_checksums_are_unchanged(cli, game_and_rules):
    game, rules = game_and_rules.split(maxsplit=1)
    status, out, _ = cli("bench", "--game", game, "--rules", rules, "--deals", 4096, "--json")
    assert status == 0
    expected = dict(zip(("random", "basic", "strong"), CHECKSUMS[game_and_rules].split(), strict=True))
    assert json.loads(out)["checksum"] == expected


def test_every_game_has_its_checksums_pinned():
    assert {each.split()[0] for each in CHECKSUMS} == set(GAMES)
