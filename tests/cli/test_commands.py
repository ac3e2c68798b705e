import json

import pytest

from cbsim.cli import COMMANDS


@pytest.mark.parametrize("command", COMMANDS)
def test_every_help_has_an_example(cli, command):
    status, out, _ = cli(command, "--help")
    assert status == 0 and "Example" in out and f"cbsim {command}" in out.partition("Example")[2]


def test_a_misspelt_command_is_named(cli):
    assert cli("advice") == (2, "", "Error: unknown command 'advice'. Did you mean advise?\n")


def test_rules_lists_every_preset_and_house_rule(cli):
    listing, rules = cli("rules")[1], json.loads(cli("rules", "--json")[1])["games"]["callbreak"]
    assert len(rules["house_rules"]) == 12 and set(rules["presets"]) == {
        "standard",
        "bhoos",
        "app",
        "call-bridge",
    }
    assert all(name in listing for name in [*rules["presets"], *rules["house_rules"]])


def test_the_bench_checksum_follows_the_play_and_not_the_threads(cli):
    def checksums(*args):
        return json.loads(cli("bench", "--deals", "10k", "--json", *args)[1])["checksum"]

    one = checksums("--threads", 1)
    assert one == checksums("--threads", 7) != checksums("--rule", "beat=never")
    assert len(set(one.values())) == len(one)


def test_the_bench_shows_each_policys_checksum_in_a_table(cli):
    checksums = json.loads(cli("bench", "--deals", 64, "--json")[1])["checksum"]
    rows = [line.split() for line in cli("bench", "--deals", 64)[1].splitlines()]
    assert {row[0]: row[-1] for row in rows if row[0] in checksums} == checksums


def test_the_main_help_lists_every_command(cli):
    status, out, _ = cli("--help")
    assert status == 0 and all(f"\n  {command} " in out for command in COMMANDS)
