"""Working out where a match stood before a deal, from totals that a file gives for after its last card."""

from collections.abc import Sequence
from dataclasses import replace

from cbsim.errors import InputError
from cbsim.formats.checking import checked_record
from cbsim.formats.standing import LARGEST_TOTAL, read_standing, read_total
from cbsim.formats.written_deals import WrittenDeal
from cbsim.rules.actions import BLIND_NIL
from cbsim.rules.cards import SEATS
from cbsim.rules.match import Standing

MOST_GUESSES = 4


def with_earlier_totals(written: WrittenDeal, totals_at_end: Sequence[str]) -> WrittenDeal:
    """Return a deal with the standing that led to these totals, or with a note on why there is none.

    An unfinished deal has not changed the totals. A finished one's scores are taken off them.
    """
    # A blind nil is legal only for a seat that is far behind, so the first replay takes that on trust.
    blind = [seat for seat, call in enumerate(written.calls) if call == str(BLIND_NIL)]
    on_trust = Standing(tuple(-LARGEST_TOTAL * (seat in blind) for seat in range(SEATS)))
    try:
        record = checked_record(replace(written, standing=on_trust), lambda note: None)
    except InputError:
        return written  # whose own check names the fault
    rules, scores = record.game.rules, record.scores or (0,) * SEATS
    sides = SEATS // 2 if rules.trick_rules.partners else SEATS
    try:
        at_end = [read_total(rules, total) for total in totals_at_end]
        # The scores depend in turn on the standing, by way of a bag penalty, a moon or honours.
        for _ in range(MOST_GUESSES):
            before = [
                (total - score) / rules.scoring.unit for total, score in zip(at_end, scores, strict=True)
            ]
            standing = read_standing(rules, before[:sides], None, None)
            guessed = scores
            if record.scores is not None:
                scores = replace(record.state, standing=standing).result().scores
            if scores == guessed:
                return replace(written, standing=standing)
        cause = "no totals before the deal would lead to them."
    except InputError as error:
        cause = str(error)
    return replace(written, notes=(*written.notes, f"its match totals are not used: {cause}"))
