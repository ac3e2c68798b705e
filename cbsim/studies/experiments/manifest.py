"""`manifest.json`: what an experiment's results depend on, and which files it wrote.

A run compares the manifest that it finds in its folder with the one that it would write. If they differ, the
folder holds the results of some other experiment, and is refused.
"""

import json
import re
import zlib
from collections.abc import Mapping
from itertools import product
from pathlib import Path
from typing import Any

import msgspec

from cbsim import __version__
from cbsim.errors import InputError
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import DEFAULT_GAME, find_game
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.roster import files_read_by_bots, is_outside_player, is_users_bot, player_files
from cbsim.players.watched_files import WRITTEN, FileDigests, changed_file
from cbsim.plumbing.files import check_format
from cbsim.policy.profiles import PROFILE_SUFFIX
from cbsim.reading.text import read_text
from cbsim.runs.digests import cbsim_digest, file_digests
from cbsim.studies.experiments.spec import Spec
from cbsim.studies.kinds.study import Study

FOLDER_FORMAT = 1
LARGEST_MANIFEST = 16 << 20
MANIFEST = "manifest.json"
JOBS_FOLDER = ".parts"  # or .parts-2 and so on, if the user has something of that name
# Keys that are ignored when two specs are compared. All but the seed leave the tables unchanged. The seed is
# compared separately, as a number, since a spec may say "random".
_NOT_STUDIED = ("title", "about", "claim", "seed", "format")


class Manifest(msgspec.Struct, kw_only=True):
    """The fields of `manifest.json`. Those with defaults may be missing in a folder of an earlier release."""

    format: int
    package_version: str
    code: str = ""  # the digest of cbsim's code and built-in weights
    seed: int
    weights: dict[str, str]  # the digest of each player's weights, styles or code, under each set of rules
    player_files: dict[str, FileDigests] = {}  # by study: all the user's files that its players are made from
    spec: dict[str, Any]  # as it was written
    studies: list[dict[str, Any]]  # for each, the keys on which its table depends, with defaults filled in
    spec_folder: str = ""  # which was put before the paths of any players' files that lie beside the spec
    complete: bool = False
    jobs_folder: str | None = JOBS_FOLDER  # where the checkpoints are, or None once the run is complete
    files: list[str] = []  # those that the experiment has written
    digests: dict[str, str | None] = {}  # of those files, as they were written

    @property
    def study_names(self) -> list[str]:
        return [str(study.get("name")) for study in self.studies]

    @property
    def can_be_resumed(self) -> bool:
        """Whether this is a stopped run, whose folder of jobs has a name that cbsim would have given it."""
        return not self.complete and bool(
            re.fullmatch(rf"{re.escape(JOBS_FOLDER)}(-\d+)?", self.jobs_folder or "")
        )

    @property
    def is_by_this_cbsim(self) -> bool:
        return (self.package_version, self.code) == (__version__, cbsim_digest())

    @property
    def maker(self) -> str:
        """What a message calls the version of cbsim that made the folder, when that is not this one."""
        if self.package_version == __version__:
            return f"another build of cbsim {__version__}, with other code or weights"
        age = "a later" if _numbers_in(self.package_version) > _numbers_in(__version__) else "an earlier"
        return f"{age} version, cbsim {self.package_version}"

    def as_written(self, value: Any) -> Any:
        """Return part of the manifest without `spec_folder`, which depends on where the command was run."""
        folder = re.escape(json.dumps(self.spec_folder)[1:-1])
        return json.loads(re.sub(f'(?<=[",]){folder}', "", json.dumps(value)))

    def player_files_for(self, now: "Manifest") -> dict[str, FileDigests]:
        """Return `player_files`, with the paths by which another run reaches the same files."""
        paths = {now.as_written(file): file for files in now.player_files.values() for file in files}
        return {
            study: {paths.get(self.as_written(file), file): digest for file, digest in files.items()}
            for study, files in self.player_files.items()
        }

    def to_json(self) -> str:
        return json.dumps(msgspec.to_builtins(self), indent=1) + "\n"


def _numbers_in(version: str) -> list[int]:
    return [int(part) for part in version.split(".") if part.isdecimal()]


def new_manifest(spec: Spec) -> Manifest:
    """Return the manifest of a run that has just begun."""
    manifest = Manifest(
        format=FOLDER_FORMAT,
        package_version=__version__,
        code=cbsim_digest(),
        seed=spec.seed,
        weights={key: digest for study in spec.studies for key, digest in _player_digests(study).items()},
        player_files={
            study.name: file_digests(study.seated) | files_read_by_bots(study.seated)
            for study in spec.studies
        },
        spec=spec.written,
        spec_folder=max(study.folder for study in spec.studies),
        studies=[study.keys() for study in spec.studies],
    )
    # JSON turns tuples into lists and dates into text. Do the same, so that this can equal a stored manifest.
    return msgspec.convert(json.loads(json.dumps(msgspec.structs.asdict(manifest), default=str)), Manifest)


