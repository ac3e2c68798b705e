import copy
import pickle
import zlib

import numpy as np
import pytest

import cbsim
from cbsim.games.registry import GAMES, load_game
from cbsim.rules.actions import action_named, give_cards
from cbsim.rules.match import Standing
from cbsim.rules.rules import new_state
from cbsim.rules.view import view_of
from cbsim.tables import endless
from tests.helpers import Wrapped, WrappedMany


def same(one, other):
    return all(np.array_equal(*arrays) for arrays in zip(one, other, strict=True))


def modest_actions(env, step, rng):
    """Return random legal actions that often pass, so that auctions reach their later turns."""
    liking = rng.random(step.legal.shape) ** np.linspace(1, 4, len(env.actions))
    if "pass" in env.actions:
        liking[:, env.actions.index("pass")] += rng.random(env.size) < 0.7
    return np.where(step.legal, liking, -1).argmax(axis=1)


def arrays_from_views(env, views, giving):
    """Return the arrays that `env.player` shows its function, once the cards in `giving` are chosen."""
    shown = []

    def choose(observation, legal):
        shown.append((observation[0], legal[0]))
        return [env.actions.index(left.pop(0))] if left else legal.argmax(axis=1)

    found = []
    for view, cards in zip(views, giving, strict=True):
        left, shown[:] = list(cards), []
        env.player(choose).act(view)
        found.append(shown[len(cards)])
    return map(np.array, zip(*found, strict=True))


def replayed(record):
    """Return each state of a record by the plain rules, which must allow every action. The last is over."""
    game = load_game(record["game"], record["rules"]).for_round(record["round"])
    totals = tuple(round(total * game.rules.scoring.unit) for total in record["totals"])
    standing = Standing(totals, record["round"], record["rounds"], tuple(record.get("bags", ())))
    states = [
        new_state(game.rules, [hand.split() for hand in record["hands"]], record.get("turned"), standing)
    ]
    calls, cards = list(record["calls"]), record["played"].split()
    while (state := states[-1]).decision:
        if state.decision in ("pass", "discard", "return"):
            name = str(give_cards(record["passed"][state.to_move].split()))
        elif state.decision == "blind" and calls[0] != "blind-nil":
            name = "look"
        elif state.decision == "trump" and not calls:
            name = record["trump"]
        else:
            name = (cards if state.play else calls).pop(0)
        action = action_named(name, state.legal_actions())
        assert action, f"{name} is not legal"
        states.append(state.apply(action))
    assert not calls and not cards
    return states


# The house rules that add a phase, in which a policy must then move too.
EXTRA_PHASES = {"spades": "nil blind-nil=on", "euchre": "defend-alone=on", "pinochle": "marriage=on"}


def test_every_step_of_self_play_is_what_the_plain_rules_would_show(variant):
    check_every_step(variant, None, size=2)


def test_every_step_among_opponents_is_what_the_plain_rules_would_show(name):
    check_every_step({"game": name, "rules": EXTRA_PHASES.get(name)}, ["casual", None, "strong"], size=4)


def check_every_step(variant, opponents, size):
    rng = np.random.default_rng(0)
    env = cbsim.Env(size=size, opponents=opponents, **variant)
    step, seen, giving, deals = env.reset(), [[] for _ in range(size)], [[] for _ in range(size)], 0
    for _ in range(140 if opponents is None else 70):
        views = [env.view(table) for table in range(size)]
        for table, view in enumerate(views):
            if seen[table][-1:] != [view]:
                seen[table].append(view)
                giving[table] = []
        observation, legal = arrays_from_views(env, views, giving)
        assert not [env.features[column] for column in np.nonzero(observation != step.observation)[1]]
        assert (legal == step.legal).all() and step.seat.tolist() == [view.seat - 1 for view in views]
        actions = modest_actions(env, step, rng)
        for table, action in enumerate(actions):
            giving[table].append(env.actions[action])
        step, records = env.step(actions), env.records()
        assert list(records) == np.flatnonzero(step.done).tolist() and not step.reward[~step.done].any()
        for table, record in records.items():
            *states, last = replayed(record)
            mine = [state for state in states if record["players"][state.to_move].startswith("you")]
            assert seen[table] == list(map(view_of, mine))
            scores = [score / last.rules.scoring.unit for score in last.result().scores]
            assert step.reward[table].tolist() == scores == record["scores"]
            seen[table], deals = [], deals + 1
    assert deals >= size


