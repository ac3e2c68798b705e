import io
import json
from xml.etree import ElementTree

import pytest
from matplotlib.figure import Figure
from PIL import Image

import cbsim
from cbsim.present.chart_files import chart_file
from tests.helpers import HAND

QUICK = "--deals", 10, "--me", "basic", "--opponents", "basic"


def save(path, title="one", force=False):
    figure = Figure((1, 1))
    figure.suptitle(title)
    with chart_file(path, force) as write:
        write(figure)
    return path.read_bytes()


def test_advise_plots_the_same_chart_and_neither_replaces_a_users_file(cli, tmp_path):
    path = tmp_path / "a.svg"
    commands = ("chart", HAND, *QUICK, "--out", path), ("advise", HAND, *QUICK, "--plot", path)
    path.write_text("My thesis")
    for command in commands:
        status, out, err = cli(*command)
        assert (status, out) == (2, "") and "add --force" in err
    with pytest.raises(cbsim.InputError, match="already exists"):
        cbsim.chart(HAND, out=path)
    assert path.read_text() == "My thesis" and cli(*commands[0], "--force")[0] == 0
    drawn = path.read_bytes()
    path.unlink()
    assert cli(*commands[1])[0] == 0 and drawn.startswith(b"<?xml") and path.read_bytes() == drawn


@pytest.mark.parametrize("name", ["a.png", "a.svg", "a.pdf"])
def test_a_chart_replaces_only_an_untouched_chart_unless_it_is_forced(tmp_path, name):
    path = tmp_path / name
    first = save(path)
    assert save(path, "two") != first
    Figure((1, 1)).savefig(path)
    for mine in path.read_bytes(), b"My thesis", first + b"a note", first.replace(b"0", b"1", 1):
        path.write_bytes(mine)
        with pytest.raises(cbsim.InputError, match="already exists"):
            save(path)
        assert path.read_bytes() == mine
    assert save(path, force=True) == first


def test_a_saved_chart_is_still_a_sound_file(tmp_path):
    with Image.open(io.BytesIO(save(tmp_path / "a.png"))) as image:
        image.verify()  # which checks every chunk
    assert ElementTree.fromstring(save(tmp_path / "a.svg")).tag.endswith("svg")
    pdf = save(tmp_path / "a.PDF")
    assert pdf.startswith(b"%PDF") and pdf[int(pdf.split()[-2]) :].startswith(b"xref")


def test_the_chart_of_holdings_has_a_row_for_each_usual_holding():
    table = cbsim.chart(holdings=True, deals=32, me="basic", opponents="basic").table.set_index(
        ["suit", "holding"]
    )
    assert table.tricks["spades", "AKQ"] == 3 and len(table.loc["side"]) == 23


def test_a_heat_map_prints_its_table(cli, tmp_path):
    cells = json.loads(
        cli("chart", "--by", "aces,kings", *QUICK, "--deals", 200, "--out", tmp_path / "a.png", "--json")[1]
    )["rows"]
    assert len(cells) == 25 and sum(cell["share_of_hands"] for cell in cells) == pytest.approx(1)
    assert int(cells[0]["best"]) == 1 < 4 < int(cells[-1]["best"])


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ([], "give one of"),
        (["--by", "aces"], "two different expressions"),
        (["--holdings", "--only", 1], "only to the chart of one hand"),
        ([HAND, "--out", "a.gif"], "ends in .png"),
        ([HAND, "--out", "nowhere/a.png"], "no folder"),
    ],
)
def test_bad_input(cli, args, cause):
    status, _, err = cli("chart", *args)
    assert status == 2 and cause in err
