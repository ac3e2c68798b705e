"""Reading the names that users give to simulated players.

A name is built in (`strong`), has settings (`casual:bold=0.5`, `basic:offset=-1`), or is the path of a
profile, a strategy or a weights file. A stranger whose style has been learnt carries it in its name, so that
it reaches wherever a name does. `players/roster.py` adds the players that cannot run inside the kernel, such
as bots.
"""

import os
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from cbsim.errors import InputError, Remedy, Setting, check_length, unknown
from cbsim.games.game import Game
from cbsim.games.registry import game_key, is_game
from cbsim.games.shipped_weights import DEFAULT_POLICY, feature_choices, policy_for_deal
from cbsim.kernel.layout import SEATS
from cbsim.policy.impressions import Impression, read_impression, styles_to_assume
from cbsim.policy.levels import LEVELS, strangers
from cbsim.policy.policy import BASIC, LEARNED, RANDOM, Policy
from cbsim.policy.profiles import PROFILE_SUFFIX, load_profile
from cbsim.policy.strategy import Strategy
from cbsim.policy.style import BOLDEST, EXACT, Style
from cbsim.policy.weights import load_weights
from cbsim.strategies.files import STRATEGY_SUFFIX, check_tables, read_parameter, read_strategy_file
from cbsim.strategies.firings import Ruled
from cbsim.strategies.habits import HABITS, read_habits
from cbsim.strategies.programs import programs_for
from cbsim.words import quoted

BUILT_IN_POLICIES = {"random": RANDOM, "basic": BASIC, "strong": LEARNED}
MIXED = "mixed"  # players of unknown skill, who are the opponents by default
POLICY_NAMES = BUILT_IN_POLICIES | dict.fromkeys([*LEVELS, MIXED], LEARNED)
# Names that users' stored files may hold but that cannot be played, each with the policy that replaces it.
RETIRED_POLICIES = {"strong-1": "strong"}

# A stranger of whom something has been learnt is named by this, and then the text of an `Impression`.
_LEARNT = f"{MIXED}:learnt="

LONGEST_NAME = 4096  # as a path may be
MOST_BASES = 8  # strategy files, each of which is the base of the one before


def read_policy(game: Game, written: object) -> Policy:
    """Return the policy that a user named, or the default for None."""
    text = str(DEFAULT_POLICY if written is None else written).strip()
    if text.startswith(_LEARNT):
        styles = styles_to_assume(read_impression(text.removeprefix(_LEARNT)), game.spec.bold_strangers)
        return replace(_policy_named(game, MIXED), name=text, styles=styles)
    policy = _read_policy(game, text, MOST_BASES)
    if policy.strategies:
        programs_for(game.vocabulary, Ruled.of([policy])).check()
    return policy


def _read_policy(game: Game, text: str, bases_left: int) -> Policy:
    name, written_settings = _name_and_settings(text)
    settings = _read_settings(written_settings)
    own_settings: list[str] = []
    if name.lower().endswith(STRATEGY_SUFFIX):
        if not bases_left:
            raise InputError(f"{name} is its own base, or lies over {MOST_BASES} strategies deep.")
        strategy, base = _strategy_and_base(game, Path(name), settings)
        own_settings = [*dict(strategy.params), "base"]
        try:
            policy = _read_policy(game, base, bases_left - 1)
        except InputError as error:
            raise (error.at(f"the base of {name}") if bases_left == MOST_BASES else error) from None
        policy = replace(policy, name=text, strategies=(strategy, *policy.strategies))
    else:
        policy = _policy_named(game, name)
    for setting in settings.keys() - {"bold", *HABITS, *own_settings}:
        raise unknown("setting" if own_settings else "habit", setting, (*own_settings, "bold", *HABITS))
    if not settings:
        return policy
    habits = read_habits(game.vocabulary, {key: settings[key] for key in settings.keys() - own_settings})
    return replace(
        policy,
        name=text.lower() if policy.name in POLICY_NAMES else text,
        strategies=(*habits, *policy.strategies),
        styles=_bolder(policy, settings["bold"]) if "bold" in settings else policy.styles,
    )


def _strategy_and_base(game: Game, path: Path, settings: Mapping[str, str]) -> tuple[Strategy, str]:
    """Return the strategy in a file, with any of its parameters that are set, and the name of its base."""
    strategy, its_game, base = read_strategy_file(path)
    if its_game is not None and game_key(its_game) != game.spec.name:
        raise InputError(
            f"{path} is a strategy for {quoted(its_game)}, not for {game.spec.name}.",
            remedy=Remedy("Add {}.", Setting("game", game_key(its_game))) if is_game(its_game) else None,
        )
    check_tables(strategy, game.spec)
    params = tuple(
        (name, read_parameter(name, settings[name]) if name in settings else value)
        for name, value in strategy.params
    )
    return strategy._replace(params=params), _base_of(path, base, settings)


def _base_of(path: Path, base: str | None, settings: Mapping[str, str]) -> str:
    """Return the name of a strategy's base. A file that the strategy names is taken from its own folder."""
    if "base" in settings or not base:
        return settings.get("base", DEFAULT_POLICY)
    return str(path.parent / base) if "." in (policy_file(base) or "") else base


def name_of_stranger(impression: Impression) -> str:
    """Return the name under which `read_policy` gives a stranger who has made this impression."""
    return f"{_LEARNT}{impression}"