@pytest.mark.parametrize(
    ("game", "rules", "decisions", "actions"),
    [
        ("spades", "nil blind-nil=on", "blind bid card", "look blind-nil nil"),
        ("euchre", "defend-alone=on", "call discard card", "order-alone C-alone defend-alone"),
        ("pinochle", "marriage=on", "bid trump pass return card", "pass 250 H concede"),
        ("hearts", "standard", "pass card", "QS"),
    ],
)
def test_every_decision_is_reached_and_replays(game, rules, decisions, actions):
    env, rng = cbsim.Env(game, 50, None, rules=rules), np.random.default_rng(0)
    step, met, taken, replayed_calls = env.reset(), 0, set(), set()
    for number in range(200):
        chosen = modest_actions(env, step, rng) if number % 2 else env.random_actions()
        met, taken = met | step.observation.any(axis=0), taken | {env.actions[each] for each in chosen}
        step = env.step(chosen)
        for table, record in env.records().items():
            # Replaying is slow, so beyond two tables it is kept for a call that is new to its seat.
            calls = {(turn % 4, call) for turn, call in enumerate(record["calls"]) if not call.isdigit()}
            if table < 2 or calls - replayed_calls:
                assert list(replayed(record)[-1].result().scores) == step.reward[table].tolist()
                replayed_calls |= calls
    found = [name for name, was_met in zip(env.features, met, strict=True) if was_met and "decision:" in name]
    assert found == [f"decision:{decision}" for decision in decisions.split()]
    assert taken >= set(actions.split()) - {"250"} and set(actions.split()) <= set(env.actions)


def test_moving_hidden_cards_changes_no_observation(name, monkeypatch):
    """Two seats swap hands. A third sees the same, for as long as everyone does and shows the same."""
    draw, size = endless.draw_fresh_deals, 512

    def with_hands_swapped(*arguments):
        batch = draw(*arguments)
        batch.rows[:, 4:8], batch.rows[:, 8:12] = batch.rows[:, 8:12].copy(), batch.rows[:, 4:8].copy()
        return batch

    env, other = cbsim.Env(name, size, None), cbsim.Env(name, size, None)
    step = env.reset()
    monkeypatch.setattr(endless, "draw_fresh_deals", with_hands_swapped)
    swapped, alike, compared, differed = other.reset(), np.ones(size, bool), 0, 0
    monkeypatch.setattr(endless, "draw_fresh_deals", draw)
    shown = [not feature.startswith(("received", "meld")) for feature in env.features]
    rng = np.random.default_rng(0)
    for _ in range(30):
        alike &= (step.seat == swapped.seat) & ~step.done & ~swapped.done
        is_same = (step.observation == swapped.observation)[:, shown].all(axis=1)
        got_other_cards = (step.observation != swapped.observation)[:, np.logical_not(shown)].any(axis=1)
        is_third = alike & np.isin(step.seat, (0, 3)) & ~got_other_cards
        assert (is_same & (step.legal == swapped.legal).all(axis=1))[is_third].all()
        compared, differed = compared + is_third.sum(), differed + (~is_same & alike).sum()
        liking = rng.random(step.legal.shape)
        actions = [np.where(each.legal, liking, -1).argmax(axis=1) for each in (step, swapped)]
        is_card = step.observation[:, env.features.index("decision:card")] == 1
        is_hidden = ~is_card & (actions[0] < len(env._matches.space.cards)) & np.isin(step.seat, (1, 2))
        alike &= (actions[0] == actions[1]) | is_hidden
        step, swapped = env.step(actions[0]), other.step(actions[1])
    assert compared >= size and differed > size / 2


def test_a_seat_that_may_bid_blind_is_shown_no_card():
    env, blind = cbsim.Env("spades", 64, "strong", rules="nil blind-nil=on"), 0
    hand = [column for column, feature in enumerate(env.features) if feature.startswith(("hand", "received"))]
    step = env.reset()
    for _ in range(40):
        is_blind = step.observation[:, env.features.index("decision:blind")] == 1
        assert (step.observation[:, hand].any(axis=1) == ~is_blind).all()
        step, blind = env.step(env.random_actions()), blind + is_blind.sum()
    assert blind > 10


