"""Each script in benches/ runs, at a tiny size, and prints its figures."""

import json
import re
import shlex
import shutil
import sys
from contextlib import suppress
from importlib.util import find_spec

import pytest

import cbsim
from cbsim.games.kernel_states import random_states, state_as_dealt
from cbsim.games.registry import GAMES, load_game
from cbsim.kernel.simd.cache import cache_root
from cbsim.kernel.simd.rng import rng_stream
from cbsim.rules.actions import action_named
from cbsim.rules.deal_log import DealLog
from cbsim.rules.view import view_of
from tests.helpers import BENCHES, STORED

FIGURE = r"[+-]?\d[\d,.]*"
WITH_ERROR = f"{FIGURE} ± {FIGURE}"
QUICK_BOT = shlex.join([sys.executable, "-m", "cbsim", "serve", "--think", "0", "--port", "{port}"])
# Each script's arguments, and a pattern for what it must print.
TINY_RUNS = {
    "advice_followed": (
        "mixed euchre --positions 3 --controls 3 --deals 64 --playouts 500",
        f"drift {WITH_ERROR}, with less noise {WITH_ERROR}",
    ),
    "audit": ("euchre --deals 256", r"euchre standard, round 1: \d+ of [1-9]\d* comparisons lost"),
    "batch_speed": ("--hands 2 --runs 1", f"2 hands .* {FIGURE} MB"),
    "beside": (
        f"{shlex.quote(str(BENCHES.parent))} --part kernel --game callbreak --pairs 1",
        f"callbreak strong, deals a second: {FIGURE} beside {FIGURE}",
    ),
    "calibration": ("basic --deals 1 --profile-deals 4", f"profiles +12 calls: overall drift {WITH_ERROR}"),
    "call_model": ("--hands 3 --deals 32", f"loss {WITH_ERROR} a deal"),
    "customs": ("whist --part book --positions 3 --deals 64", f"whist +{WITH_ERROR}"),
    "env": (
        "whist --tables 64 --pairs 1 --part openspiel --part games --part bots",
        f"(?s)observation_tensor: {FIGURE} beside.*whist: {FIGURE} steps.*with act: {FIGURE} beside",
    ),
    "expectimax": ("whist --endings 3 --layouts 200 --playouts 500", f"(?s)on +loss {WITH_ERROR}.*off +loss"),
    "files": ("--rows 80 --only deals.pbn", "deals.pbn +4 to +40"),
    "follow": ("euchre --hands 1 --deals 32", r"euchre +typed \d+.* wait \d"),
    "hearts_ismcts": ("--deals 2 --player strong", f"margin {WITH_ERROR}"),
    "holders": (
        f"{shlex.quote(str(STORED / 'records-1.jsonl'))} --positions 4 --deals 64",
        f"third all: [2-4] positions.* change {WITH_ERROR}",
    ),
    "house_rules": (
        "spades --deals 512",
        f"(?s)ignore it {WITH_ERROR}.*bold=0.25 over strong {WITH_ERROR}.*they have 480",
    ),
    "ideas": ("euchre --part open --positions 2", r"open: main idea right in 2 of 2.* a false one in 0 of 2"),
    "idle": (
        f"--part follow --part play --runs 1 --idle 1 --cache {shlex.quote(str(cache_root()))}",
        f"(?s)follow, a card: {FIGURE}.*play, a hint: {FIGURE}",
    ),
    "lab": (
        "--deals 1000 --hands 20 --pairs 1 --part rare --part strategy --part sheet",
        f"(?s)1 in +{FIGURE}: {FIGURE}.*and exactly.*on basic, at every seat: {FIGURE}.*loses {WITH_ERROR}",
    ),
    "limit": ("euchre --deals 512", f"euchre: {FIGURE} real choices.* at most {FIGURE} deals a second"),
    "match_odds": ("whist --deals 1000", r"whist: best MatchOdds\(\d"),
    "memory": (
        "basic --watched 1 --deals 6 --playouts 100",
        f"basic +after 1 {WITH_ERROR} +named {WITH_ERROR}",
    ),
    "moons": (
        "--player strong --attempts 3 --deals 1",
        f"(?s)strong: [0-3] moons in 3.*among strong {WITH_ERROR}",
    ),
    "mid_deal": ("strong callbreak --positions 4 --deals 64", f"own make +4 +{WITH_ERROR}"),
    "page": ("callbreak --positions 1 --deals 32", f"first_decisions +first {FIGURE} s.*\n.*cards_to_play"),
    "plan_sentences": (
        "whist --positions 2 --worlds 32 --playouts 2000",
        r"whist: steps in \d+ of [12] positions.*median \d+ ms",
    ),
    "planning": (
        "euchre --deals 1 --playouts 100 --trial-deals 2",
        f"(?s)plan=off.* ms a card.*leads by {WITH_ERROR}, less luck {WITH_ERROR}",
    ),
    "remembered": ("callbreak --positions 3 --deals 32", f"x {WITH_ERROR} +ending {WITH_ERROR}"),
    "reviews": ("casual euchre --deals 2 --effort 32", f"lost a deal {WITH_ERROR}.*mean luck {WITH_ERROR}"),
    "search": ("basic --player search:playouts=100 --deals 2", f"(?s)margin {WITH_ERROR}.*card"),
    "serve": (
        shlex.join([QUICK_BOT, "--deals", "1", "--serve-flags", "--think 0"]),
        f"serve: margin {WITH_ERROR} in 40 deals",
    ),
    "speed": ("whist --pairs 1 --deals 64 --playouts 100", f"whist strong, deals a second: {FIGURE} beside"),
    "strangers": ("callbreak --hands 1 --deals 32", f"mid-deal +{FIGURE} s: {FIGURE}"),
    "strength": (
        "spades --deals 640 --auctions 1",
        f"(?s)spades nil: {WITH_ERROR}.*strong over good: {WITH_ERROR}.*of 4 hands",
    ),
    "sure_lines": (
        "nil --endings 2 --playouts 500 --samples 256 --keep kept",
        r"nil +missed [0-2] of 2 .* worth more in [0-2]",
    ),
    "tables": ("basic --hands 2 --deals 32", f"default {WITH_ERROR}.*profiles {WITH_ERROR}"),
    "train_shooter": ("shooter.npz --steps 1", r"step 1 of 1: \d+% of attempts"),
    "train_smaller": ("lean.npz --game euchre --steps 1 --batches 1", "Saved lean.npz after 1 step"),
    "train_limits": ("limit.npz --steps 1", "step 1 of 1"),
    "worlds": (
        "euchre --part search --opponents strong --small-cards --positions 2 --runs 1 --long-run 512",
        f"euchre, strong, search: error {WITH_ERROR}",
    ),
    "waiting": ("--part advice --runs 1 --deals 32", f"advice: {FIGURE} s, {FIGURE} MB"),
}
# arm.py retargets the compiler, so tests/kernel/test_compiling.py runs it in a process of its own.
SCRIPTS = sorted({path.stem for path in BENCHES.glob("*.py")} - {"arm"})
NEED_OPENSPIEL = "env", "hearts_ismcts", "speed", "match_odds"  # the last only for the SciPy that it brings
NEED_LINUX = "batch_speed", "files", "strangers", "waiting"


