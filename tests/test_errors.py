"""Errors and phrases keep their settings as data, whatever is done to them on the way to a front end."""

import copyreg
import pickle

import pytest
from hypothesis import given
from hypothesis import strategies as st

from cbsim.errors import AgainstTheRules, InputError, Remedy, Setting, reading, worded
from cbsim.phrases import capitalised, joined, phrase, pieces_of

LOWEST, ROUND = Setting("rules.min-call", "5"), Setting("round", "3")
MESSAGE = "min-call=5 forbids it. Try --rule max-call=9 --round 3."


def refusal():
    remedy = Remedy("Try {}.", Setting("rules.max-call", "9"), ROUND)
    return AgainstTheRules(phrase("{} forbids it.", LOWEST), "rules.min-call", remedy)


def settings_in(text):
    found = [piece.settings if isinstance(piece, Remedy) else [piece] for piece in pieces_of(text)]
    return [each.field for group in found for each in group if isinstance(each, Setting)]


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        (lambda error: error, MESSAGE),
        (lambda error: error.at("deal {} of 3"), f"deal {{}} of 3: {MESSAGE}"),
        (lambda error: pickle.loads(pickle.dumps(error.at("deal 3"))), f"deal 3: {MESSAGE}"),
        (lambda error: phrase("Skipped: {}", error), f"Skipped: {MESSAGE}"),
        (lambda error: "(" + error.message + ")", f"({MESSAGE})"),
        (lambda error: joined("; ", ["a", error]), f"a; {MESSAGE}"),
        (lambda error: pickle.loads(pickle.dumps(capitalised(error))), "M" + MESSAGE[1:]),
    ],
)
def test_an_error_reads_as_flags_and_keeps_its_settings(change, expected):
    changed = change(refusal())
    assert str(changed) == expected
    assert settings_in(changed) == ["rules.min-call", "rules.max-call", "round"]


def test_an_error_that_is_placed_or_pickled_keeps_its_class_and_field():
    error = pickle.loads(pickle.dumps(refusal().at("deal 3")))
    assert (type(error), error.field) == (AgainstTheRules, "rules.min-call")


def test_placing_an_error_leaves_the_original_alone_where_dask_has_changed_how_errors_are_copied(monkeypatch):
    tblib = pytest.importorskip("tblib.pickling_support")  # which importing Dask installs for every error
    monkeypatch.setitem(copyreg.dispatch_table, AgainstTheRules, tblib.pickle_exception)
    error = refusal()
    error.add_note("first")
    placed = error.at("deal 3")
    placed.add_note("second")
    assert (str(error), error.__notes__) == (MESSAGE, ["first"])
    sent = pickle.loads(pickle.dumps(placed))
    assert (str(sent), sent.__notes__) == (f"deal 3: {MESSAGE}", ["first", "second"])
    assert settings_in(sent) == settings_in(error)


def test_a_front_end_spells_a_remedy_in_its_own_way():
    error = InputError("which round?", remedy=Remedy("Add {}.", ROUND))
    assert worded(error, lambda settings: f"{settings[0].field}:") == "which round? Add round:."


def test_the_innermost_field_is_the_one_blamed():
    with pytest.raises(InputError) as caught, reading("scores"), reading("bags"):
        raise InputError("too many.")
    assert caught.value.field == "bags"


@given(st.text("{}-=a ", max_size=8))
def test_a_users_text_in_a_phrase_is_never_taken_for_a_gap(text):
    assert phrase("{} and {}", phrase("<{}>", text), ROUND) == f"<{text}> and round=3"
