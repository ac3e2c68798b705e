"""Gathering warnings about a file, so that a fault in a thousand rows is told once."""

MOST_KINDS = 20


class Notes:
    def __init__(self, noun: str) -> None:
        """`noun` is what the file has many of, in the plural, such as "rows"."""
        self._noun = noun
        self._by_kind: dict[str, tuple[str, int]] = {}  # the first of each kind, and how many there were

    def add(self, text: str, place: str = "", kind: str | None = None) -> None:
        """Take a note. Those of one kind, or by default with one text, are counted under the first."""
        kind = kind or text
        if kind not in self._by_kind and len(self._by_kind) >= MOST_KINDS:
            kind = ""
            text = f"{text} From here on, warnings are only counted."
        first, number = self._by_kind.get(kind, (f"{place}: {text}" if place else text, 0))
        self._by_kind[kind] = first, number + 1

    @property
    def warnings(self) -> list[str]:
        return [
            f"{first} ({number:,} {self._noun} are like this.)" if number > 1 else first
            for first, number in self._by_kind.values()
        ]