def test_the_opponents_in_the_kernel_play_as_they_do_from_their_views(name):
    table, variant = ["strong", "basic", "strong"], {"game": name, "rules": EXTRA_PHASES.get(name)}
    fast, plain = (
        cbsim.Env(size=4, opponents=each, **variant) for each in (table, list(map(WrappedMany, table)))
    )
    step, rng = fast.reset(), np.random.default_rng(0)
    assert same(step, plain.reset())
    for _ in range(20):
        actions = modest_actions(fast, step, rng)
        step = fast.step(actions)
        assert same(step, plain.step(actions)) and fast.records() == plain.records()
        assert step.seat.tolist() == [0, 1, 2, 3]


def test_tables_keep_the_score_of_a_match_and_follow_its_rounds():
    env, before, new_matches = cbsim.Env("hearts", 5, "basic", rule="target=50"), {}, 0
    env.reset()
    for _ in range(250):
        step = env.step(env.random_actions())
        for table, record in env.records().items():
            last = before.get(table)
            totals = np.add(last["totals"], last["scores"]).tolist() if last else [50]
            is_new = max(totals) >= 50
            assert record["totals"] == ([0] * 4 if is_new else totals)
            assert record["round"] == (1 if is_new else last["round"] + 1)
            assert record["direction"] == ["left", "right", "across", "none"][(record["round"] - 1) % 4]
            assert step.margin[table] == pytest.approx((sum(record["scores"]) - 4 * step.reward[table]) / 3)
            before[table], new_matches = record, new_matches + is_new
    assert new_matches > 10


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (
            lambda actions: np.where(np.arange(40) == 37, 0, actions),
            r"table 37 cannot take action 0 \(AS\).*can take 52 \(1\), .* or 59 \(8\)",
        ),
        (lambda actions: np.where(np.arange(40) == 2, -1, actions), "table 2 cannot take action -1"),
        (lambda actions: actions + 65536, "table 0 cannot take action 655"),
        (lambda actions: actions[1:], r"shape \(40,\), not \(39,\)"),
        (lambda actions: actions * 1.0, "as an integer, not '52.0'"),
        (lambda actions: ["3"] * 40, "index in env.actions, as an integer, not '3'"),
        (lambda actions: [[1], [2, 3]], "array of whole numbers"),
    ],
)
def test_an_illegal_action_names_its_table_and_changes_nothing(spoil, message):
    env, twin = cbsim.Env(size=40, opponents="random"), cbsim.Env(size=40, opponents="random")
    actions = env.reset().legal.argmax(axis=1)
    twin.reset()
    with pytest.raises(cbsim.InputError, match=message):
        env.step(spoil(actions))
    for _ in range(16):
        step = env.step(actions)
        assert same(step, twin.step(actions.astype(np.uint8).tolist()))
        actions = step.legal.argmax(axis=1)


def test_a_seed_gives_one_run_and_a_step_is_the_callers_to_keep():
    def run(env, seed=None):
        steps = [env.reset(seed)]
        return [*steps, *(env.step(env.random_actions()) for _ in range(20))]

    env = cbsim.Env("euchre", 33, "casual", seed=5)
    first, second = run(env), run(env)
    kept = [[array.copy() for array in step] for step in first]
    assert all(map(same, first, run(env, seed=5))) and all(map(same, first, kept))
    assert not same(first[0], second[0]) and not same(first[0], run(env, seed=6)[0])
    assert not same(first[0], first[1])


def test_a_copy_plays_on_alike_and_a_pickle_starts_afresh():
    env = cbsim.Env("spades", 5, "casual", 3, rules="nil")
    first = env.reset()
    env.step(env.random_actions())
    twin, sent = copy.deepcopy(env), pickle.loads(pickle.dumps(env))
    assert all(same(env.step(env.random_actions()), twin.step(twin.random_actions())) for _ in range(20))
    assert same(first, sent.reset())


def test_a_seed_at_reset_reaches_search_too():
    def steps(env, seed=None):
        env.reset(seed)
        return [env.step(env.random_actions()) for _ in range(4)][-1]

    one, other = (cbsim.Env(size=2, opponents="search:playouts=100", seed=seed) for seed in (1, 7))
    assert same(steps(one, 7), steps(other))


