import json

import pytest

from tests.helpers import HAND


@pytest.mark.parametrize(("name", "magic"), [("a.png", b"\x89PNG"), ("a.svg", b"<?xml"), ("a.PDF", b"%PDF")])
def test_advise_plots_the_same_chart(cli, tmp_path, name, magic):
    assert cli("chart", HAND, "--deals", 200, "--out", tmp_path / name)[0] == 0
    drawn = (tmp_path / name).read_bytes()
    (tmp_path / name).unlink()
    assert cli("advise", HAND, "--deals", 200, "--plot", tmp_path / name)[0] == 0
    assert drawn.startswith(magic) and (tmp_path / name).read_bytes() == drawn


def test_a_heat_map_prints_its_table(cli, tmp_path):
    cells = json.loads(
        cli("chart", "--by", "aces,kings", "--deals", 200, "--out", tmp_path / "a.png", "--json")[1]
    )["rows"]
    assert len(cells) == 25 and sum(cell["share_of_hands"] for cell in cells) == pytest.approx(1)
    assert int(cells[0]["best"]) == 1 < 4 < int(cells[-1]["best"])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "give one of"),
        (["--by", "aces"], "two different features"),
        (["--holdings", "--seat", 1], "only to the chart of one hand"),
        ([HAND, "--out", "a.gif"], "ends in .png"),
        ([HAND, "--out", "nowhere/a.png"], "no folder"),
    ],
)
def test_bad_input(cli, args, cause):
    status, _, err = cli("chart", *args)
    assert status == 2 and cause in err
