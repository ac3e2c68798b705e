"""Sentences that name a flag, reworded for the page, which has fields in place of flags."""

import re

_REWORDINGS = {
    r"(allows it): --rules \S+\.": r"\1.",
    r"(=\S+) --rule ": r"\1 and ",
    r"(rules? allows? it): add --rule ": r"\1: ",
    r" \(--game \w+\)": "",
    r"no use for --": "no use for ",
    r" To say otherwise, add --meld\.": "",
    r"such as --trump H or --trump none": "or that it has none",
    r"add --game\b": "open it again and choose the game",
    r"\b(add|Try) --rule ": r"\1 the house rule ",
    r"add --rules ([\w-]+)": r"choose the rules “\1”",
    r"without --rule ": "without the house rule ",
    r"leave out --round\b": "leave out the round",
}


def without_flags(text: str) -> str:
    for pattern, replacement in _REWORDINGS.items():
        text = re.sub(pattern, replacement, text)
    return text
