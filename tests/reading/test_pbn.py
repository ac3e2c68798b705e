"""The syntax of PBN: comments, quoting, where a game ends, and inherited values."""

import pytest

from cbsim.reading.pbn import pbn_games


def tags_in(text):
    games = pbn_games(enumerate(text.splitlines(True), 1))
    return [{name: game.value(name) for name in game.tags} for game in games]


@pytest.mark.parametrize(
    ("text", "games"),
    [
        ('% [A "0"]\n{ [A "1"] ;\n\n% } [A "2"] ; [B "3"] {\n[B "{4;}"]', [{"a": "2", "b": "{4;}"}]),
        ('[\nA\n"1"\n][B"2"]', [{"a": "1", "b": "2"}]),
        (r'[A "say \"hi\" \\"] [B "C:\"]', [{"a": 'say "hi" \\', "b": "C:\\"}]),
        (
            '[A "{"on":true}"]\n[B "no bracket"\n[C "wrapped\nby mail"]',
            [{"a": '{"on":true}', "b": "no bracket", "c": "wrapped by mail"}],
        ),
        ('[A "1"] [A "2"]\n \t\n[B "?"]', [{"a": "1"}, {"b": ""}]),
        ('[Dealer "N"] [Deal "1"] [Dealer "E"] [Board "7"]', [{"dealer": "N", "deal": "1", "board": "7"}]),
        (
            '[Dealer "N"] [Deal "1"] [Dealer "E"] [Deal "2"]',
            [{"dealer": "N", "deal": "1"}, {"dealer": "E", "deal": "2"}],
        ),
        ('[A "1"]\n\n[B "2"]\n\n[A "#"] [C "#"]', [{"a": "1"}, {"b": "2"}, {"a": "1", "c": ""}]),
        (
            '[A "##1"]\n\n[B ""]\n\n[A "#"]\n\n[B ""]',
            [{"a": "1"}, {"a": "1", "b": ""}, {"a": "1"}, {"b": ""}],
        ),
        ('[A "1"]\n\n[A "##"]\n\n[B ""]', [{"a": "1"}, {"a": "1"}, {"a": "1", "b": ""}]),
        ('[Table "x;y"]\n1 "a [B ; {"\n[C "2"]', [{"table": "x;y", "c": "2"}]),
    ],
    ids=range(11),
)
def test_a_text_is_split_into_games_and_their_tags(text, games):
    assert tags_in(text) == games
