"""Sample games, deals and players, and slow but plain oracles, for the tests of any package."""

import functools
import itertools
import os
import random
import subprocess
import sys
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from hypothesis import strategies as st

import cbsim
from cbsim.advice.worlds.sampler import WorldSampler
from cbsim.formats.notation.position import read_position
from cbsim.games.dealer import draw_deals, fresh_recipe
from cbsim.games.kernel_states import kernel_log
from cbsim.games.named_policies import BUILT_IN_POLICIES, read_policy, read_table
from cbsim.games.registry import GAMES, find_game, load_game
from cbsim.games.shipped_weights import feature_choices
from cbsim.games.simulator import Simulator
from cbsim.kernel.buffers import read_row
from cbsim.kernel.layout import HAND as FIRST_HAND_ROW
from cbsim.kernel.layout import SEATS
from cbsim.kernel.simd.rng import rng_stream
from cbsim.play.following.address import rules_in_words
from cbsim.plumbing.parallel import Block
from cbsim.policy.policy import LEARNED, Policy
from cbsim.policy.weights import Weights
from cbsim.positions.question import question_for_advice
from cbsim.rules.actions import action_named, names_of
from cbsim.rules.cards import FULL_PACK, SUIT_SHIFT, WHOLE_SUIT, without
from cbsim.rules.rules import new_state
from cbsim.rules.view import view_of
from cbsim.studies.training.float_network import quantised, random_network
from tests.games.rule_mixes import covering_mixes

HAND = "AH 4H KD QD 7D QS 9S 7S 5S 3S 6C 4C 2C"
STORED = Path(__file__).parent / "stored"  # files that released versions wrote, which are never edited
BENCHES = Path(__file__).parents[1] / "benches"
COMMAND = [sys.executable, "-m", "cbsim"]
EVERY_CARD = tuple(FULL_PACK.bit)

seeds = st.integers(0, 2**32)
tables = st.lists(st.sampled_from(list(BUILT_IN_POLICIES)), min_size=SEATS, max_size=SEATS)


def mixed_rules(name, rng):
    """Return a mixture of house rules that a table could play, as --rules takes it."""
    return rules_in_words(load_game(name, rng.choice(covering_mixes(name, 2)))) or "standard"


def presets_and_mixes(name):
    """Return each preset, the mixture of rules that changes most, and another."""
    rulebook = find_game(name).spec.rulebook
    presets = {str(rulebook.choose(preset).values): preset for preset in rulebook.presets}
    mixes = [rules_in_words(load_game(name, mix)) for mix in covering_mixes(name, 2)]
    *others, furthest = sorted(filter(None, mixes), key=lambda rules: rules.count("="))
    return [*presets.values(), furthest, random.Random(2).choice(others)]


VARIANTS = [{"game": name, "rules": rules} for name in GAMES for rules in presets_and_mixes(name)]
every_variant = pytest.mark.parametrize("variant", VARIANTS, ids=lambda each: " ".join(each.values()))


def loaded(variant):
    """Return the game in the first round whose hands are as large as any."""
    game = load_game(variant["game"], variant["rules"])
    return max(map(game.for_round, range(1, 14)), key=lambda each: each.rules.trick_rules.hand_size)


def flags_of(variant):
    return [f"--{flag}={value}" for flag, value in variant.items()]


@st.composite
def games(draw_from, name="callbreak"):
    """A game under any mixture of house rules, in any round of a match."""
    rules = mixed_rules(name, random.Random(draw_from(seeds)))
    return load_game(name, rules).for_round(draw_from(st.integers(1, 23)))


def played_deals(game, names, number, seed=0, recipe=None, known_rows=()):
    """Return a batch that these policies have played, seated in order."""
    rng = rng_stream(seed, "test deals")
    batch = draw_deals(game, recipe or fresh_recipe(game), 0, number, rng, dict(known_rows))
    simulator = Simulator(game, [read_policy(game, name) for name in names])
    batch.set_policies(simulator.indices)
    simulator.play_out(batch, rng_stream(seed, "test play"))
    return batch


