"""A bad expression gets its place and its cause, and none can do anything but count cards."""

import random
import re

import pytest

import cbsim
from cbsim.expressions.syntax import DEEPEST_EXPRESSION, LONGEST_EXPRESSION, split_at_commas


def mean_of(text, **keywords):
    return cbsim.odds(of=text, deals=200, me="basic", opponents="basic", **keywords)["mean"][0]


@pytest.mark.parametrize(
    ("text", "place", "cause"),
    [
        ("aces + spdes > 3", 8, "unknown name 'spdes'. Did you mean spades?"),
        ("nxt.hearts", 1, "Did you mean next?"),
        ("next.herats", 6, "Did you mean hearts?"),
        ("mxa(aces, 2)", 1, "Did you mean max?"),
        ("count(card.rnak > 9)", 12, "Did you mean rank?"),
        ("spades = 5", 8, "write == to compare"),
        ("spades => 5", 8, "write <= or >="),
        ("aces > 1 && kings > 1", 10, "write and in place of &&"),
        ("aces > 1 AND kings > 1", 10, "lower case"),
        ("spades >", 9, "it stops too soon"),
        ("(spades > 2", 1, "never closed"),
        ("AS in next", 1, "quotes"),
        ("9H in next", 1, "cards go in quotes"),
        ('"AZ" in next', 1, "AZ"),
        ("aces ** 2", 1, "For a power, multiply"),
        ("aces / kings", 8, "could be 0"),
        ("partner.aces", 9, "nobody has a partner"),
        ("card.rank", 6, "card is for a test of cards"),
        ("trick > 1", 1, "trick is for a strategy"),
        ("next", 1, "next is not a number"),
        ("max(aces)", 1, "max takes two numbers or more"),
        ("1e300 * aces", 1, "could exceed"),
    ],
)
def test_a_fault_is_given_its_place_and_its_cause(text, place, cause):
    with pytest.raises(cbsim.InputError, match=f"at character {place} of .*{re.escape(cause)}"):
        mean_of(text)


@pytest.mark.parametrize(
    "text",
    [
        "__import__('pathlib').Path('made').touch()",
        "open('made', 'w')",
        "eval('1')",
        "me.__class__",
        "(1).real",
        "max.__self__",
        "(lambda: 1)()",
        "[x for x in me]",
        "me[0]",
        "f'{aces}'",
        "(x := 1)",
        "max(*me)",
        "max(aces, key=kings)",
        "'a' * 999999",
        "b'AS' in me",
        "...",
    ],
)
def test_nothing_of_pythons_can_be_reached(text, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(cbsim.InputError, match="at character"):
        mean_of(text)
    assert not list(tmp_path.iterdir())


def test_an_expression_may_reach_each_limit_but_not_pass_it():
    longest = "aces +" + " " * (LONGEST_EXPRESSION - 7) + "0"
    deepest = "-" * (DEEPEST_EXPRESSION - 2) + "+aces"
    assert mean_of(longest) == mean_of(deepest) == mean_of("aces")
    with pytest.raises(cbsim.InputError, match="2,000"):
        mean_of(longest + "0")
    for text in "-" + deepest, "(" * 900 + "1" + ")" * 900, "not " * 400 + "aces":
        with pytest.raises(cbsim.InputError, match="nests more than 100 deep"):
            mean_of(text)


@pytest.mark.parametrize(
    "typed",
    [
        "“AS” in NEXT",
        "'as' in next",
        '1 – ("AS" not in next)',
        '"A♠" in next',
        ' "AS"\n in\N{NO-BREAK SPACE}next ',
    ],
)
def test_an_expression_as_people_type_it_means_the_same(typed):
    assert mean_of(typed) == mean_of('"AS" in next')


def test_any_run_of_the_languages_words_gives_a_figure_or_a_named_error():
    words = """spades aces next. us. tricks made trump card.rank card.suit count( max( round( ( ) , + - * /
        // % < == in not and or if else 0 2 0.5 "AS" "H" me next é " ."""
    rng, answered = random.Random(1), 0
    for _ in range(400):
        try:
            mean_of(" ".join(rng.choices(words.split(), k=rng.randint(1, 5))))
            answered += 1
        except cbsim.InputError as error:
            assert "at character" in str(error)
    assert answered > 10


def test_a_list_is_split_only_between_expressions():
    assert split_at_commas('max(aces, 1), count("AS,KS")') == ["max(aces, 1)", 'count("AS,KS")']