def shown_name(policy: Policy) -> str:
    """Return what an answer calls a policy. That leaves out the long text of what was learnt of it."""
    return f"{MIXED} as learnt" if policy.name.startswith(_LEARNT) else policy.name


def _name_and_settings(text: str) -> tuple[str, str]:
    check_length(text, "a player's name", LONGEST_NAME)
    with_settings = re.fullmatch(r"(.+?):([^/\\=]*=[^/\\]*)", text)
    return (with_settings[1], with_settings[2]) if with_settings else (text, "")


def settings_in(written: str) -> dict[str, str]:
    """Return the settings that follow a player's name, such as its habits."""
    return _read_settings(_name_and_settings(written.strip())[1])


def with_setting(written: str, setting: str, value: object) -> str:
    """Return a player's name with one setting added or changed."""
    settings = settings_in(written) | {setting: str(value)}
    return f"{_name_and_settings(written.strip())[0]}:{','.join(map('='.join, settings.items()))}"


def policy_file(written: str) -> str | None:
    """Return the path of the profile, strategy or weights file that a policy names, unless it is built in."""
    name, _ = _name_and_settings(written.strip())
    return None if name.lower() in POLICY_NAMES | RETIRED_POLICIES else name


def policy_files(written: str) -> list[str]:
    """Return the paths of all the files that a policy is made from, which includes a strategy's bases."""
    files: list[str] = []
    while (file := policy_file(written)) and len(files) <= MOST_BASES:
        files.append(file)
        if not file.lower().endswith(STRATEGY_SUFFIX):
            break
        try:
            written = _base_of(Path(file), read_strategy_file(Path(file)).base, settings_in(written))
        except InputError:  # `read_policy` will report it
            break
    return files


def _policy_named(game: Game, written: str) -> Policy:
    name = written.lower()
    if name in RETIRED_POLICIES:
        raise InputError(f"the player {name} has been removed. Use {RETIRED_POLICIES[name]} in its place.")
    if name in POLICY_NAMES:
        chooser = POLICY_NAMES[name]
        level = (LEVELS[name],) if name in LEVELS else ()
        styles = strangers(game.spec.bold_strangers) if name == MIXED else level
        return policy_for_deal(game, Policy(name, chooser, styles=styles, is_shipped=chooser == LEARNED))
    if name.endswith(PROFILE_SUFFIX):
        styles = load_profile(Path(written), game.spec.name)
        return policy_for_deal(game, Policy(written, LEARNED, styles=styles, is_shipped=True))
    if written.endswith(".npz") or re.search(r"[/\\]", written) or os.path.isfile(written):  # noqa: PTH113 (never raises)
        return Policy(written, LEARNED, load_weights(Path(written), game.spec.name, feature_choices(game)))
    raise unknown("policy", written, POLICY_NAMES)


def opponent_names(written: object) -> list[str]:
    """Return a name for each opponent, given one for all or one each, as text or a list.

    In text a comma separates names, except before a setting, as in `casual:bold=1,offset=1`. These policies
    are to run in the kernel, so the number of opponents is the one that it is compiled for.
    """
    check_length(str(written), "the list of opponents", (SEATS - 1) * LONGEST_NAME)
    if isinstance(written, list | tuple) and len(written) == 1:
        (written,) = written
    if isinstance(written, list | tuple):
        names = [str(name).strip() for name in written]
    elif os.path.isfile(str(written)):  # noqa: PTH113 (never raises)
        names = [str(written)]
    else:
        names = [name.strip() for name in re.split(r",(?![^,:]*=)", str(written or ""))]
    if written is None or not names:
        names = [MIXED]
    if len(names) not in (1, SEATS - 1):
        raise InputError(
            "opponents takes one name, or three in turn order after you, "
            f"not {len(names)}: {quoted(','.join(names))}."
        )
    return names * ((SEATS - 1) // len(names))


def fewest_names(opponents: object) -> list[str]:
    """Return the opponents' three names, or just one if all are alike."""
    names = opponent_names(opponents)
    return names if len(set(names)) > 1 else names[:1]


def read_table(game: Game, me: object, opponents: object) -> list[Policy]:
    """Return every seat's policy, in turn order from the seat that is asking for advice."""
    names = [DEFAULT_POLICY if me is None else str(me), *opponent_names(opponents)]
    policies = {name: read_policy(game, name) for name in dict.fromkeys(names)}
    return [policies[name] for name in names]


def name_of_opponents(table: Sequence[Policy]) -> str:
    """Return the opponents of a `read_table` as an answer names them."""
    names = list(map(shown_name, table[1:]))
    return ",".join(names) if len(set(names)) > 1 else names[0]


def _read_settings(text: str) -> dict[str, str]:
    settings: dict[str, str] = {}
    for setting in re.split("[,:]", text) if text else ():
        name, _, value = (part.strip() for part in setting.partition("="))
        if (name := name.lower()) in settings:
            raise InputError(f"the setting {name} is given twice. Keep one.")
        settings[name] = value
    return settings


def _bolder(policy: Policy, written: str) -> tuple[Style, ...]:
    if policy.chooser == RANDOM:
        raise InputError("random takes no notice of its hand, so it cannot be bold.")
    if not re.fullmatch(r"[-+]?\d*\.?\d+", written, re.ASCII) or abs(float(written)) > BOLDEST:
        raise InputError(
            f"bold is a number of tricks from -{BOLDEST} to {BOLDEST}, such as 0.5, not {quoted(written)}."
        )
    return tuple(style._replace(bold=style.bold + float(written)) for style in policy.styles or (EXACT,))
