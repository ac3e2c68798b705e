"""What a user meets at Python's prompt: the package's names, and results that describe themselves."""

import cbsim
from tests.helpers import HAND, STORED


def test_every_public_name_is_listed_and_can_be_loaded():
    assert [getattr(cbsim, name).__name__ for name in dir(cbsim)] == sorted(cbsim.__all__)


def test_advice_names_its_choice_and_says_how_that_fares_at_other_tables():
    advice = cbsim.advise(HAND, deals=2000)
    assert repr(advice).startswith("<Advice: call 4, from ")
    assert len(advice.tables) == 3 and advice.tables == advice.to_dict()["tables"]


def test_contests_and_environments_describe_themselves():
    arena = cbsim.arena(["strong", "random", "random", "random"], deals=50)
    assert repr(arena).startswith("<ArenaResult: strong +") and repr(arena).endswith("from 50 deals>")
    assert repr(cbsim.ladder(["random", "strong"], deals=50)).startswith("<LadderResult: strong +")
    assert repr(cbsim.Env(size=3)).startswith("<Env: 3 tables of Call Break")


def test_a_reviews_warnings_are_plain_strings(tmp_path):
    two_games = [(STORED / name).read_text() for name in ("records-1.jsonl", "records-1-euchre.jsonl")]
    (tmp_path / "deals.jsonl").write_text("".join(two_games))
    warnings = cbsim.review(tmp_path / "deals.jsonl", seat=1, deals=32, opponents="strong").warnings
    assert {type(warning) for warning in warnings} == {str} and "a deal of Euchre" in " ".join(warnings)
