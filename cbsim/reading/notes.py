"""Gathering the warnings about a file, so that a fault in a thousand rows is reported once, with a count."""

from cbsim.phrases import phrase

MOST_KINDS = 20  # this many different warnings are shown, and any others are counted together


class Notes:
    """The warnings about one file. A reader adds them as it goes, and they are shown when it has finished."""

    def __init__(self, noun: str) -> None:
        """`noun` is what the file has many of, in the plural, such as "rows"."""
        self._noun = noun
        self._by_kind: dict[str, tuple[str, int]] = {}  # the first of each kind, and how many there were

    def add(self, text: str, place: str = "", kind: str | None = None) -> None:
        """Add a warning. Only the first of each `kind` is shown. By default its kind is its text."""
        kind = kind or text
        if kind not in self._by_kind and len(self._by_kind) >= MOST_KINDS:
            kind = ""
            text = phrase("{} From here on, warnings are only counted.", text)
        first, number = self._by_kind.get(kind, (phrase("{}: {}", place, text) if place else text, 0))
        self._by_kind[kind] = first, number + 1

    @property
    def warnings(self) -> list[str]:
        return [
            phrase("{} ({} {} are like this.)", first, f"{number:,}", self._noun) if number > 1 else first
            for first, number in self._by_kind.values()
        ]
