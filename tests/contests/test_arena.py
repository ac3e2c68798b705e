import dataclasses
import json
import signal
import threading
import time
import tracemalloc

import numpy as np
import pytest

import cbsim
from cbsim.contests.duplicate import Duplicate
from cbsim.games.named_policies import read_policy
from cbsim.games.registry import load_game
from cbsim.plumbing.parallel import Block
from cbsim.rules.rules import new_state
from tests.helpers import EVERY_CARD, Wrapped, WrappedMany, play_on


def records_in(path):
    return [json.loads(line) for line in path.read_text().splitlines()]


def test_equal_players_cancel_exactly_on_duplicate_deals():
    table = cbsim.arena(["strong"] * 4, deals=300).table
    assert (table.margin == 0).all() and (table.margin_stderr == 0).all()
    odd_one_out = cbsim.arena(["strong:aces=last", *["strong"] * 3], deals=300).players[0]
    assert odd_one_out.margin != 0 and odd_one_out.margin_stderr > 0


@pytest.mark.parametrize(
    "rules",
    ["standard", "bhoos", "call-bridge", {"ruff": "always"}, {"ruff": "optional", "spade-lead": "broken"}],
)
def test_strong_beats_basic_and_basic_beats_random(rules):
    for better, worse in ("strong", "basic"), ("basic", "random"):
        first = cbsim.arena([better, worse, worse, worse], rules=rules, deals=4000).players[0]
        assert first.margin > (0.3 if isinstance(rules, str) else 0.1) + 3 * first.margin_stderr


def test_players_outside_the_kernel_and_inside_it_give_the_same_arena(tmp_path):
    names, rules = ["strong", "basic", "strong:offset=1", "basic:call=3"], "rounds=2 min-total=12"
    fast = cbsim.arena(names, rules=rules, deals=4, save=tmp_path / "fast")
    plain = cbsim.arena(list(map(Wrapped, names)), rules=rules, deals=4, save=tmp_path / "plain")
    fired = fast.to_dict()["firings"]  # which a wrapped policy cannot report
    assert fast.to_dict() == plain.to_dict() | {"firings": fired}
    beside_a_bot = cbsim.arena([Wrapped(names[0]), *names[1:]], rules=rules, deals=4)
    assert beside_a_bot.to_dict() == fast.to_dict()
    assert records_in(tmp_path / "fast") == records_in(tmp_path / "plain")
    assert len(records_in(tmp_path / "fast")) > 4 * 4  # since some were dealt again


@pytest.mark.parametrize("player", ["basic:call=1", WrappedMany("basic:call=1")], ids=["policy", "bot"])
def test_players_who_never_call_enough_are_not_dealt_to_for_ever(player, monkeypatch):
    monkeypatch.setattr("cbsim.games.redeals.MOST_REDEALS", 3)
    with pytest.raises(cbsim.InputError, match="3 deals in a row"):
        cbsim.arena([player, *["basic:call=1"] * 3], rules="min-total=8", deals=2)


def test_records_replay_to_the_reported_result(tmp_path):
    names = ["strong", "basic", "random", "basic:offset=-1"]
    result = cbsim.arena(names, rules="bhoos", deals=8, save=tmp_path / "deals")
    records, scores, seats = records_in(tmp_path / "deals"), [], {}
    assert result.deals == 10 and len(records) == 40
    for before, record in zip([None, *records], records, strict=False):
        game = load_game(record["game"], record["rules"])
        deal = new_state(game.rules, [hand.split() for hand in record["hands"]])
        deal = play_on(deal, ",".join(record["calls"] + record["played"].split()))
        assert [score / 10 for score in deal.result().scores] == record["scores"]
        if record["round"] > 1:
            assert record["players"] == before["players"][1:] + before["players"][:1]
            assert record["totals"] == pytest.approx(np.roll(np.add(before["totals"], before["scores"]), -1))
        seat = record["players"].index("strong")
        scores.append(record["scores"][seat])
        seats.setdefault(tuple(record["hands"]), set()).add(seat)
    assert list(seats.values()) == [{0, 1, 2, 3}] * 10
    assert result.players[0].mean_score == pytest.approx(np.mean(scores))


