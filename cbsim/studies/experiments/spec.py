"""Reading and checking a spec, before any of it is run."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any, TypeVar

import msgspec

from cbsim.advice.search.objective import read_objective
from cbsim.contests.outside_players import usual_deals
from cbsim.errors import InputError, unknown
from cbsim.formats.shapes import ShapeError, with_shape
from cbsim.formats.text_files import read_toml
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, read_policy
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.referee import entrant_for
from cbsim.players.roster import is_outside_player
from cbsim.plumbing.files import check_format
from cbsim.rules.numbers import read_count, read_deals, read_list, read_seat, read_seed
from cbsim.rules.position import PARTS
from cbsim.studies.experiments.claims import Claim, read_claim
from cbsim.studies.kinds.base import Job, Study, player_names
from cbsim.studies.kinds.callbreak.heatmap import read_axes
from cbsim.studies.kinds.registry import STUDY_KINDS, check_study_game
from cbsim.words import quoted

SPEC_FORMAT = 1
LARGEST_SPEC = 1 << 20
MOST_JOBS = 200_000

_OWN_KEYS = ("name", "title", "about")  # the top of a file that has studies does not pass these on to them
_KEYS_OF_EVERY_KIND = (*_OWN_KEYS, "kind", "deals", "rules", "players", "opponents")


class StudyKeys(msgspec.Struct, forbid_unknown_fields=True):
    """The keys of a [[study]]. Most take one value or a list, in the spellings of the flags."""

    name: Any = None
    title: Any = None
    about: Any = None
    kind: Any = None
    deals: Any = None
    rules: Any = None
    players: Any = None
    opponents: Any = None
    seats: Any = None
    hands: Any = None
    calls: Any = None
    by: Any = None
    holdings: Any = None
    sample: Any = None
    objective: Any = None
    position: dict[str, Any] | None = None


class TopKeys(StudyKeys):
    """With no [[study]], the top of the file is the one study. Otherwise it gives their defaults."""

    format: Any = SPEC_FORMAT
    game: Any = DEFAULT_GAME
    seed: Any = None
    study: list[dict[str, Any]] | None = None
    claim: list[dict[str, Any]] = []


_SHAPES = {
    "position": 'position is a table of flags, such as position = { turned = "9H" }.',
    "study": "each study begins with a line [[study]].",
    "claim": "each claim begins with a line [[claim]].",
}

KeysT = TypeVar("KeysT", bound=StudyKeys)


@dataclass(frozen=True)
class Spec:
    written: dict[str, Any]
    title: str
    about: str
    seed: int
    studies: tuple[Study, ...]
    jobs: tuple[tuple[Job, ...], ...]  # by study
    claims: tuple[Claim, ...]

    @property
    def player_names(self) -> list[str]:
        return [name for study in self.studies for name in player_names(study.players, study.opponents)]


def read_spec(path: Path, seed: object = None, deals: object = None, earlier_seed: object = None) -> Spec:
    """Check a spec, and return the experiment that it describes.

    `seed` and `deals`, if given, replace the spec's own. `earlier_seed` is what `random` drew last time.
    """
    written = read_toml(path, LARGEST_SPEC)
    top = _read_keys(written, TopKeys)
    check_format(path, top.format, SPEC_FORMAT)
    seed = top.seed if seed is None else seed
    if str(seed).lower() == "random" and earlier_seed is not None:
        seed = earlier_seed
    start = read_seed(seed)

    studies: list[Study] = []
    jobs: list[tuple[Job, ...]] = []
    for number, table in enumerate(top.study or [{}], 1):
        try:
            study = _read_study(top, table, number, deals, start)
            jobs.append(tuple(islice(STUDY_KINDS[study.kind].jobs(study), MOST_JOBS + 1)))
            if sum(map(len, jobs)) > MOST_JOBS:
                raise InputError(
                    f"the grid makes more than {MOST_JOBS:,} jobs. Split it, or use fewer deals."
                )
            if study.name in ("claims", *(other.name for other in studies)):
                raise InputError(f"the name {study.name} is taken.")
        except InputError as error:
            raise InputError(str(error) if top.study is None else f"in study {number}, {error}") from None
        studies.append(study)
    claims = tuple(read_claim(claim, [study.name for study in studies]) for claim in top.claim)
    title, about = str(written.get("title", path.stem)), str(written.get("about", ""))
    return Spec(written, title, about, start, tuple(studies), tuple(jobs), claims)


def _read_keys(table: Mapping[str, Any], shape: type[KeysT]) -> KeysT:
    try:
        return with_shape(table, shape)
    except ShapeError as error:
        if error.problem == "unknown":
            raise unknown("key", error.field, shape.__struct_fields__) from None
        raise InputError(_SHAPES[error.field]) from None


def _given(keys: StudyKeys) -> dict[str, Any]:
    """Return the keys of a study that are written. TOML has no null, so None means absent."""
    return {key: value for key in StudyKeys.__struct_fields__ if (value := getattr(keys, key)) is not None}


def _read_study(top: TopKeys, table: Mapping[str, Any], number: int, deals: object, seed: int) -> Study:
    inherited = {key: value for key, value in _given(top).items() if key not in _OWN_KEYS}
    if top.study is None:
        own, name = inherited, str(_given(top).get("name", "results"))
    else:
        own = _given(_read_keys(table, StudyKeys))
        name = str(own.get("name", f"study-{number}"))
    keys = inherited | own | ({} if deals is None else {"deals": deals})

    kind = str(keys.get("kind", "hands" if "hands" in keys else "heatmap" if "by" in keys else "arena"))
    if kind not in STUDY_KINDS:
        raise unknown("kind", kind, STUDY_KINDS)
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,59}", name):
        raise InputError(
            f"a study's name also names its files, so use small letters, digits and -, not {quoted(name)}."
        )
    used = (*_KEYS_OF_EVERY_KIND, *STUDY_KINDS[kind].keys)
    for key in own:
        if key not in used:
            raise InputError(f"a study of kind {kind} has no use for {key}.")
    return _study_of(name, kind, {key: value for key, value in keys.items() if key in used}, top.game, seed)


def _study_of(name: str, kind: str, keys: Mapping[str, Any], game_name: str, seed: int) -> Study:
    def values_of(key: str, default: object = None) -> list[Any]:
        """Return a key's value, or its list of them. One with no default may be empty."""
        values = keys.get(key, [] if default is None else default)
        values = values if isinstance(values, list) else [values]
        if not values and default is not None:
            raise InputError(f"{key} is empty.")
        if len(values) > 1 and key not in STUDY_KINDS[kind].keys:
            raise InputError(f"a study of kind {kind} takes one value of {key}.")
        return values

    def distinct_texts(key: str, default: object = None) -> tuple[str, ...]:
        return tuple(dict.fromkeys(map(str, values_of(key, default))))

    loaded = (load_game(game_name, rules) for rules in values_of("rules", "standard"))
    games = tuple({str(game.rules.house): game for game in loaded}.values())
    check_study_game(kind, games[0])
    position = _read_position_table(keys.get("position", {}))
    players = distinct_texts("players", DEFAULT_POLICY)
    opponents = tuple(
        dict.fromkeys(
            ",".join(map(str, each)) if isinstance(each, list) else str(each)
            for each in values_of("opponents", MIXED)
        )
    )
    default_deals = _checked_default_deals(kind, games, player_names(players, opponents), seed)
    if kind == "hands" and not keys.get("hands"):
        raise InputError('a study of kind hands needs some, such as hands = ["AKxxx.Ax.xxx.xxx"].')
    return Study(
        name,
        kind,
        read_deals(keys.get("deals", default_deals)),
        seed,
        games,
        players,
        opponents,
        seats=tuple(
            dict.fromkeys(None if seat == "all" else read_seat(seat) for seat in values_of("seats", "all"))
        ),
        hands=distinct_texts("hands"),
        calls=_read_auctions(values_of("calls", "")),
        by=read_axes(read_list(keys.get("by", ""))) if kind == "heatmap" else (),
        holdings=distinct_texts("holdings"),
        position=position,
        objective=read_objective(games[0].rules, keys["objective"]).name if "objective" in keys else None,
        sample=read_count(keys.get("sample", Study.sample), "sample", 2, 10**7),
        title=str(keys.get("title", "")),
        about=str(keys.get("about", "")),
    )


