"""Each kind of result shows itself in a notebook, and draws its chart."""

import pytest
from matplotlib.figure import Figure

import cbsim
from tests.helpers import HAND

PNG = b"\x89PNG"
DEAL = "players: <b>A</b>, B|$x^$, C, D\ncalls: 8 2 3 6\nhand 1: Q9753.A4.KQ7.642\n"


def test_advice_shows_its_verdict_table_and_reasons():
    advice = cbsim.advise(HAND, deals=500, versus=4, only="3,4")
    page = advice._repr_html_()
    assert f"<h4>Call {advice.best}.</h4>" in page and "<table>" in page and "<li>Calling" in page
    assert isinstance(advice.plot(), Figure) and advice.plot()._repr_png_().startswith(PNG)


def test_the_chart_of_a_card_draws_the_losses():
    advice = cbsim.advise(HAND, calls="3,2,3,4", played="5H 9H KH AH", only="7S,QS,7D", deals=2000)
    widths = [bar.get_width() for bar in advice.plot().axes[0].patches]
    assert widths == [option.loss for option in advice.options] and widths[0] == 0 < widths[-1]


def test_a_review_shows_and_plots_and_keeps_names_as_text(tmp_path):
    (tmp_path / "deal.txt").write_text(DEAL)
    review = cbsim.review(tmp_path / "deal.txt", deals=300)
    assert list(review.mistakes["chosen"]) == ["8"] and "1 costly of 1 decision" in repr(review)
    assert "&lt;b&gt;A" in review._repr_html_() and "<b>" not in review._repr_html_()
    assert list(review.plot().table["kind"]) == ["Calling too high"] and review.plot()._repr_png_()


def test_a_review_with_nothing_to_say_still_shows(tmp_path):
    (tmp_path / "deal.txt").write_text(DEAL.replace("8 2", "4 2"))
    review = cbsim.review(tmp_path / "deal.txt", deals=300)
    assert review.mistakes.empty and "Par" in review._repr_html_() and review.plot()._repr_png_()


def test_an_arena_shows_and_plots():
    result = cbsim.arena(["strong", "basic", "basic", "basic"], deals=64)
    assert [bar.get_width() for bar in result.plot().axes[0].patches] == list(result.table["margin"])
    assert "<td>strong</td>" in result._repr_html_()


def test_chart_returns_a_figure_with_its_table_and_saves_only_if_asked(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    chart = cbsim.chart(by=["queens", "aces"], deals=64)
    assert chart.plot() is chart and len(chart.table) == 25 and not list(tmp_path.iterdir())
    assert len(cbsim.chart(HAND, calls=[3], deals=100, out="hand.png").table) == 8
    assert (tmp_path / "hand.png").read_bytes().startswith(PNG)
    with pytest.raises(cbsim.InputError, match="Did you mean deals"):
        cbsim.chart(HAND, deal=64)
