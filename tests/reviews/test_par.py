"""Par: what a faultless player would score at the table of a record."""

from dataclasses import replace

import pytest

import cbsim
from cbsim.advice.search.settings import Settings
from cbsim.formats.deals.files import DealFile
from cbsim.formats.deals.records import Record
from cbsim.reviews.par import Pars
from cbsim.rules.match import Standing
from tests.formats.played import random_record


@pytest.fixture(autouse=True)
def fewer_deals(monkeypatch):
    monkeypatch.setattr("cbsim.reviews.par.PAR_DEALS", 2048)


def par_beside(names, **settings):
    record = random_record("callbreak", 1)
    return Pars(Settings(**settings), "score").of(Record(record.game, ("you", *names), record.log), [0])[0]


def test_par_is_what_strong_scores_in_an_arena_with_its_own_losses_added_back():
    strong = cbsim.arena(["strong", "basic", "basic", "basic"], deals=2048, seed=5).players[0]
    own_losses = 13 * random_record("callbreak", 1).game.rules.scoring.strong_loses
    assert own_losses > 0.03
    assert par_beside(["basic"] * 3) == pytest.approx(strong.mean_score + own_losses, abs=0.08)


def test_par_is_for_the_built_in_players_that_the_record_names():
    assert par_beside(["beginner"] * 3) > par_beside(["strong"] * 3) + 0.1
    assert par_beside(["strong"] * 3, opponents="beginner") == par_beside(["beginner #2"] * 3)


def test_any_other_name_is_just_a_name_and_never_opens_a_file():
    assert par_beside(["strong-1", "missing.npz", "casual:bold=x"]) == par_beside(["Asha", "Bina", "Chandra"])


def test_par_beside_people_follows_from_how_they_played(tmp_path):
    cbsim.arena(["strong", "basic"] * 2, game="spades", rules="target=1", deals=1, save=tmp_path / "all")
    ((_, record),) = DealFile(tmp_path / "all", rules="standard", only=1)
    among_people = Record(record.game, ("Asha", "Bina", "Chandra", "Dev"), record.log)
    pars = Pars(Settings(), "margin").of(among_people, range(4))
    assert min(pars[0], pars[2]) > max(pars[1], pars[3]) + 5


def test_par_allows_for_the_bags_that_each_side_carries():
    record = random_record("spades", 1)
    start = replace(record.log.start, standing=Standing((0, 0, 0, 0), bags=(9, 0, 9, 0)))
    record = Record(record.game, ("strong",) * 4, replace(record.log, start=start))
    pars = Pars(Settings(), "margin").of(record, [0, 1])
    assert pars[0] < -20 and pars[1] > 20