def test_the_margins_error_is_honest():
    runs = [
        cbsim.arena(["basic:offset=1", *["basic"] * 3], deals=200, rules="bhoos", seed=s).players[0]
        for s in range(150)
    ]
    assert np.std([run.margin for run in runs]) == pytest.approx(
        np.mean([run.margin_stderr for run in runs]), rel=0.2
    )


def test_threads_do_not_change_the_result():
    one, seven = (cbsim.arena(["random", "basic"] * 2, deals=20_000, threads=n).to_dict() for n in (1, 7))
    assert one == seven


def test_a_player_sees_only_its_own_cards_and_those_played():
    spy = Wrapped("basic")
    cbsim.arena([spy, "basic", "basic", "basic"], deals=1)
    for view in spy.views:
        shown = {item for field in dataclasses.astuple(view) if isinstance(field, tuple) for item in field}
        assert shown & set(EVERY_CARD) == {*view.hand, *view.played}
        assert len(view.hand) + view.played_by.count(view.seat) == 13


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda view: "ZZ", r"player 2 \(Faulty\) chose an illegal card, 'ZZ'"),
        (lambda view: 1 / 0, r"player 2 \(Faulty\) raised ZeroDivisionError.*line \d+"),
        (lambda view: time.sleep(60), r"player 2 \(Faulty\) timed out"),
    ],
)
@pytest.mark.parametrize("has_alarm", [True, False], ids=["posix", "windows"])
def test_a_fault_is_reported_by_name_and_finished_deals_are_kept(
    tmp_path, monkeypatch, fault, message, has_alarm
):
    if not has_alarm:
        monkeypatch.delattr(signal, "setitimer", raising=False)

    class Faulty:
        moves = 0

        def act(self, view):
            self.moves += 1
            return fault(view) if self.moves > 14 * 9 + 1 else view.options[0]

    with pytest.raises(cbsim.PlayerError, match=message) as caught:
        cbsim.arena(["basic", Faulty(), "basic", "basic"], deals=5, timeout=0.5, save=tmp_path / "deals")
    assert caught.value.partial.deals == 2 and len(records_in(tmp_path / "deals")) == 9


def test_with_no_alarm_a_player_keeps_to_one_thread_and_a_stuck_one_is_left_behind(monkeypatch):
    monkeypatch.delattr(signal, "setitimer", raising=False)
    threads, released = [], threading.Event()

    class Stuck:
        def act(self, view):
            threads.append(threading.current_thread())
            if len(threads) == 20:
                released.wait()
            return view.options[0]

    with pytest.raises(cbsim.PlayerError, match="timed out"):
        cbsim.arena([Stuck(), "basic", "basic", "basic"], deals=1, timeout=0.5)
    assert len(set(threads)) == 1 and threads[0].is_alive()
    released.set()


def test_a_player_with_only_act_is_taken_through_one_deal_at_a_time():
    """It may keep state, so it sees each match from its first call to its last card."""
    spy = Wrapped("basic")
    cbsim.arena([spy, "strong", WrappedMany("good"), "strong"], rules="rounds=2", deals=4)
    assert [(view.round, len(view.hand)) for view in spy.views] == [
        (round, cards) for round in (1, 2) for cards in (13, *range(13, 0, -1))
    ] * 8


def test_act_many_is_given_many_tables_and_styled_opponents_play_as_in_the_kernel(monkeypatch):
    monkeypatch.setattr("cbsim.contests.outside_players.DEALS_AT_ONCE", 12)
    many, others = WrappedMany("basic"), ["casual", "mixed", "strong:aces=first"]
    result = cbsim.arena([many, *others], deals=14)
    assert result.to_dict() == cbsim.arena(["basic", *others], deals=14).to_dict()
    assert many.sizes == [12] * 4 * 14 + [2] * 4 * 14


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        (lambda options: options[1:], "gave 2 answers for 3 views"),
        (lambda options: None, "gave 'None' for 3 views"),
        (lambda options: options[0], "gave '1' for 3 views"),
        (lambda options: [*options[:2], "9"], "chose an illegal call, '9'"),
        (lambda options: (1 / 0 for _ in options), "raised ZeroDivisionError"),
        (lambda options: time.sleep(60), "timed out"),
    ],
)
def test_a_fault_of_act_many_is_reported_by_name(fault, message):
    class Faulty:
        def act_many(self, views):
            return fault([view.options[0] for view in views])

    with pytest.raises(cbsim.PlayerError, match=rf"player 1 \(Faulty\) {message}"):
        cbsim.arena([Faulty, "basic", "basic", "basic"], deals=3, timeout=0.3)


