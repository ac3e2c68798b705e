"""Reviewing played deals."""

from collections.abc import Mapping
from functools import partial

from cbsim.core.cards import SEATS
from cbsim.errors import InputError, Interrupted, unknown
from cbsim.experiments.review import Judgement, Review, judge_turn
from cbsim.experiments.workers import run_jobs
from cbsim.formats.records import Record
from cbsim.formats.written_deals import hand_is_known, known_turns
from cbsim.games.named_policies import opponent_names
from cbsim.parallel import Progress
from cbsim.search.objective import read_objective
from cbsim.search.settings import Settings


def review(
    records: Mapping[int, Record],
    settings: Settings,
    *,
    seat: int | None = None,
    player: str | None = None,
    progress: Progress | None = None,
) -> Review:
    """Judge every real choice of the seats whose hands are known, or of just one seat or player."""
    first = min(records)
    objective = read_objective(records[first].game.rules, settings.objective or None).name
    if objective == "win":
        raise InputError("a review adds up points, so its objective is score or margin.")
    everyone = dict.fromkeys(name for record in records.values() for name in record.players)
    if player is not None and player not in everyone:
        raise unknown("player", player, everyone)

    def is_wanted(record: Record, own_seat: int) -> bool:
        return (
            hand_is_known(record.state, own_seat)
            and seat in (None, own_seat)
            and player in (None, record.players[own_seat])
        )

    judged = {
        record.players[own_seat]
        for record in records.values()
        for own_seat in range(SEATS)
        if is_wanted(record, own_seat)
    }
    if not judged:
        raise InputError("the file does not show that player's hand. Add a hand line for its seat.")
    if len(set(opponent_names(settings.opponents))) > 1 and len(judged) > 1 and seat is None:
        raise InputError("three opponents are in turn order after one player, so add --player or --seat.")

    jobs = (
        partial(judge_turn, number, record, turn, settings)
        for number, record in records.items()
        for turn in known_turns(record)
        if is_wanted(record, turn.state.to_move) and len(turn.state.legal_actions()) > 1
    )
    # One for each trick, and one for what comes before them.
    parts_of_a_deal = records[first].game.rules.trick_rules.hand_size + 1
    judgements: list[Judgement] = []
    try:
        for judgement in run_jobs(jobs, settings.threads):
            judgements.append(judgement)
            if progress:
                done = parts_of_a_deal * (judgement.deal - first) + (judgement.trick or 0)
                progress(done, parts_of_a_deal * len(records))
    except KeyboardInterrupt:
        so_far = Review(
            records, objective, settings.seed, judgements, ["stopped before every decision was judged."]
        )
        raise Interrupted(so_far) from None
    warnings = [] if judgements else ["there was no decision to judge."]
    return Review(records, objective, settings.seed, judgements, warnings)