def test_a_player_that_may_remember_a_deal_gets_a_warning():
    with pytest.warns(UserWarning, match=r"opponent 2 \(basic\) is asked about 2 tables in turn"):
        cbsim.Env(size=2, opponents=["basic", Wrapped("basic"), "basic"])


def test_random_actions_are_legal_and_even():
    env = cbsim.Env("pinochle", 50_000, None)
    legal, actions = env.reset().legal, env.random_actions()
    counts = np.bincount(actions, minlength=len(env.actions))[legal[0]]
    assert counts.sum() == 50_000 and len(counts) == 227
    assert ((counts - counts.mean()) ** 2 / counts.mean()).sum() == pytest.approx(226, abs=4 * 21)


def test_mistakes_in_using_it_are_named():
    with pytest.raises(cbsim.InputError, match=r"Call reset\(\) first"):
        cbsim.Env(size=1).step([0])
    for keywords, cause in [
        ({"size": 0}, "size must be from 1"),
        ({"opponents": ["strong", "basic"]}, "or 3 in turn order"),
        ({"opponents": "strnog"}, "Did you mean strong"),
        ({"game": "spade"}, "Did you mean spades"),
    ]:
        with pytest.raises(cbsim.InputError, match=cause):
            cbsim.Env(**keywords)


def test_an_opponent_that_fails_is_named_and_the_tables_must_be_reset():
    class Faulty:
        def act(self, view):
            return "ZZ" if view.decision == "card" else view.options[0]

    env = cbsim.Env(size=1, opponents=["basic", Faulty(), "basic"])
    env.reset()
    env.step(env.random_actions())
    with pytest.raises(cbsim.PlayerError, match=r"opponent 2 \(Faulty\) chose an illegal card"):
        env.step(env.random_actions())
    with pytest.raises(cbsim.InputError, match="interrupted"):
        env.step([0])


def test_a_function_of_the_arrays_plays_in_the_arena(name):
    bot = cbsim.Env(name, 1).player(lambda observation, legal: legal.argmax(axis=1))
    rule = ["hands=2"] if name == "ohhell" else ["target=1"] * bool(load_game(name).rules.match.target)
    result = cbsim.arena([bot, "basic", "basic", "basic"], game=name, rule=rule, deals=1)
    assert result.players[0].name == "bot" and result.matches == 1


def test_a_function_that_does_not_fit_is_named():
    wrong_shape = cbsim.Env(size=1).player(lambda observation, legal: legal, "mine")
    with pytest.raises(cbsim.PlayerError, match=r"\(mine\) must return one action's id for each of 1 table"):
        cbsim.arena([wrong_shape, *["basic"] * 3], deals=1)
    with pytest.raises(cbsim.PlayerError, match=r"from an Env of Call Break.*cannot play Whist"):
        cbsim.arena([wrong_shape, *["basic"] * 3], game="whist", deals=1)


NAMES = {
    ("callbreak", "standard"): "93e90160",
    ("spades", "standard"): "0691c3e8",
    ("hearts", "standard"): "b4545dac",
    ("whist", "standard"): "f4762776",
    ("ohhell", "standard"): "ebceec04",
    ("euchre", "standard"): "a84628f6",
    ("pinochle", "standard"): "c31ad257",
    ("spades", "nil blind-nil=on"): "be1df1b0",
    ("euchre", "defend-alone=on"): "d787c00e",
    ("pinochle", "marriage=on scale=10"): "c49dc880",
}


def test_the_names_of_actions_and_features_never_change():
    """Trained bots depend on their order."""
    found = {}
    for game, rules in NAMES:
        env = cbsim.Env(game, 1, rules=rules)
        found[game, rules] = f"{zlib.crc32(' '.join(env.actions + env.features).encode()):08x}"
    assert found == NAMES and {game for game, _ in NAMES} == set(GAMES)


@pytest.mark.parametrize("name", ["euchre", "hearts"])
def test_the_room_for_deals_does_not_grow_as_tables_drift_apart(name):
    env, groups = cbsim.Env(name, 256, "basic", rule="target=10" if name == "euchre" else "target=50"), []
    env.reset()
    for _ in range(600):
        env.step(env.random_actions())
        groups.append(sum(len(each.lane_of(0)[0].deals) for each in env._matches._tables.batches.values()))
    assert max(groups[300:]) <= 1.5 * max(groups[:300]) < 100
