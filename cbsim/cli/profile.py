"""`cbsim profile`: learn a player's style from their deals, and save it."""

import json
from collections.abc import Iterator
from contextlib import nullcontext
from pathlib import Path

import click

from cbsim.advice.show.command import as_argument
from cbsim.cli import flags, shared
from cbsim.cli.output import may_print_results
from cbsim.cli.usual import with_usual_game_for_files
from cbsim.errors import InputError
from cbsim.formats.deals.files import DealFile
from cbsim.formats.deals.records import Record
from cbsim.games.registry import UsualGame
from cbsim.plumbing.saving import is_standard_output, reserve_output
from cbsim.policy.profiles import PROFILE_SUFFIX
from cbsim.present.terminal import Terminal
from cbsim.reviews.profile import fit_profile, profile_document


@click.command("profile")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=flags.FILE)
@click.option("--player", required=True, metavar="NAME", help="Whose style to learn.")
@click.option("--out", type=flags.FILE, metavar="FILE.json", help="Save the profile, to use as a player.")
@flags.force_flag
@flags.game_flag(None)
@flags.house_flags
@flags.json_flag
@may_print_results("out")
@with_usual_game_for_files
def command(
    files: tuple[Path, ...],
    player: str,
    out: Path | None,
    force: bool,
    game: str | None,
    rules: str | None,
    rule: tuple[str, ...],
    as_json: bool,
    usual: UsualGame,
) -> None:
    """Learn how a player calls and plays, from their deals.

    The files are any that review reads.

    \b
    Example:
      cbsim profile friday.txt --player North --out north.json
      cbsim advise Q9753.A4.KQ7.642 --opponents north.json,casual,mixed
    """
    if out and not is_standard_output(out):
        if out.suffix.lower() != PROFILE_SUFFIX:
            raise InputError(
                f"a profile's file name must end in {PROFILE_SUFFIX}, so name it {out.stem}{PROFILE_SUFFIX}."
            )
        if out.exists() and any(path.exists() and out.samefile(path) for path in files):
            raise InputError(f"{out} is one of the files of deals. Choose another name.")

    def records() -> Iterator[Record]:
        expected_game = game  # without --game, the first file's game is the one that the others must match
        for path in {path.resolve(): path for path in files}.values():  # a file named twice counts once
            file = DealFile(path, expected_game, rules, rule, usual=usual)
            try:
                yield from (record for _, record in file)
            except InputError as error:
                raise error if str(path) in str(error) else error.at(str(path)) from None
            shared.warn(f"{path}, {warning}" for warning in file.notes.warnings)
            expected_game = file.game

    with reserve_output(out, force) if out else nullcontext() as profile_file:
        with shared.progress_bar("Fitting") as progress:
            profile = fit_profile(records(), player, progress)
        try:
            if profile_file:
                profile_file.write(json.dumps(profile.to_dict()) + "\n")
        finally:
            shared.print_result(profile, profile_document, as_json)
    if out and not is_standard_output(out) and not as_json:
        Terminal().say(f"Saved. Use it wherever a player is named, as in: --opponents {as_argument(out)}")
