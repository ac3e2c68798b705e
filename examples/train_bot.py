"""Train a Hearts bot through `cbsim.Env` with NumPy alone, and rate it beside `casual`.

Run `python examples/train_bot.py`, or give it a number of updates. One small network scores each card that
may be passed or played. It learns by policy gradient: a card becomes likelier if what followed was better
than a second network, the critic, expected.
"""

import sys

import numpy as np

import cbsim

UPDATES = int(sys.argv[1]) if sys.argv[1:] else 400
STEPS = 16  # between updates
LAMBDA = 0.8  # as in TD(lambda): how much a card is judged by what followed, rather than by the critic

env = cbsim.Env("hearts", size=1024, opponents="casual", seed=1)
rng, every_table = np.random.default_rng(1), np.arange(env.size)


class Network:
    """One hidden layer, trained by Adam."""

    def __init__(self, inputs, width=64):
        first = rng.normal(0, inputs**-0.5, (inputs, width))
        self.weights = [np.float32(each) for each in (first, np.zeros(width), np.zeros(width))]
        self.moments = [np.zeros((2, *each.shape), np.float32) for each in self.weights]

    def hidden(self, inputs):
        return np.maximum(inputs @ self.weights[0] + self.weights[1], 0)

    def __call__(self, inputs):
        return self.hidden(inputs) @ self.weights[2]

    def learn(self, inputs, pushes, rate):
        """Move each row's output in the direction of its push."""
        hidden, pushes = self.hidden(inputs), np.float32(pushes)
        inner = np.outer(pushes, self.weights[2]) * (hidden > 0)
        gradients = inputs.T @ inner, inner.sum(axis=0), hidden.T @ pushes
        for weights, (mean, square), gradient in zip(self.weights, self.moments, gradients, strict=True):
            mean += 0.1 * (gradient - mean)
            square += 0.01 * (gradient**2 - square)
            weights += rate * mean / (np.sqrt(square) + 1e-6)


def columns(kind):
    """Return the columns of the observation that hold one kind of feature."""
    numbers = [number for number, name in enumerate(env.features) if name.startswith(f"{kind}:")]
    return slice(numbers[0], numbers[-1] + 1)


HAND, PLAYED, TRICK, WINNING, LED = map(columns, ["hand", "played", "trick", "winning", "led"])
VOID, POINTS, DECISION = map(columns, ["void", "points", "decision"])
SUITS = np.float32(np.repeat(np.eye(4), 13, axis=0))  # [card, suit], in the order of `env.actions`
ABOVE = np.triu(SUITS @ SUITS.T, 1)  # [card, a lower card of its suit]
QUEEN = env.actions.index("QS")
COST = SUITS[:, 1] + 13 * np.eye(52, dtype=np.float32)[QUEEN]  # each card's penalty points


def describe(observation, legal):
    """Return the critic's inputs by table, the player's by legal card, and each such card's (table, card)."""
    seen = np.float32(observation)
    hand, played = seen[:, HAND], seen[:, PLAYED].reshape(-1, 4, 52)
    unseen, turns = 1 - hand - played.sum(axis=1), played.sum(axis=2)
    mine, theirs, higher, lower = hand @ SUITS, unseen @ SUITS, unseen @ ABOVE, unseen @ ABOVE.T
    yet_to_play, in_trick = turns[:, 1:] == turns[:, :1], (seen[:, TRICK] @ COST)[:, None]
    # The divisors only bring each input to about 1.
    shared = [seen[:, DECISION], turns[:, :1] / 6, yet_to_play, in_trick.clip(0, 4) / 2, in_trick > 4]
    shared = np.hstack([*shared, hand[:, : QUEEN + 1], unseen[:, QUEEN, None], mine / 4, seen[:, POINTS] > 0])

    tables, cards = at = np.nonzero(legal)
    suit, voids = (tables, cards // 13), seen[:, VOID].reshape(-1, 4, 4)[:, 1:].sum(axis=1)
    beats, mine_lower = (seen[:, WINNING] @ ABOVE.T)[at], (hand @ ABOVE.T)[at]
    own = [cards % 13 / 6, *SUITS[cards, :2].T, cards == QUEEN, cards < QUEEN, beats, mine_lower / 2]
    own += [higher[at] / 4, higher[at] == 0, lower[at] / 4, lower[at] == 0]
    own += [each[suit] for each in (seen[:, LED], mine / 3, mine == 1, theirs / 5, voids)]
    of_cards = np.hstack([np.array(own, np.float32).T, shared[tables]])
    return np.hstack([shared, hand, theirs / 6, seen[:, LED], seen[:, POINTS] / 13]), of_cards, at


def scores(of_cards, at, legal):
    """Return the network's score of each action at each table, with -inf for illegal ones."""
    liking = np.full(legal.shape, -np.inf, np.float32)
    liking[at] = player(of_cards)
    return liking


step = env.reset()
of_tables, of_cards, at = describe(step.observation, step.legal)
player, critic, margins = Network(of_cards.shape[1]), Network(of_tables.shape[1]), []
for update in range(1, UPDATES + 1):
    turns = []
    for _ in range(STEPS):
        liking = scores(of_cards, at, step.legal)
        chances = np.exp(liking - liking.max(axis=1, keepdims=True))
        running = chances.cumsum(axis=1)
        cards = (running > rng.random((env.size, 1)) * running[:, -1:]).argmax(axis=1)
        # The gradient of the log of the chosen card's chance, with respect to each legal card's score.
        slopes = (at[1] == cards[at[0]]) - chances[at] / running[at[0], -1]
        step = env.step(cards)
        margin = step.margin[every_table, step.seat]
        turns.append((of_tables, of_cards, at[0], slopes, margin / 10, step.done))
        margins += margin[step.done].tolist()
        of_tables, of_cards, at = describe(step.observation, step.legal)

    rate, outcome = 0.003 * (1 - update / UPDATES), critic(of_tables)
    for then_of_tables, then_of_cards, tables, slopes, reward, done in reversed(turns):
        outcome = np.where(done, reward, outcome)
        surprise = outcome - critic(then_of_tables)
        critic.learn(then_of_tables, surprise, rate)
        player.learn(then_of_cards, slopes * surprise[tables], rate)
        outcome -= (1 - LAMBDA) * surprise
    if update % 20 == 0:
        print(f"Update {update}: a margin of {np.mean(margins):+.1f} points a deal", flush=True)
        margins.clear()

bot = env.player(lambda observation, legal: scores(*describe(observation, legal)[1:], legal).argmax(axis=1))
(lead,) = cbsim.ladder([bot, "casual"], game="hearts", deals=5 * UPDATES).pairs
print(f"{lead.player} leads {lead.opponent} by {lead.lead:.1f} +/- {lead.stderr:.1f} points a deal.")