def untrained(game, features=None, width=8):
    """Return a policy with random weights, for the game's newest feature sets or these."""
    features, generator = features or feature_choices(game).newest(), np.random.default_rng(0)
    networks = {
        name: quantised(random_network(each, width, generator), each)
        for name, each in features.by_network.items()
    }
    return Policy("untrained", LEARNED, Weights(game.spec.name, networks, features, {}))


def turns_of(game, batch, index, standing=None):
    """Return each state of one of the kernel's deals, with the action taken. The last has None."""
    turns = kernel_log(game, batch.deal(index), standing).turns
    return [*turns, (turns[-1].state.apply(turns[-1].action), None)]


def dealt_suits(batch):
    """Return the hands as dealt, as [seat, suit, deal]."""
    return batch.dealt.transpose(1, 2, 0)


def dealt_hands(game, batch):
    """Return each deal's four hands, as cards."""
    return [tuple(map(game.rules.pack.cards_in, batch.deal(index).hands)) for index in range(batch.size)]


def sampler_for(question, opponents="strong", seed=1):
    return WorldSampler(question, read_table(question.game, "strong", opponents), seed)


def hands_in_worlds(question, number, seed=1):
    """Return each world's four hands: as dealt, or once the play has begun, as they were then."""
    game, play, sampler = question.game, question.state.play, sampler_for(question, seed=seed)
    batch = sampler.worlds(Block(0, number)).batch
    if not play:
        return dealt_hands(game, batch)
    sampler.simulator.take_steps(batch, rng_stream(seed), question.plan.shared)
    game.kernel.start_play(batch.rows)
    words = np.array([read_row(batch.rows, FIRST_HAND_ROW + row) for row in range(16)]).reshape(SEATS, 4, -1)

    def cards_in(slots):
        return tuple(
            card
            for card, code in play.ranking.code.items()
            for copy in range(game.rules.pack.copies)
            if slots[code >> SUIT_SHIFT] & (code & WHOLE_SUIT) >> copy
        )

    return [tuple(map(cards_in, words[..., lane].tolist())) for lane in range(batch.size)]


def sampled_hands(game, hand, number, **parts):
    return hands_in_worlds(question_for_advice(game, read_position(game, hand, **parts)), number)


def legal_names(state):
    return names_of(state.legal_actions())


def play_on(state, names):
    """Return the state after these actions, which must be legal. Commas split them."""
    for name in filter(None, map(str.strip, names.split(","))):
        assert name in legal_names(state), f"{name} is not among {legal_names(state)}"
        state = state.apply(action_named(name, state.legal_actions()))
    return state


def without_hands(game, turned=None, standing=None):
    return new_state(game.rules, None, turned, standing)


def after_cards(play, cards):
    for card in cards.split():
        play = play.after(card)
    return play


@functools.lru_cache(maxsize=4)
def _obligations_at_each_turn(history):
    leader = history.opening_leader
    start = history.at_start(history.rules, history.ranking, history.seating, leader, history.absent)
    plays = itertools.accumulate(history.cards[:-1], type(history).after, initial=start)
    return [[each.cards for each in play.obligations()] for play in plays]


def could_have_played(seat, hand, history):
    """Return whether a seat that began with this hand could have played its cards of a `CardPlay`."""
    held = list(hand)
    turns = zip(history.cards, history.seats, _obligations_at_each_turn(history), strict=False)
    for card, player, obligations in turns:
        if player == seat:
            binding = next((cards for cards in obligations if not cards.isdisjoint(held)), held)
            if card not in binding or card not in held:
                return False
            held.remove(card)
    return True


def allows(hands, history):
    """Return whether these hands could have played every card of a `CardPlay`."""
    return all(could_have_played(seat, hand, history) for seat, hand in enumerate(hands))