@pytest.mark.parametrize("name", SCRIPTS)
def test_a_benchmark_runs_and_prints_its_figures(name, bench_script, capsys, tmp_path, monkeypatch):
    if name in NEED_OPENSPIEL and not find_spec("pyspiel"):
        pytest.skip("OpenSpiel is not installed")
    if name in NEED_LINUX and sys.platform != "linux":
        pytest.skip("it measures processes as Linux does")
    if name == "page" and not (shutil.which("chromium-headless-shell") or shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    monkeypatch.chdir(tmp_path)
    arguments, expected = TINY_RUNS[name]
    with suppress(SystemExit):  # at this size, noise can fail the audit
        bench_script(name)["main"](shlex.split(arguments), standalone_mode=False)
    assert re.search(expected, printed := capsys.readouterr().out), printed


@pytest.mark.parametrize("name", GAMES)
def test_the_worlds_by_which_luck_is_judged_differ_but_look_the_same_from_our_seat(name, bench_script):
    game, me, strong = load_game(name), 1, cbsim.player("strong")

    def played(start, our_actions):
        """Play up to our third card, or replay those of our actions, among `strong` by the plain rules."""
        log = DealLog(start)
        while (state := log.state).to_move != me or not (state.play and state.play.played_by(me)[1:]):
            player = cbsim.player("basic") if state.to_move == me else strong
            option = our_actions.pop(0) if state.to_move == me and our_actions else player.act(view_of(state))
            log = log.after(action_named(option, state.legal_actions()))
        return log

    real = played(random_states(game, 1, rng_stream(3))[0], [])
    worlds = bench_script("advice_followed")["RealDeal"](game, real.start, me).worlds_like(real)
    starts = [state_as_dealt(game, worlds.deal(index)) for index in range(3)]
    assert len({start.dealt for start in [real.start, *starts]}) == 4
    for start in starts:
        ours = [str(action) for state, action in real.turns if state.to_move == me]
        assert view_of(played(start, ours).state) == view_of(real.state)


def test_kept_jobs_are_not_done_again_even_after_a_line_that_was_cut_short(bench_script, tmp_path):
    jobs, done = bench_script("sure_lines")["Jobs"](folder=tmp_path), []

    def square(number):
        done.append(number)
        return number * number

    assert list(jobs.map(square, [(1,), (2,)])) == [1, 4]
    (kept,) = tmp_path.iterdir()
    kept.write_bytes(kept.read_bytes()[:-1])
    for _ in range(2):
        assert list(jobs.map(square, [(1,), (2,), (3,)])) == [1, 4, 9]
    assert done == [1, 2, 2, 3]


@pytest.mark.parametrize("name", GAMES)
def test_the_commands_that_are_timed_beside_another_commit_ask_about_a_real_choice(name, bench_script, cli):
    for (arguments,) in bench_script("beside")["card_commands"](load_game(name), 1).values():
        status, printed, _ = cli(*arguments, "--deals", 32, "--plan", "off", "--json")
        assert status == 0 and len(json.loads(printed)["options"]) > 1
