"""Reading counts, seeds, seats and lists in the ways that people write them.

In each reader, `what` is how an error names the value, as in "deals must be a whole number". It may be a
`Phrase`.
"""

import math
import os
import re
import unicodedata
from collections.abc import Iterable, Mapping
from decimal import Decimal

from cbsim.errors import InputError
from cbsim.rules.seating import Seating
from cbsim.words import listed, quoted

DEFAULT_SEED = 1
LARGEST_SEED = 2**63 - 1
MOST_DEALS = 10**10
MOST_THREADS = 1024

_COUNT = re.compile(r"([-+]?\d{1,30}(?:\.\d{1,30})?(?:e\+?\d{1,2})?) ?([km]?)", re.ASCII)
_GROUPED = re.compile(r"\d{1,3}([,_ ]\d{3})+")
_SCALE = {"": 1, "k": 10**3, "m": 10**6}


def spelt(number: int) -> str:
    """Return a small number as a word, for a message such as "give all four calls"."""
    words = ("no", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten")
    return words[number] if number < len(words) else str(number)


def read_count(value: object, what: str, least: int, most: int) -> int:
    """Read a whole number, written as 2000000, 2,000,000, 2e6, 2M or 50k."""
    text = str(value).strip().lower()
    ungrouped = re.sub("[,_ ]", "", text) if _GROUPED.fullmatch(text) else text
    match = _COUNT.fullmatch(ungrouped)
    number = Decimal(match[1]) * _SCALE[match[2]] if match else None
    if number is None or number != number.to_integral_value():
        raise InputError(what + f" must be a whole number, not {quoted(value)}.")
    if not least <= number <= most:
        raise InputError(what + f" must be from {least:,} to {most:,}, not {text}.")
    return int(number)


def read_deals(value: object) -> int:
    return read_count(value, "deals", 1, MOST_DEALS)


def read_seed(value: object) -> int:
    """Read a seed. None gives the default, and "random" draws a new one."""
    if value is None:
        return DEFAULT_SEED
    if str(value).strip().lower() == "random":
        import secrets

        return secrets.randbelow(10**9)
    return read_count(value, "the seed", 0, LARGEST_SEED)


def read_threads(value: object) -> int:
    """Read a number of threads; by default, the cores that this process may use."""
    if value is not None:
        return read_count(value, "threads", 1, MOST_THREADS)
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def read_seconds(value: object, what: str) -> float:
    if not re.fullmatch(r"\d{0,5}\.?\d{1,9}", str(value).strip()) or not 0.001 <= float(str(value)) <= 86400:
        raise InputError(f"{what} is a number of seconds from 0.001 to 86400, not {quoted(value)}.")
    return float(str(value))


def read_number(value: object, what: str, least: float, most: float) -> float:
    try:
        number = float(str(value))
    except ValueError:
        number = math.nan
    if not least <= number <= most:
        raise InputError(f"{what} is a number from {least:,} to {most:,}, not {quoted(value)}.")
    return number


def read_seat(value: object, seating: Seating, me: int | None = None) -> int:
    """Read a seat as people number it, from 1 or as "dealer", and return its index from 0.

    If the user's own seat `me` is given, a word such as "next" or "left" will do too.
    """
    text = unicodedata.normalize("NFKC", str(value)).strip().lower()
    text = re.sub(r"(?<=^\d)([.,]0+)?(e\+?0+)?$", "", text)  # a spreadsheet may have made 3 into 3.00E+00
    if text == "dealer":
        return seating.dealer
    if me is not None and (turns := seating.turns_to(text)) is not None:
        return seating.after(me, turns)
    numbers, words = [str(seat + 1) for seat in seating.seats], [] if me is None else [*seating.turns_by_word]
    if text not in numbers:
        raise InputError(f"a seat is {listed([*numbers, 'dealer', *words], 'or')}, not {quoted(value)}.")
    return int(text) - 1


def read_list(value: object) -> list[str]:
    """Split a list into items. If spaces or semicolons split it, a comma in a number is a decimal mark."""
    if isinstance(value, Mapping):
        return [f"{name}={item}" for name, item in value.items()]
    if isinstance(value, Iterable) and not isinstance(value, str):
        return [str(item).strip() for item in value]
    text = re.sub(" ?= ?", "=", " ".join(str(value).replace("−", "-").split()).strip("[]()"))
    split_by_spaces = re.search(r"[^,\s]\s+[^,\s]", text)
    if ";" in text or split_by_spaces:
        text = re.sub(r"(?<=\d),(?=\d)", ".", text)
    return [item for item in re.split(r"[,;\s]+", text) if item]