def every_world(game, deal):
    """By brute force: each way to share out the unseen cards that the plain rules can replay.

    Two copies of a card count as different, so a world may come up more than once.
    """
    others, play = [seat for seat in range(4) if seat != deal.to_move], deal.play
    constraints = game.inference.public_constraints(deal)
    unseen = without(
        game.rules.pack.cards_in(game.rules.pack.whole),
        [*deal.held(deal.to_move), *play.cards, *constraints.out],
    )

    def share(seats, cards):
        if not seats:
            yield {}
            return
        for places in itertools.combinations(range(len(cards)), len(deal.held(seats[0]))):
            mine = tuple(cards[place] for place in places)
            yield from ({seats[0]: mine} | rest for rest in share(seats[1:], without(cards, mine)))

    @functools.cache
    def hand_if_possible(seat, held):
        hand = held + play.played_by(seat)
        is_possible = could_have_played(seat, hand, play) and not without(constraints.known[seat], hand)
        return game.rules.pack.in_order(hand) if is_possible else None

    for shared in share(others, unseen):
        hands = tuple(hand_if_possible(seat, shared.get(seat, deal.held(seat))) for seat in range(4))
        if None not in hands:
            yield hands


def ways_to_deal(world):
    """Of a pack whose copies are told apart: a card that is split between two seats can lie two ways."""
    return 2 ** (sum(number == 1 for hand in world for number in Counter(hand).values()) / 2)


def with_small_cards(play, me, generator, share):
    """Return the cards played, with an x for some that are small, another seat's and won no trick."""
    size, written = play.trick_size, []
    for turn, (card, seat) in enumerate(zip(play.cards, play.seats, strict=True)):
        trick = play.cards[turn - turn % size :][:size]
        may_be_missed = card[0] in play.ranking.pack.small_ranks and seat != me and len(trick) == size
        is_missed = may_be_missed and card != play.winning_card(trick) and generator.random() < share
        written.append(f"x{card[1]}" if is_missed else card)
    return tuple(written)


class Wrapped:
    """A policy that is given only its views, because the arena cannot tell what it is."""

    def __init__(self, name):
        self.name, self.inner, self.views = name, cbsim.player(name), []

    def act(self, view):
        self.views.append(view)
        return self.inner.act(view)


class WrappedMany(Wrapped):
    """The same, for many tables at once. `sizes` has how many it was given each time."""

    def __init__(self, name):
        super().__init__(name)
        self.sizes = []

    def act_many(self, views):
        self.sizes.append(len(views))
        return map(self.act, views)


def process(*args, **environment):
    return subprocess.run(
        [*COMMAND, *map(str, args)], env=os.environ | environment, capture_output=True, text=True, timeout=240
    )


def assert_chance(happened, chance, rounding=5e-6):
    assert happened.mean() == pytest.approx(
        chance, abs=4 * np.sqrt(chance * (1 - chance) / happened.size) + rounding
    )


def positions_of(game, seed=0):
    """Return positions as a user would type them: one for each decision, and a card in mid-deal."""
    found = {}
    batch = played_deals(game, ["strong"] * 4, 32, seed)
    for state, action in itertools.chain.from_iterable(turns_of(game, batch, lane) for lane in range(32)):
        if set(found) == {*game.rules.decisions, "card"}:
            break
        view = view_of(state) if state.decision else None
        if not view or len(view.options) < 2 or (state.play and len(view.played) < 5):
            continue
        if (
            state.play
            and len(state.play.equivalent_cards([view.options[0], view.options[-1]], view.hand)) < 2
        ):
            continue
        # Where a certain card must open, users count the seats from its holder.
        first = view.played_by[0] - 1 if game.rules.trick_rules.opening_lead and view.played else 0
        shown = vars(view) | {
            "discarded": view.passed,
            "meld": [f"{seat}:{' '.join(cards) or 'none'}" for seat, cards in enumerate(view.meld or (), 1)],
            "bags": None,
            **game.rules.public_setup,
        }
        flags = {
            part: shown[part] if isinstance(shown[part], str) else " ".join(shown[part])
            for part in game.rules.parts
            if shown[part]
        }
        flags["seat"] = (view.seat - 1 - first) % 4 + 1
        if view.played:
            flags["played"] = " ".join(view.played)
        found.setdefault(view.decision, (" ".join(view.hand), flags, view, str(action)))
    assert set(found) == {*game.rules.decisions, "card"}
    return found