def settings_of(study: Study) -> object:
    """Return what a study's saved jobs depend on, apart from cbsim itself and the user's files."""
    # A game from outside the package has weights that the digest of cbsim does not cover.
    return study.keys(), study.seed, _player_digests(study)


def _player_digests(study: Study) -> dict[str, str]:
    """Return the manifest's `weights`: an entry for each player of a study, under each set of rules.

    For a policy it is the digest of its weights, and then a dash and that of any styles. For the file of
    an outside player it is a dash and the file's digest.
    """
    digests: dict[str, str] = {}
    for game, name in product(study.games, study.seated):
        if is_outside_player(name):
            files = file_digests([name]).items()
            digests |= {f"{file} under {game.rules.house}": f"-{digest}" for file, digest in files}
            if is_users_bot(name):
                continue
        # The only other outside player is search, which plays its deals out with the default policy.
        policy = read_policy(game, DEFAULT_POLICY if is_outside_player(name) else name)
        if policy.weights:
            styles = f"-{zlib.crc32(repr(policy.styles).encode()):08x}" if policy.styles else ""
            digests[f"{name} under {game.rules.house}"] = policy.weights.digest + styles
    return digests


def refusal(cause: str) -> InputError:
    """Return the error for a folder that this run may not write to."""
    return InputError(f"{cause} Choose another folder with --out, or add --force to replace them.")


def refuse_other_results(folder: Path, found: Manifest, wanted: Manifest) -> None:
    """Refuse a folder that holds another experiment, or finished results of a player that has changed."""
    if found.seed != wanted.seed:
        raise refusal(f"{folder} holds results that differ in their seed.")
    if not _has_the_same_studies(found, wanted):
        raise refusal(f"{folder} holds results that differ in their studies.")
    if found.complete:
        refuse_changed_players(folder, found.player_files_for(wanted), wanted.player_files)
        if not found.player_files and (changed := _file_with_other_weights(found, wanted)):
            raise refusal(f"{folder} holds results from before {changed} was changed.")


def _file_with_other_weights(found: Manifest, wanted: Manifest) -> str | None:
    """Return a player's file that has changed, for a manifest of version 0.1.0, which has only `weights`."""
    for key, digest in wanted.weights.items():
        files, before = player_files(key.rpartition(" under ")[0]), found.weights.get(key)
        if files and before:
            # A profile's weights are cbsim's own, so only its styles show whether its file changed.
            if files[0].lower().endswith(PROFILE_SUFFIX):
                before, digest = before.partition("-")[2], digest.partition("-")[2]
            if before != digest:
                return files[0]
    return None


def refuse_changed_players(
    folder: Path, found: Mapping[str, FileDigests], loaded_now: Mapping[str, FileDigests]
) -> None:
    """Refuse finished results if a player's file has changed, or if a bot now loads one that it did not."""
    for study, before in found.items():
        loaded = (file for file, digest in loaded_now.get(study, {}).items() if digest != WRITTEN)
        if changed := changed_file(before) or next((file for file in loaded if file not in before), None):
            raise refusal(f"{folder} holds results from before {changed} was changed.")


def _has_the_same_studies(found: Manifest, wanted: Manifest) -> bool:
    if len(found.studies) != len(wanted.studies):
        return False
    pairs = list(zip(found.as_written(found.studies), wanted.as_written(wanted.studies), strict=True))
    if all(_is_the_same_study(stored, study) for stored, study in pairs):
        return True
    # Another version may have had other defaults, so there it is enough that the spec says the same. The
    # deals are compared too, since --deals may have replaced the spec's.
    return (
        not found.is_by_this_cbsim
        and asks_the_same(found.spec, wanted.spec)
        and all(stored.get("deals") == study["deals"] for stored, study in pairs)
    )


def _is_the_same_study(stored: Mapping[str, Any], study: Mapping[str, Any]) -> bool:
    """Compare two entries of `studies`. A stored one may leave out a key or a rule that has its default."""
    rulebook = find_game(study["game"]).spec.rulebook
    try:
        rules = [rulebook.choose(each).values for each in stored["rules"]]
    except (InputError, KeyError, TypeError):  # they are another game's rules, or the manifest was edited
        return False
    stored = {"game": DEFAULT_GAME, **stored, "rules": rules}
    return all((stored.get(key) or None) == (value or None) for key, value in study.items())


def asks_the_same(spec: Mapping[str, Any], other: Mapping[str, Any]) -> bool:
    """Return whether two specs, as written, differ at most in titles, descriptions, claims and seeds."""

    def studied(table: Mapping[str, Any]) -> dict[str, Any]:
        studies = [studied(each) for each in table.get("study") or () if isinstance(each, dict)]
        return {key: value for key, value in table.items() if key not in _NOT_STUDIED} | {"study": studies}

    return studied(spec) == studied(other)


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
