"""Sample deals to measure on, and the questions and profiles that come from them."""

import json
import tempfile
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import cbsim
from cbsim.contests.duplicate import against
from cbsim.formats.deals.files import DealFile
from cbsim.formats.deals.records import Record
from cbsim.games.dealer import draw_fresh_deals
from cbsim.games.game import Game
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.games.simulator import Simulator
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import Question, question_of
from cbsim.reviews.profile import fit_profile
from cbsim.rules.deal_log import DealLog
from cbsim.rules.rules import State
from cbsim.rules.view import position_of, view_of

PROFILE_DEALS = 50
OUR_PLAYER = "strong:offset"  # how our player's name begins, which tells it from `strong` opponents


def played_deals(game: Game, policy: str, number: int, seed: int = 0) -> list[DealLog]:
    """Return deals that were played with this policy at every seat."""
    batch = draw_fresh_deals(game, number, rng_stream(seed))
    Simulator(game, [read_policy(game, policy)]).play_out(batch, rng_stream(seed + 1))
    return [kernel_log(game, batch.deal(index)) for index in range(number)]


def question_at(game: Game, state: State) -> Question:
    """Return the question that the seat to move would ask, from what it can see."""
    return question_of(game, position_of(game.rules, view_of(state)))


def margin(game: str, rules: str | None, player: str, rival: str, deals: int, seed: int) -> str:
    """Return a player's margin a deal over a rival on duplicate deals, with its standard error."""
    table = against(load_game(game, rules), player, rival)
    first = cbsim.arena(table, game=game, rules=rules, deals=deals, seed=seed).players[0]
    return f"{first.margin:+.4f} ± {first.margin_stderr:.4f}"


def read_records(path: Path) -> list[Record]:
    return [record for _, record in DealFile(path)]


def recorded_arena(table: Sequence[Any], **arena: Any) -> tuple[cbsim.ArenaResult, list[Record], str]:
    """Play an arena. Return its result, the record of each deal, and the text of those records."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "deals.jsonl")
        return cbsim.arena(table, save=path, **arena), read_records(path), path.read_text("utf-8")


def records_among(opponent: str, overcall: int = 0, **arena: Any) -> list[Record]:
    """Return Call Break deals of one `strong` among three of an opponent. It calls `overcall` too high."""
    _, records, _ = recorded_arena([f"{OUR_PLAYER}={overcall}", *[opponent] * 3], **arena)
    return records


def one_replay_of_each(records: Iterable[Record]) -> list[Record]:
    """Keep one replay of each duplicate deal, chosen so that our seat goes round the table."""
    replays: dict[object, list[Record]] = {}
    for record in records:
        replays.setdefault(record.log.start.dealt, []).append(record)
    return [of_deal[index % len(of_deal)] for index, of_deal in enumerate(replays.values())]


def our_seat(record: Record) -> int:
    return next(seat for seat, name in enumerate(record.players) if name.startswith(OUR_PLAYER))


def our_call(record: Record) -> tuple[Question, Any]:
    """Return the question that our seat faced when it called, and the call that it made."""
    state, call = record.log.turns[our_seat(record)]
    return question_at(record.game, state), call


def profile_files(records: Sequence[Record], folder: Path) -> list[str]:
    """Fit a profile to each opponent, and return their files in turn order after us."""
    first, paths = records[0], []
    for seat in first.game.rules.seating.starting_with(our_seat(first))[1:]:
        paths.append(folder / f"{len(paths)}.json")
        paths[-1].write_text(json.dumps(fit_profile(records, first.players[seat]).to_dict()))
    return list(map(str, paths))
