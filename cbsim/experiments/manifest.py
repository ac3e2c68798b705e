"""An experiment's manifest, which says what its results depend on."""

import json
import zlib
from collections.abc import Callable, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from cbsim import __version__
from cbsim.errors import InputError
from cbsim.experiments.digests import file_digests
from cbsim.experiments.spec import Spec
from cbsim.experiments.studies.base import Study, player_names
from cbsim.files import check_format
from cbsim.formats.text_files import read_text
from cbsim.games.named_policies import read_policy
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.players.roster import is_outside_player, is_users_bot, player_files
from cbsim.policies.profiles import PROFILE_SUFFIX

FOLDER_FORMAT = 1
LARGEST_MANIFEST = 16 << 20
MANIFEST = "manifest.json"
# Results depend on these alone, so a run may go on after the spec's words or claims have been edited.
KEYS_THAT_AFFECT_RESULTS = ("package_version", "seed", "studies", "weights")


def player_digests(spec: Spec, meaning: Callable[[str], str] = str) -> dict[str, str]:
    """Return the digest of each player's weights, styles or code, given what each name means."""
    digests: dict[str, str] = {}
    for study in spec.studies:
        for game, name in product(study.games, player_names(study.players, study.opponents)):
            if is_outside_player(name):
                files = file_digests([name]).items()
                # A profile's digest comes after a dash, as it does below.
                digests |= {f"{file} under {game.rules.house}": f"-{digest}" for file, digest in files}
                if is_users_bot(name):
                    continue
            policy = read_policy(game, meaning(DEFAULT_POLICY if is_outside_player(name) else name))
            if policy.weights:
                styles = f"-{zlib.crc32(repr(policy.styles).encode()):08x}" if policy.styles else ""
                digests[f"{name} under {game.rules.house}"] = policy.weights.digest + styles
    return digests


def changed_player_file(stored: object, digests: Mapping[str, str]) -> str | None:
    """Return a player's file whose digest is not the one stored. Built-in weights may change."""
    for key, digest in digests.items():
        file = next(iter(player_files(key.rpartition(" under ")[0])), None)
        before = str(stored.get(key, digest)) if isinstance(stored, dict) else digest
        if file and file.lower().endswith(PROFILE_SUFFIX):  # which has only styles, over built-in weights
            before, digest = before.partition("-")[2], digest.partition("-")[2]
        if file and before != digest:
            return file
    return None


def new_manifest(spec: Spec) -> dict[str, Any]:
    """Return the manifest of a run that has just begun, as it would read back from JSON."""
    manifest = {
        "format": FOLDER_FORMAT,
        "package_version": __version__,
        "seed": spec.seed,
        "weights": player_digests(spec),
        "spec": spec.written,
        "studies": list(map(_result_fields, spec.studies)),
        "complete": False,
        "files": [],
    }
    return dict(json.loads(json.dumps(manifest, default=str)))


def _result_fields(study: Study) -> dict[str, Any]:
    """Return the fields of a study on which its results depend."""
    grid = {
        key: value for key, value in vars(study).items() if key not in ("games", "title", "about", "seed")
    }
    if not study.position:
        del grid["position"]
    return grid | {"rules": [dict(game.rules.house.stored) for game in study.games]}


def read_manifest(folder: Path) -> dict[str, Any] | None:
    path = folder / MANIFEST
    if not path.exists():
        return None
    try:
        manifest = dict(json.loads(read_text(path, LARGEST_MANIFEST)))
    except (ValueError, TypeError, RecursionError):
        raise InputError(f"{path} is damaged. Choose another folder with --out, or add --force.") from None
    check_format(path, manifest.get("format"), FOLDER_FORMAT)
    return manifest


def earlier_manifest(folder: Path, force: bool) -> dict[str, Any] | None:
    """Return the folder's manifest, if it has one. With `force`, a damaged one is as none."""
    try:
        return read_manifest(folder)
    except InputError:
        if force:
            return None
        raise
