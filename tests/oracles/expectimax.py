"""A plain expectimax over what the asking seat can see, for small endings against the kernel's players.

Every way in which the seat could play its cards is played out in every world. The choices are then made from
the last turn back to the first. Playouts that have shown the seat the same cards so far must make the same
choice, so the best way of going on never uses a card that the seat has not seen.

The kernel chooses the other seats' cards and scores the deals. The plain rules say what the seat may play.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from cbsim.advice.worlds.sampler import WorldSampler
from cbsim.games.named_policies import read_table
from cbsim.kernel.batch import DealBatch, whole_groups
from cbsim.kernel.buffers import copy_lanes, write_row
from cbsim.kernel.ending import by_slot
from cbsim.kernel.layout import HAND, PLAYED, TRICKS
from cbsim.kernel.simd.rng import rng_stream
from cbsim.positions.question import Question
from cbsim.rules.card_play import CardPlay
from cbsim.rules.cards import Card, Hands, without
from cbsim.rules.rules import Rules
from cbsim.rules.scoring import MADE

Array = NDArray[Any]
Allowed = Callable[[CardPlay], Sequence[Card]]
PLAYOUTS_AT_ONCE = 8192
CODES = 2**16  # a card's code has 16 bits


def _unplaced(question: Question) -> tuple[Card, ...]:
    unseen = question.unseen
    return without(unseen.pack.cards, [*(card for cards in unseen.pinned for card in cards), *unseen.out])


def every_layout(question: Question) -> Iterator[Hands]:
    """Yield every way in which the hands may have been as this trick began, as often as it can be dealt."""
    unseen, cards = question.unseen, _unplaced(question)

    def share(seat: int, cards: tuple[Card, ...]) -> Iterator[Hands]:
        if seat == len(unseen.pinned):
            yield ()  # any cards that are left were never dealt
            return
        allowed = [card for card in cards if card not in unseen.denied[seat]]
        for taken in combinations(allowed, unseen.hand_size - len(unseen.pinned[seat])):
            for later in share(seat + 1, without(cards, taken)):
                yield (*unseen.pinned[seat], *taken), *later

    # If a seat is known to have one copy of a card, and another seat has the second, they can lie two ways.
    pinned = [(seat, card) for seat, hand in enumerate(unseen.pinned) for card in hand if card in cards]
    for layout in share(0, cards):
        splits = sum(layout[seat].count(card) == 1 for seat, card in pinned if seat != question.position.me)
        yield from [layout] * 2**splits


def count_layouts(question: Question) -> int:
    """Return how many ways there are to share out the cards that the seat cannot place."""
    unseen = question.unseen
    room = [unseen.hand_size - len(cards) for cards in unseen.pinned]
    cards = _unplaced(question)
    ways = Counter(
        {(*room, len(cards) - sum(room)): 1}
    )  # by the room that is left in each hand and the stock
    for card in cards:
        before, ways = ways, Counter()
        for left, number in before.items():
            for holder, denied in enumerate([*unseen.denied, ()]):
                if left[holder] and card not in denied:
                    ways[*left[:holder], left[holder] - 1, *left[holder + 1 :]] += number
    return sum(ways.values())


class Outcome(NamedTuple):
    """How one way of going on turns out in each world."""

    values: Array
    made: Array

    @property
    def value(self) -> float:
        return math.fsum(self.values) / len(self.values)

    @property
    def make(self) -> float:
        return float(self.made.mean())


class _Playouts(NamedTuple):
    """Finished deals, as arrays with an entry for each."""

    world: Array
    branched_at: Array  # the last turn on which our card was not the policy's, or else the turn asked about
    cards: Array  # [playout, turn]: their codes, with 0 for a seat that sits out
    scores: Array  # [playout, seat]
    bags: Array  # [playout, seat]
    made: Array


class Expectimax:
    """Every way of playing an ending, in every layout or in `samples` random worlds.

    Players who err need samples, since their errors belong to the world. The choices are then made in the odd
    worlds and measured in the even ones, so a value is never too high except by chance.
    """

    def __init__(self, question: Question, opponents: str = "strong", samples: int = 0) -> None:
        self._question, self._start, self._me = question, question.state.play, question.position.me
        self._is_sampled = bool(samples)
        sampler = WorldSampler(question, read_table(question.game, "strong", opponents), 0)
        layouts = [] if samples else list(every_layout(question))
        self._simulator = sampler.simulator
        self._worlds = sampler.legal_worlds(samples or len(layouts), rng_stream("oracle"))
        self._now = self._simulator.resume_play(self._worlds, self._start)
        self._end = self._start.seating.size * self._start.rules.hand_size
        if layouts:
            slots = cache(lambda hand: by_slot(self._start.ranking, hand))
            hands = np.array([[word for hand in layout for word in slots(hand)] for layout in layouts])
            _write_rows(self._worlds, HAND, hands)
        # By turn: the plays that can arise, and for each playout made by then, the index of its own.
        self._plays: dict[int, tuple[list[CardPlay], Array]] = {}
        self._playouts = self._try_every_card()

    def _play_out(self, worlds: Array, cards: Array, branched_at: int) -> _Playouts:
        """Play on in these worlds, after these cards, which are [playout, turn]."""
        parts = []
        for first in range(0, len(worlds), PLAYOUTS_AT_ONCE):
            some = slice(first, first + PLAYOUTS_AT_ONCE)
            batch = DealBatch.empty(len(worlds[some]))
            padded = np.resize(worlds[some], whole_groups(batch.size))
            copy_lanes(self._worlds.rows, padded, TRICKS, batch.rows, 0)
            _write_rows(batch, PLAYED, cards[some])
            self._simulator.play_cards(batch, rng_stream(), cards.shape[1], self._question.plan.ending)
            made = (batch.events[:, self._me] & MADE) != 0
            parts.append((batch.played[:, : self._end], batch.scores, batch.next_bags, made))
        return _Playouts(worlds, np.full(len(worlds), branched_at), *_joined(parts))

    def _try_every_card(self) -> _Playouts:
        """Go through the turns. On each of ours, add a playout for each card that the policy passed over."""
        hand, code_of = self._question.position.hand.cards, self._start.ranking.code
        playouts = self._play_out(
            np.arange(self._worlds.size), self._worlds.played[:, : self._now], self._now
        )
        plays, which = [self._start], np.zeros(self._worlds.size, np.int64)
        last_trick = self._end - self._start.seating.size  # in which there is no choice
        for turn in range(self._now, max(last_trick, self._now + 1)):
            options = np.zeros((len(plays), len(hand)), np.int16)
            for index, play in enumerate(plays):
                if play.to_play == self._me:
                    legal = play.legal(without(hand, play.played_by(self._me)))
                    options[index, : len(legal)] = [code_of[card] for card in legal]
            chosen, options = playouts.cards[:, turn, None], options[which]
            parents, option = np.nonzero((options != 0) & (options != chosen) & (chosen != 0))
            if len(parents):
                cards = np.column_stack([playouts.cards[parents, :turn], options[parents, option]])
                more = self._play_out(playouts.world[parents], cards, turn)
                playouts, which = _Playouts(*_joined([playouts, more])), np.append(which, which[parents])
            self._plays[turn] = plays, which
            plays, which = self._plays_after(plays, which, playouts.cards[:, turn])
        return playouts

    def _plays_after(self, plays: list[CardPlay], which: Array, codes: Array) -> tuple[list[CardPlay], Array]:
        """Take each playout on by a card. To save time, one play stands for all that are alike."""
        _, one_of_each, pair = np.unique(_paired(which, codes), return_index=True, return_inverse=True)
        alike: dict[object, tuple[int, CardPlay]] = {}
        indices = []
        for index, code in zip(which[one_of_each].tolist(), codes[one_of_each].tolist(), strict=True):
            play = plays[index].after(self._start.ranking.card[code]) if code else plays[index]
            key = play.to_play, play.trick, play.broken, *sorted(play.played_by(self._me))
            if self._is_sampled:  # `best` may then keep to sure cards, which depend on the whole state
                key += play.won, play.points, *sorted(zip(play.cards, play.seats, strict=True))
            indices.append(alike.setdefault(key, (len(alike), play))[0])
        return [play for _, play in alike.values()], np.array(indices)[pair]

    def _values(self, objective: str) -> Array:
        """Return each playout's worth to us: in points, or under `win` as a share of a match that it ends."""
        rules, scores = self._question.game.rules, self._playouts.scores
        standing = self._question.position.standing.by_seat(self._me)
        if objective == "score":
            return rules.margins.signed_points(scores, objective)[:, self._me]
        if objective == "margin":
            return net_margins(rules, scores, self._playouts.bags - standing.bags)[:, self._me]
        totals = rules.margins.sign * (scores + standing.totals)
        is_first = totals == totals.max(axis=1, keepdims=True)
        return is_first[:, self._me] / is_first[:, : rules.seating.sides].sum(axis=1)

    def one_step(self, objective: str) -> dict[Card, Outcome]:
        """Return how each card turns out if the policy plays our later ones."""
        return self._by_first_card(self._values(objective), self._playouts.branched_at == self._now)

    def face_up(self, objective: str) -> float:
        """Return the value to a seat that could see every card, which is what a plan that peeks would get."""
        best = np.full(self._worlds.size, -np.inf)
        np.maximum.at(best, self._playouts.world, self._values(objective))
        return float(best.mean())

    def best(
        self, objective: str, allowed: Allowed | None = None, if_tied: Allowed | None = None
    ) -> dict[Card, Outcome]:
        """Return how each card turns out with the best way of going on.

        With samples, `allowed` may give the cards to keep to on each later turn, unless it gives none.
        `if_tied` gives those to prefer where the samples cannot choose, as after cards that they never met.
        """
        assert self._is_sampled or not (allowed or if_tied)
        values, cards = self._values(objective), self._playouts.cards
        for_choosing = values * (self._playouts.world % 2) if self._is_sampled else values
        # By turn: a number that playouts share if they have shown us the same cards before it.
        history = {self._now: np.zeros(len(values), np.int64)}
        for turn in self._plays:
            history[turn + 1] = np.unique(_paired(history[turn], cards[:, turn]), return_inverse=True)[1]
        is_kept = np.ones(len(values), bool)
        for turn in reversed(list(self._plays)[1:]):
            plays, which = self._plays[turn]
            # A playout that was added on a later turn shares its history so far with one that was not.
            by_history = np.zeros(history[turn].max() + 1, np.int64)
            by_history[history[turn][: len(which)]] = which
            which = by_history[history[turn]]
            is_ours = np.array([play.to_play == self._me for play in plays])[which] & (cards[:, turn] != 0)
            (ours,) = np.nonzero(is_kept & is_ours)
            # A choice is a history and our card after it. Keep the playouts of each history's best choice.
            _, first, choice = np.unique(history[turn + 1][ours], return_index=True, return_inverse=True)
            examples = ours[first]
            is_barred, loses_tie = (
                self._barred(each, plays, which[examples], cards[examples, turn])
                for each in (allowed, if_tied)
            )
            totals = np.bincount(choice, for_choosing[ours])
            order = np.lexsort([loses_tie, -totals, is_barred, history[turn][examples]])
            best = order[np.unique(history[turn][examples][order], return_index=True)[1]]
            is_kept[ours] = np.isin(choice, best)
        return self._by_first_card(values, is_kept)

    def _barred(self, allowed: Allowed | None, plays: list[CardPlay], which: Array, codes: Array) -> Array:
        """Return whether each of these cards is left out by `allowed`, in the play with that index."""
        if not allowed:
            return np.zeros(len(codes), bool)
        cards = {index: allowed(plays[index]) for index in set(which.tolist())}
        choices = zip(which.tolist(), codes.tolist(), strict=True)
        return np.array([self._start.ranking.card[code] not in cards[index] for index, code in choices], bool)

    def _by_first_card(self, values: Array, is_kept: Array) -> dict[Card, Outcome]:
        world, stride = self._playouts.world, 2 if self._is_sampled else 1
        outcomes = {}
        for card in self._start.legal(self._question.position.hand.cards):
            begins_with_it = self._playouts.cards[:, self._now] == self._start.ranking.code[card]
            (kept,) = np.nonzero(is_kept & begins_with_it & (world % stride == 0))
            kept = kept[np.argsort(world[kept])]
            assert np.array_equal(world[kept], np.arange(0, self._worlds.size, stride)), "one in each world"
            outcomes[card] = Outcome(values[kept], self._playouts.made[kept])
        return outcomes


def net_margins(rules: Rules, scores: Array, bags_added: Array) -> Array:
    """Return each seat's margin in points, with each bag charged its share of the penalty to come."""
    scoring = rules.scoring
    return rules.margins.in_points(scores - bags_added * scoring.bag_penalty / max(scoring.bag_limit, 1))


def _joined(parts: Sequence[Sequence[Array]]) -> Iterator[Array]:
    return map(np.concatenate, zip(*parts, strict=True))


def _paired(numbers: Array, codes: Array) -> Array:
    """Return one number for each pair of a number and a card's code."""
    return numbers * CODES + codes.astype(np.uint16)


def _write_rows(batch: DealBatch, first: int, values: Array) -> None:
    """Write [deal, row] into consecutive rows. The padding repeats the first deals."""
    padded = values.take(np.arange(whole_groups(batch.size)), axis=0, mode="wrap")
    for row, of_each_deal in enumerate(padded.T, first):
        write_row(batch.rows, row, of_each_deal)