def test_what_new_buffers_hold_does_not_change_a_result(monkeypatch):
    def result(byte):
        monkeypatch.setattr(
            np, "empty", lambda shape, dtype=float: np.full(shape, byte, np.int64).astype(dtype)
        )
        return cbsim.arena(["basic", Lowest, "basic", "random"], game="euchre", deals=33, seed=4).to_dict()

    class Lowest:
        def act_many(self, views):
            return [view.options[-1] for view in views]

    assert result(0) == result(0x2040) == result(0x0100)


def test_a_class_with_only_act_many_serves_wherever_a_player_does(tmp_path):
    (tmp_path / "many.py").write_text("class Bot:\n def act_many(self, views): return [3] * len(views)")
    env = cbsim.Env(size=1)
    env.reset()
    assert cbsim.player(f"{tmp_path}/many.py:Bot").act(env.view(0)) == 3


@pytest.mark.skipif(not hasattr(signal, "setitimer"), reason="there is no alarm")
def test_the_callers_own_alarm_is_given_back():
    def handler(*_):
        raise AssertionError

    before = signal.signal(signal.SIGALRM, handler)
    signal.setitimer(signal.ITIMER_REAL, 500)
    try:
        cbsim.arena([Wrapped("basic"), "basic", "basic", "basic"], deals=2)
        assert signal.getsignal(signal.SIGALRM) is handler
        assert 400 < signal.getitimer(signal.ITIMER_REAL)[0] < 500
    finally:
        signal.setitimer(signal.ITIMER_REAL, 0)
        signal.signal(signal.SIGALRM, before)


def test_a_class_in_a_file_plays_and_its_prints_stay_out_of_the_json(cli, tmp_path):
    (tmp_path / "mybot.py").write_text(
        "class Bot:\n def act(self, view):\n  print('hm')\n  return view.options[0].lower()"
    )
    status, out, _ = cli(
        "arena", f"{tmp_path}/mybot.py:Bot", "basic", "basic", "basic", "--deals", 2, "--json"
    )
    assert status == 0 and json.loads(out)["players"][0]["mean_call"] == 1


@pytest.mark.parametrize(
    ("first", "cause"),
    [
        ([], "exactly 4"),
        (["strng"], "Did you mean strong"),
        (["strong:ofset=1"], "Did you mean offset"),
        (["strong:call=9"], "from 1 to 8"),
        (["nowhere.py:Bot"], "no file"),
        (["nowhere.npz"], "cannot read"),
        (["http://:x"], "not an address"),
        (["basic", "--save", __file__], "already exists"),
        (["basic", "--timeout", "soon"], "seconds"),
    ],
)
def test_bad_input(cli, first, cause):
    status, _, err = cli("arena", *first, "basic", "basic", "basic")
    assert status == 2 and cause in err


@pytest.mark.parametrize(
    ("code", "cause"),
    [("class Bot(:", "bot.py, line 1"), ("class bot: pass", "has no class Bot. It has bot.")],
)
def test_a_bots_file_that_will_not_do_is_explained(cli, tmp_path, code, cause):
    (tmp_path / "bot.py").write_text(code)
    status, _, err = cli("arena", f"{tmp_path}/bot.py:Bot", "basic", "basic", "basic")
    assert status == 2 and cause in err


def test_a_match_that_nobody_can_finish_is_stopped_with_a_warning():
    assert "went to the leader" in cbsim.arena(["random"] * 4, game="spades", deals=400).warnings[-1]


def test_deals_that_wait_to_be_saved_take_little_memory():
    game = load_game()
    duplicate, policies = Duplicate(game, 1, "abcd"), [read_policy(game, "basic")] * 4

    def held_for(matches):
        tracemalloc.start()
        records = duplicate.in_kernel(policies, Block(0, matches), recording=True).records
        next(records)
        held = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        return held

    held_for(32)  # which fills the caches
    assert (held_for(160) - held_for(32)) / (128 * 20) < 400  # bytes a deal; a record takes over 2,000
