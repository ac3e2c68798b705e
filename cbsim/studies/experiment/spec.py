"""Reading and checking a spec, before any of it is run."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import islice, product
from pathlib import Path
from typing import Any

from cbsim.advice.reading import FLAGS
from cbsim.errors import InputError, quoted, unknown
from cbsim.files import check_format, read_text
from cbsim.games.policies import read_policy
from cbsim.games.registry import load_game
from cbsim.notation.numbers import read_count, read_deals, read_list, read_seat, read_seed
from cbsim.studies.experiment.claims import Claim, read_claim
from cbsim.studies.kinds.base import Job, Study
from cbsim.studies.kinds.heatmap import read_features
from cbsim.studies.kinds.registry import KINDS, check_game

FORMAT = 1
LARGEST_SPEC = 1 << 20
MOST_JOBS = 200_000

COMMON = ("name", "title", "about", "kind", "deals", "rules", "players", "opponents")
STUDY_KEYS = (*COMMON, "seats", "hands", "calls", "by", "holdings", "sample", "position")
TOP_KEYS = ("format", "game", "seed", "study", "claim", *STUDY_KEYS)


@dataclass(frozen=True)
class Spec:
    written: dict[str, Any]
    title: str
    about: str
    seed: int
    studies: tuple[Study, ...]
    jobs: tuple[tuple[Job, ...], ...]  # by study
    claims: tuple[Claim, ...]


def read_spec(path: Path, seed: object = None, deals: object = None, drawn: object = None) -> Spec:
    """`seed` and `deals`, if given, replace the spec's own. `drawn` is the seed that `random` gave before."""
    try:
        top = tomllib.loads(read_text(path, LARGEST_SPEC))
    except (ValueError, RecursionError) as error:
        raise (
            error if isinstance(error, InputError) else InputError(f"{path} is not valid TOML: {error}.")
        ) from None
    _check_keys(top, TOP_KEYS)
    check_format(path, top.get("format", FORMAT), FORMAT)
    seed = top.get("seed") if seed is None else seed
    start = read_seed(drawn if drawn is not None and str(seed).lower() == "random" else seed)
    # With no [[study]], the top of the file is the one study. Otherwise it gives their defaults.
    shared = {key: value for key, value in top.items() if key in STUDY_KEYS[3:]}
    studies, jobs = list[Study](), []
    for number, own in enumerate(_tables(top, "study") or [{}], 1):
        try:
            _check_keys(own, STUDY_KEYS)
            name = own.get("name", f"study-{number}" if "study" in top else top.get("name", "results"))
            override = {} if deals is None else {"deals": deals}
            study = _read_study(
                str(name), own if "study" in top else shared, shared | own | override, top, start
            )
            jobs.append(tuple(islice(KINDS[study.kind].jobs(study), MOST_JOBS + 1)))
            if sum(map(len, jobs)) > MOST_JOBS:
                raise InputError(
                    f"the grid makes more than {MOST_JOBS:,} jobs. Split it, or use fewer deals."
                )
            if study.name in ("claims", *(other.name for other in studies)):
                raise InputError(f"the name {study.name} is taken.")
        except InputError as error:
            raise InputError(f"in study {number}, {error}" if "study" in top else str(error)) from None
        studies.append(study)
    claims = tuple(read_claim(claim, [study.name for study in studies]) for claim in _tables(top, "claim"))
    return Spec(
        top,
        str(top.get("title", path.stem)),
        str(top.get("about", "")),
        start,
        tuple(studies),
        tuple(jobs),
        claims,
    )


def _check_keys(table: Mapping[str, object], known: Iterable[str]) -> None:
    for key in table:
        if key not in known:
            raise unknown("key", key, known)


def _tables(top: Mapping[str, Any], key: str) -> list[dict[str, Any]]:
    tables = top.get(key, [])
    if not isinstance(tables, list) or not all(isinstance(table, dict) for table in tables):
        raise InputError(f"each {key} begins with a line [[{key}]].")
    return tables


def _read_study(
    name: str, own: Mapping[str, Any], keys: Mapping[str, Any], top: Mapping[str, Any], seed: int
) -> Study:
    kind = str(keys.get("kind", "hands" if "hands" in keys else "heatmap" if "by" in keys else "arena"))
    if kind not in KINDS:
        raise unknown("kind", kind, KINDS)
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,59}", name):
        raise InputError(
            f"a study's name also names its files, so use small letters, digits and -, not {quoted(name)}."
        )
    used = (*COMMON, *KINDS[kind].axes, *KINDS[kind].keys)
    for key in own.keys() - used:
        raise InputError(f"a study of kind {kind} has no use for {key}.")
    keys = {key: value for key, value in keys.items() if key in used}

    def axis(key: str, default: object) -> list[Any]:
        values = keys.get(key, default)
        values = values if isinstance(values, list) else [values]
        if not values and default != []:
            raise InputError(f"{key} is empty.")
        if len(values) > 1 and key not in (*KINDS[kind].axes, *KINDS[kind].keys):
            raise InputError(f"a study of kind {kind} takes one value of {key}.")
        return values

    games = {
        str(game.rules): game
        for game in (load_game(top.get("game", "callbreak"), rules) for rules in axis("rules", "standard"))
    }
    check_game(kind, next(iter(games.values())))
    position = keys.get("position", {})
    if not isinstance(position, dict):
        raise InputError('position is a table of flags, such as position = { turned = "9H" }.')
    _check_keys(position, [flag for flag in FLAGS if flag not in ("seat", "calls")])
    players, opponents = (
        tuple(dict.fromkeys(map(str, axis(key, "strong")))) for key in ("players", "opponents")
    )
    for game, policy in product(games.values(), players + opponents):
        read_policy(game, policy)
    if kind == "hands" and not keys.get("hands"):
        raise InputError('a study of kind hands needs some, such as hands = ["AKxxx.Ax.xxx.xxx"].')
    return Study(
        name,
        kind,
        read_deals(keys.get("deals", KINDS[kind].deals)),
        seed,
        tuple(games.values()),
        players,
        opponents,
        seats=tuple(
            dict.fromkeys(None if seat == "all" else read_seat(seat) for seat in axis("seats", "all"))
        ),
        hands=tuple(dict.fromkeys(map(str, axis("hands", [])))),
        calls=_read_calls(axis("calls", "")),
        by=read_features(read_list(keys.get("by", ""))) if kind == "heatmap" else (),
        holdings=tuple(dict.fromkeys(map(str, axis("holdings", [])))),
        position=tuple((flag, " ".join(read_list(value))) for flag, value in position.items()),
        sample=read_count(keys.get("sample", Study.sample), "sample", 2, 10**7),
        title=str(keys.get("title", "")),
        about=str(keys.get("about", "")),
    )


def _read_calls(auctions: list[Any]) -> tuple[str, ...]:
    """A list of auctions, or the numbers of a single one."""
    if all(isinstance(call, int) for call in auctions):
        auctions = [auctions]
    return tuple(dict.fromkeys(",".join(read_list(calls)) for calls in auctions))
