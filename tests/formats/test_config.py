"""Reading cbsim.toml. tests/cli/test_config.py has what the commands do with it."""

from cbsim.formats.config import Config
from cbsim.formats.config_file import read_config


def test_a_file_that_names_a_removed_player_opens(tmp_path):
    (tmp_path / "cbsim.toml").write_text('game = "spades"\nopponents = ["strong-1", "good", "basic"]\n')
    assert read_config(tmp_path / "cbsim.toml") == Config("spades", "", ("strong-1", "good", "basic"))
