"""Reading and checking a spec, before any of it is run.

This module reads the keys that every study has. Each kind of study reads its own: see `kinds/study.py`.
"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice, product
from pathlib import Path
from typing import Any

import msgspec

from cbsim.contests.outside_players import usual_deals
from cbsim.errors import InputError, unknown
from cbsim.games.game import Game
from cbsim.games.named_policies import MIXED, fewest_names, read_policy
from cbsim.games.registry import DEFAULT_GAME, load_game
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.referee import entrant_for
from cbsim.players.roster import is_outside_player, player_files
from cbsim.plumbing.files import check_format
from cbsim.reading.shapes import ShapeError, with_shape
from cbsim.reading.text import read_toml
from cbsim.rules.numbers import read_deals, read_seed
from cbsim.studies.experiments.claims import CLAIMS_TABLE, Claim, read_claim
from cbsim.studies.kinds.registry import DEFAULT_KIND, STUDY_KINDS
from cbsim.studies.kinds.study import Study, Work, one_or_more, player_names
from cbsim.studies.kinds.sweep import RULE_CHANGES, Sweep
from cbsim.words import quoted

SPEC_FORMAT = 1
LARGEST_SPEC = 1 << 20
MOST_JOBS = 200_000

_NOT_INHERITED = ("name", "title", "about")  # at the top of a spec, these are not defaults for its studies
_KEYS_OF_EVERY_KIND = (*_NOT_INHERITED, "kind", "deals", "rules", "players", "opponents", "sweep")
_STUDY_KEYS = dict.fromkeys(
    [*_KEYS_OF_EVERY_KIND, *(key for kind in STUDY_KINDS.values() for key in kind.own_keys())]
)

# The keys that a [[study]] may have. A value can be written in several ways, such as 20000 or "20k", so its
# type is left to the key's own reader.
StudyKeys: Any = msgspec.defstruct(
    "StudyKeys", [(key, Any, None) for key in _STUDY_KEYS], forbid_unknown_fields=True
)


class TopKeys(StudyKeys):  # type: ignore[misc]
    """The top of a spec. With no [[study]] it is itself the one study. Otherwise it gives their defaults."""

    format: Any = SPEC_FORMAT
    game: Any = DEFAULT_GAME
    seed: Any = None
    study: list[dict[str, Any]] | None = None
    claim: list[dict[str, Any]] = []  # noqa: RUF012 (msgspec copies it)


@dataclass(frozen=True)
class Spec:
    """A checked spec."""

    written: dict[str, Any]  # the file as it was parsed
    title: str
    about: str
    seed: int
    studies: tuple[Study, ...]
    work: tuple[tuple[Work, ...], ...]  # each study's jobs
    claims: tuple[Claim, ...]

    @property
    def seated(self) -> list[str]:
        """The name of every player in any study."""
        return [name for study in self.studies for name in study.seated]


def read_spec(path: Path, seed: object = None, deals: object = None, earlier_seed: object = None) -> Spec:
    """Check a spec, and return the experiment that it describes.

    `seed` and `deals`, if given, replace the spec's own. `earlier_seed` is the seed of a run that is being
    repeated, and stands in for "random".
    """
    written = read_toml(path, LARGEST_SPEC)
    top = _checked_keys(written, TopKeys)
    check_format(path, top.format, SPEC_FORMAT)
    seed = top.seed if seed is None else seed
    if str(seed).lower() == "random" and earlier_seed is not None:
        seed = earlier_seed
    start = read_seed(seed)

    defaults = {
        key: value for key, value in written.items() if key in _STUDY_KEYS and key not in _NOT_INHERITED
    }
    the_only_study = defaults | {"name": written.get("name", "results")}
    studies: list[Study] = []
    work: list[tuple[Work, ...]] = []
    for number, own in enumerate([the_only_study] if top.study is None else top.study or [{}], 1):
        try:
            _checked_keys(own, StudyKeys)
            keys = {"name": f"study-{number}"} | defaults | own | ({} if deals is None else {"deals": deals})
            kind, (keys, folder) = _kind_of(keys, own), _with_files_beside(path, keys)
            read = partial(_read_study, kind, game_name=top.game, seed=start, folder=folder)
            study = (
                Sweep.of(keys["sweep"], keys, kind, load_game(top.game), read)
                if "sweep" in keys
                else read(keys)
            )
            work.append(tuple(islice(study.jobs(), MOST_JOBS + 1)))
            if sum(map(len, work)) > MOST_JOBS:
                raise InputError(
                    f"the spec makes more than {MOST_JOBS:,} jobs. Split it, or use fewer deals."
                )
            if study.name in (CLAIMS_TABLE, *(other.name for other in studies)):
                raise InputError(f"the name {study.name} is taken. Give this study another.")
        except InputError as error:
            raise (error if top.study is None else error.at(f"study {number}")) from None
        studies.append(study)
    claims = read_claims(written, [study.name for study in studies])
    title, about = str(written.get("title", path.stem)), str(written.get("about", ""))
    return Spec(written, title, about, start, tuple(studies), tuple(work), claims)


def read_claims(written: Mapping[str, Any], studies: Sequence[str]) -> tuple[Claim, ...]:
    """Return the claims of a parsed spec whose studies have these names."""
    claims = _checked_keys({"claim": written.get("claim", [])}, TopKeys).claim
    return tuple(read_claim(claim, studies) for claim in claims)


def _checked_keys(table: Mapping[str, Any], shape: Any) -> Any:
    try:
        return with_shape(table, shape)
    except ShapeError as error:
        if error.problem == "unknown":
            raise unknown("key", error.field, shape.__struct_fields__) from None
        raise InputError(f"each {error.field} begins with a line [[{error.field}]].") from None


def _with_files_beside(spec: Path, keys: Mapping[str, Any]) -> tuple[dict[str, Any], str]:
    """Find beside the spec any player's file that is not in the current folder.

    Return the keys with those players' paths, and the folder that was put before them, if any was.
    """
    folder, found = f"{spec.parent}{os.sep}", []

    def placed(name: object) -> str:
        file = next(iter(player_files(str(name))), "")
        if not (file and str(name).strip().startswith(file)) or os.path.exists(file):  # noqa: PTH110 (never raises)
            return str(name)
        found.append(os.path.exists(folder + file))  # noqa: PTH110
        return folder + str(name).strip() if found[-1] else str(name)

    changed = dict(keys)
    if "players" in keys:
        changed["players"] = list(map(placed, one_or_more(keys["players"], "players")))
    if "opponents" in keys:
        tables = (
            list(map(placed, fewest_names(each))) for each in one_or_more(keys["opponents"], "opponents")
        )
        changed["opponents"] = list(tables)
    return (changed, folder) if any(found) else (dict(keys), "")


def _kind_of(keys: Mapping[str, Any], own: Mapping[str, Any]) -> type[Study]:
    """Return a study's kind, and refuse any of its `own` keys that the kind does not take.

    `keys` also has the defaults from the top of the spec, which a kind is free to ignore.
    """
    implied = next((kind.kind for kind in STUDY_KINDS.values() if kind.implied_by in keys), DEFAULT_KIND)
    name = str(keys.get("kind", implied))
    if name not in STUDY_KINDS:
        raise unknown("kind", name, STUDY_KINDS)
    for key in own:
        if key not in (*_KEYS_OF_EVERY_KIND, *STUDY_KINDS[name].own_keys()):
            raise InputError(f"a study of kind {name} has no use for {key}.")
    return STUDY_KINDS[name]


def _read_study(kind: type[Study], keys: Mapping[str, Any], game_name: str, seed: int, folder: str) -> Study:
    def values_of(key: str, default: str) -> list[Any]:
        values = one_or_more(keys.get(key, default), key)
        if len(values) > 1 and key not in kind.compares:
            raise InputError(f"a study of kind {kind.kind} takes one value of {key}.")
        return values

    name = str(keys["name"])
    if not re.fullmatch("[a-z0-9][a-z0-9_-]{0,59}", name):
        raise InputError(
            f"a study's name also names its files, so use a-z, digits and -, not {quoted(name)}."
        )
    loaded = (
        load_game(game_name, rules, keys.get(RULE_CHANGES, ())) for rules in values_of("rules", "standard")
    )
    games = tuple({str(game.rules.house): game for game in loaded}.values())
    kind.check_game(games[0])
    players = tuple(dict.fromkeys(map(str, values_of("players", DEFAULT_POLICY))))
    opponents = tuple(
        dict.fromkeys(
            ",".join(map(str, each)) if isinstance(each, list) else str(each)
            for each in values_of("opponents", MIXED)
        )
    )
    default_deals = _default_deals_for(kind, games, player_names(players, opponents), seed)
    return kind(
        name=name,
        deals=read_deals(keys.get("deals", default_deals)),
        seed=seed,
        games=games,
        players=players,
        opponents=opponents,
        title=str(keys.get("title", "")),
        about=str(keys.get("about", "")),
        folder=folder,
        **{key: own.read(keys[key], games[0]) for key, own in kind.own_keys().items() if key in keys},
    )


def _default_deals_for(kind: type[Study], games: Sequence[Game], names: Sequence[str], seed: int) -> int:
    """Load every player, and refuse any that the kind cannot use. Return the default number of deals.

    That is smaller than the kind's own if a player is slow, as `search` and users' bots are.
    """
    outside = list(filter(is_outside_player, names))
    if outside and not kind.takes_outside_players:
        raise InputError(
            f"a study of kind {kind.kind} can use only a policy such as strong, and not {outside[0]}. "
            "A study of kind arena can seat it."
        )
    for game, name in product(games, names):
        if name not in outside:
            read_policy(game, name)
    entrants = [entrant_for(game, name, name, seed) for game, name in product(games, outside)]
    return usual_deals(entrants) if outside else kind.default_deals
