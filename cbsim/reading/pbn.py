"""The syntax of Portable Bridge Notation 2.1: games, their tags, and the tokens that follow a tag.

PBN calls each deal a "game". `deals/pbn.py` says what the tags mean.

This reads the standard's lenient "import" format. It also accepts faults that real programs write: quotes in
a value that are not escaped, a missing closing bracket, and games with no blank line between them.
"""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import chain

from cbsim.errors import InputError

COMPASS = ("N", "E", "S", "W")
COMPASS_NAMES = ("north", "east", "south", "west")
PLAYERS = len(COMPASS)

# These limits keep a damaged file from filling the memory. Each is far above what a real file needs.
LONGEST_VALUE = 10_000  # characters, in a value that is wrapped over lines. The standard allows 255 a line.
LONGEST_SECTION = 1000  # tokens after one tag. Only a table of results has more, and we never read those.
MOST_CARRIED_TAGS = 1000  # tags whose value starts with ##, and so is inherited by later games
# These may come many times in one game. A second tag of any other name is ignored, or starts another game.
REPEATED_TAGS = ("note", "cardspassed", "cardsadded", "cardsremoved")

_TOKEN = re.compile(r'[][{;]|"(?:\\.|[^"\\])*+"?|[^][{;"\s]+')
# A tag's value. The second form allows quotes inside it that were not escaped.
_VALUE = re.compile(r'"((?:\\.|[^"\\])*+)"(?=\s*(?:[];{]|$))|"(.*?)"(?=\s*(?:\]|$))')
# Annotations such as !?, =1= and $3 are remarks on a call or a card, and are dropped.
_SECTION_TOKEN = re.compile(r"(?P<remark>[!?]+|=\d+=|\$\d+)|\^[A-Z]|[*+]|[^!?=$^*+]+", re.IGNORECASE)


@dataclass
class Tag:
    name: str  # in lower case
    line: int
    value: str | None = None  # None if it cannot be read
    section: list[str] = field(default_factory=list)  # the calls or cards that follow it


@dataclass
class PbnGame:
    """The tags of one deal, by their names in lower case. Only `REPEATED_TAGS` can have more than one."""

    tags: dict[str, list[Tag]] = field(default_factory=dict)

    @property
    def line(self) -> int:
        """The line to name in a message: that of the Deal tag, or else of the first tag."""
        return (self.tags.get("deal") or next(iter(self.tags.values())))[0].line

    def values(self, name: str) -> list[str]:
        values = []
        for tag in self.tags.get(name, ()):
            if tag.value is None:
                raise InputError(f"the {name.capitalize()} tag on line {tag.line} has no value in quotes.")
            values.append(tag.value.strip())
        return values

    def value(self, name: str) -> str:
        """Return a tag's value, which is empty if the tag is missing or says ? for unknown."""
        value = next(iter(self.values(name)), "")
        return "" if value == "?" else value

    def section(self, name: str) -> list[str]:
        return self.tags[name][0].section if name in self.tags else []

    def add(self, tag: Tag) -> None:
        if tag.name in REPEATED_TAGS or tag.name not in self.tags:
            self.tags.setdefault(tag.name, []).append(tag)


def pbn_games(lines: Iterable[tuple[int, str]]) -> Iterator[PbnGame]:
    """Yield each game, with the tags that it inherits.

    A value of # repeats the value from the last game that had the tag. A value that starts with ## is also
    given to every later game, until one has that tag without ##.
    """
    latest: dict[str, Tag] = {}
    carried: dict[str, Tag] = {}
    for game in _games(_tags(lines)):
        for name, (tag, *_) in game.tags.items():
            written = tag.value or ""
            if written in ("#", "##"):
                earlier = latest.get(name, Tag(name, tag.line, "?"))
                tag.value, tag.section = earlier.value, tag.section or earlier.section
            elif written.startswith("##"):
                tag.value = written[2:]
            latest[name] = tag
            carried.pop(name, None)
            if written.startswith("##") and len(carried) < MOST_CARRIED_TAGS:
                carried[name] = tag
        line = game.line
        for name in carried.keys() - game.tags.keys():
            game.add(replace(carried[name], line=line))
        yield game


def _games(tags: Iterator[Tag | None]) -> Iterator[PbnGame]:
    """Group tags into games. A None, which stands for a blank line, ends a game.

    Where blank lines are missing, a repeated tag may be the start of the next game. So the tags from there on
    are set aside. They become a new game if a second Deal tag is among them, and otherwise join this one.
    """
    game, after_repeat = PbnGame(), PbnGame()
    for tag in tags:
        if tag is None:
            for later in chain.from_iterable(after_repeat.tags.values()):
                game.add(later)
            if game.tags:
                yield game
            game, after_repeat = PbnGame(), PbnGame()
            continue
        repeats = "deal" in game.tags and tag.name in game.tags and tag.name not in REPEATED_TAGS
        (after_repeat if repeats or after_repeat.tags else game).add(tag)
        if "deal" in after_repeat.tags:
            yield game
            game, after_repeat = after_repeat, PbnGame()


def _tags(lines: Iterable[tuple[int, str]]) -> Iterator[Tag | None]:
    """Yield each tag once its section has ended, and None at the end of a game."""
    tag: Tag | None = None
    expecting = None  # within a tag: its "name", and then its "value"
    for number, token in _tokens(lines):
        if token in ("[", None):
            if tag:
                yield tag
            if token is None:
                yield None
            tag, expecting = None, token and "name"
        elif expecting == "name":
            tag, expecting = Tag(str(token).lower(), number), "value"
        elif tag and token and expecting == "value":
            is_string = len(token) > 1 and token[0] == token[-1] == '"'
            tag.value, expecting = re.sub(r'\\(["\\])', r"\1", token[1:-1]) if is_string else None, None
        elif tag and token and token != "]" and len(tag.section) < LONGEST_SECTION:
            tag.section += [found[0] for found in _SECTION_TOKEN.finditer(token) if not found["remark"]]


def _tokens(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, str | None]]:
    """Yield each token outside the comments, with its line. A blank line and the file's end give None."""
    comment_from = 0  # the line on which a comment in braces began, while it is open
    before = ["", ""]  # the last two tokens
    wrapped = ""  # the start of a value that was not closed on its line
    for number, written in lines:
        line = written.strip()
        if wrapped and line and line[0] != "[" and len(wrapped) < LONGEST_VALUE:
            line = f"{wrapped} {line}"
        elif not comment_from and written.startswith("%"):
            continue
        elif not comment_from and not line:
            yield number, None
        at, wrapped = 0, ""
        while True:
            if comment_from:
                at = line.find("}", at) + 1
                if not at:
                    break
                comment_from = 0
            found = _TOKEN.search(line, at)
            if not found or found[0] == ";":
                break
            if found[0][0] == '"' and before[0] == "[":
                value = _VALUE.match(line, found.start())
                if not value:
                    wrapped = line[found.start() :]
                    break
                found = value
            at = found.end()
            if found[0] == "{":
                comment_from = number
            else:
                before = [before[1], found[0]]
                yield number, found[0]
    yield 0, None
    if comment_from:
        raise InputError(f"the comment that begins with {{ on line {comment_from} is never closed.")
