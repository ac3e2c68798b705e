"""An experiment's manifest, which says what its results depend on."""

import json
import zlib
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import msgspec

from cbsim import __version__
from cbsim.errors import InputError
from cbsim.formats.text_files import read_text
from cbsim.games.named_policies import read_policy
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.roster import files_read_by_bots, is_address, is_outside_player, is_users_bot, player_files
from cbsim.players.watched_files import WRITTEN, FileDigests, changed_file
from cbsim.plumbing.files import check_format
from cbsim.policy.profiles import PROFILE_SUFFIX
from cbsim.runs.digests import cbsim_digest, file_digests
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.kinds.base import Study, player_names

FOLDER_FORMAT = 1
LARGEST_MANIFEST = 16 << 20
MANIFEST = "manifest.json"
WAY_OUT = "Choose another folder with --out, or add --force to replace them."
_WORDS = ("title", "about", "claim", "seed", "format")  # keys of a spec that do not say what is studied


class Manifest(msgspec.Struct, kw_only=True):
    """The fields of `manifest.json`. Those with defaults may be missing in a folder of version 0.1.0."""

    format: int
    package_version: str
    code: str = ""  # the digest of cbsim's code and weights
    seed: int
    weights: dict[str, str]  # the digest of each player's weights, styles or code, under each set of rules
    player_files: dict[str, FileDigests] = {}  # by study: all the user's files that its players are made from
    spec: dict[str, Any]  # as it was written
    studies: list[dict[str, Any]]  # the fields of each on which its results depend
    complete: bool = False
    jobs_folder: str | None = ".parts"  # which has the finished jobs, until the run is complete
    files: list[str] = []  # that the experiment has written
    digests: dict[str, str | None] = {}  # of those

    @property
    def is_by_this_cbsim(self) -> bool:
        return (self.package_version, self.code) == (__version__, cbsim_digest())

    @property
    def maker(self) -> str:
        """Words for the cbsim that made it, if that is not this one."""
        if self.package_version == __version__:
            return f"an earlier version of cbsim {__version__}, with other code or weights"
        age = "a later" if _numbers_in(self.package_version) > _numbers_in(__version__) else "an earlier"
        return f"{age} version, cbsim {self.package_version}"

    def study_named(self, name: str) -> dict[str, Any] | None:
        return next((study for study in self.studies if study.get("name") == name), None)

    def to_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self), indent=1) + "\n"


def _numbers_in(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]


def seated_in(study: Study) -> list[str]:
    return player_names(study.players, study.opponents)


def new_manifest(spec: Spec) -> Manifest:
    """Return the manifest of a run that has just begun, as it would read back from JSON."""
    manifest = Manifest(
        format=FOLDER_FORMAT,
        package_version=__version__,
        code=cbsim_digest(),
        seed=spec.seed,
        weights={key: digest for study in spec.studies for key, digest in _player_digests(study).items()},
        player_files={
            study.name: file_digests(seated_in(study)) | files_read_by_bots(seated_in(study))
            for study in spec.studies
        },
        spec=spec.written,
        studies=list(map(_result_fields, spec.studies)),
    )
    return msgspec.convert(json.loads(json.dumps(msgspec.structs.asdict(manifest), default=str)), Manifest)


def _player_digests(study: Study) -> dict[str, str]:
    """Return the digest of each player's weights, styles or code."""
    digests: dict[str, str] = {}
    for game, name in product(study.games, seated_in(study)):
        if is_outside_player(name):
            files = file_digests([name]).items()
            # A profile's digest comes after a dash, as it does below.
            digests |= {f"{file} under {game.rules.house}": f"-{digest}" for file, digest in files}
            if is_users_bot(name):
                continue
        policy = read_policy(game, DEFAULT_POLICY if is_outside_player(name) else name)
        if policy.weights:
            styles = f"-{zlib.crc32(repr(policy.styles).encode()):08x}" if policy.styles else ""
            digests[f"{name} under {game.rules.house}"] = policy.weights.digest + styles
    return digests