def _checked_default_deals(kind: str, games: Sequence[Game], names: Sequence[str], seed: int) -> int:
    """Refuse any player that a study cannot seat, and return the deals that suit the others' speed."""
    outside = list(filter(is_outside_player, names))
    if outside and not STUDY_KINDS[kind].takes_outside_players:
        raise InputError(
            f"a study of kind {kind} asks for advice, which can assume only a policy such as strong, and not "
            f"{outside[0]}. A study of kind arena can seat it."
        )
    for game, name in product(games, names):
        if name not in outside:
            read_policy(game, name)
    entrants = [entrant_for(game, name, name, seed) for game, name in product(games, outside)]
    return usual_deals(entrants) if outside else STUDY_KINDS[kind].default_deals


def _read_position_table(table: Mapping[str, Any]) -> tuple[tuple[str, str], ...]:
    allowed = [name for name in PARTS if name not in ("seat", "calls")]  # those two are axes of the grid
    for name in table:
        if name not in allowed:
            raise unknown("key", name, allowed)
    return tuple((name, " ".join(read_list(value))) for name, value in table.items())


def _read_auctions(auctions: list[Any]) -> tuple[str, ...]:
    """Read a list of auctions, or the numbers of a single one."""
    if all(isinstance(call, int) for call in auctions):
        auctions = [auctions]
    return tuple(dict.fromkeys(",".join(read_list(calls)) for calls in auctions))
