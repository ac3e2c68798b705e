"""The table that says how often each rule of a strategy fired, which several kinds of result show."""

from collections.abc import Sequence

from cbsim.present.document import Document
from cbsim.present.wording import percent
from cbsim.strategies.firings import Firing


def firings_document(firings: Sequence[Firing]) -> Document:
    """Return the table, or an empty document if no strategy was at the table."""
    document = Document()
    if not firings:
        return document
    document.gap()
    columns = {
        "Player": [each.player for each in firings],
        "Rule": [
            each.rule if each.player.startswith(each.strategy) else f"{each.strategy}: {each.rule}"
            for each in firings
        ],
        "Fired": [percent(each.share, each.decisions) if each.decisions else "-" for each in firings],
        "Says": [each.says for each in firings],
    }
    if len(set(columns["Player"])) == 1:
        document.say(f"How often the rules of {columns.pop('Player')[0]} fired, in decisions of their kind:")
    else:
        document.say("How often each rule fired, in decisions of its kind:")
    document.columns(columns, align="llrl"[-len(columns) :], caption="How often each rule fired")
    return document