def _result_fields(study: Study) -> dict[str, Any]:
    """Return the fields of a study on which its results depend."""
    grid = {
        key: value for key, value in vars(study).items() if key not in ("games", "title", "about", "seed")
    }
    if not study.position:
        del grid["position"]
    rules = [dict(game.rules.house.stored) for game in study.games]
    return grid | {"game": study.game.spec.name, "rules": rules}


def refuse_other_results(folder: Path, found: Manifest, wanted: Manifest) -> None:
    """Refuse a folder that holds another experiment, or finished results of a player that has changed."""
    if difference := _difference(found, wanted):
        raise InputError(f"{folder} holds results that differ in their {difference}. {WAY_OUT}")
    if found.complete and (changed := _changed_player_file(found, wanted)):
        raise InputError(f"{folder} holds results from before {changed} was changed. {WAY_OUT}")


def _difference(found: Manifest, wanted: Manifest) -> str | None:
    """Return in what a folder's experiment differs from the one that is wanted, or None if it is the same.

    A spec's words and claims may be edited. Another version of cbsim may have had other defaults, so there
    it is enough that the spec says the same.
    """
    if found.seed != wanted.seed:
        return "seed"
    if found.studies == wanted.studies:
        return None
    return None if not found.is_by_this_cbsim and _as_asked(found) == _as_asked(wanted) else "studies"


def _as_asked(manifest: Manifest) -> object:
    def without_words(table: Mapping[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in table.items() if key not in _WORDS}

    studies = manifest.spec.get("study")
    tables = [without_words(each) for each in studies or () if isinstance(each, dict)]
    return without_words(manifest.spec) | {"study": tables}, [each.get("deals") for each in manifest.studies]


def _changed_player_file(found: Manifest, wanted: Manifest) -> str | None:
    """Return a file of the user's that has changed since a folder's results were made, if there is one."""
    for name in wanted.player_files:
        if changed := _changed_in_study(name, found, wanted):
            return changed
    if found.player_files:
        return None
    # Version 0.1.0 kept only these digests, in which built-in weights may change.
    for key, digest in wanted.weights.items():
        file, before = next(iter(player_files(key.rpartition(" under ")[0])), None), found.weights.get(key)
        if file and before:
            if file.lower().endswith(PROFILE_SUFFIX):  # which has only styles, over built-in weights
                before, digest = before.partition("-")[2], digest.partition("-")[2]
            if before != digest:
                return file
    return None


def _changed_in_study(name: str, found: Manifest, wanted: Manifest) -> str | None:
    """Return a file that is not as it was, or that a bot now loads and did not before."""
    if (before := found.player_files.get(name)) is None:
        return None
    loaded = (file for file, digest in wanted.player_files[name].items() if digest != WRITTEN)
    return changed_file(before) or next((file for file in loaded if file not in before), None)


def cause_to_redo(study: Study, found: Manifest, wanted: Manifest) -> str | None:
    """Return why a stopped run's jobs for a study cannot be used, or None if they can."""
    if not found.is_by_this_cbsim:
        return f"they were made by {found.maker}"
    if found.seed != wanted.seed or found.study_named(study.name) != wanted.study_named(study.name):
        return "they were made with other settings"
    if changed := _changed_in_study(study.name, found, wanted):
        return f"{changed} has changed"
    if not _player_digests(study).items() <= found.weights.items():  # as of a game from outside the package
        return "they were made with other weights"
    if address := next(filter(is_address, seated_in(study)), None):
        return f"there is no telling whether the bot at {address} has changed"
    return None


def read_manifest(folder: Path, force: bool = False) -> Manifest | None:
    """Return a folder's manifest, if it has one. With `force`, one that cannot be read counts as none."""
    path = folder / MANIFEST
    if not path.exists():
        return None
    try:
        written = dict(json.loads(read_text(path, LARGEST_MANIFEST)))
        if "format" in written:
            check_format(path, written["format"], FOLDER_FORMAT)
        return msgspec.convert(written, Manifest)
    except (ValueError, TypeError, RecursionError, msgspec.ValidationError) as error:
        if force:
            return None
        if isinstance(error, InputError):
            raise
        raise InputError(
            f"{path} is damaged, or is not an experiment's. Choose another folder with --out, or add --force."
        ) from None
