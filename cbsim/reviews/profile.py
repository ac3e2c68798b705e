"""Fitting a player's style to their recorded deals, by Bayes' rule over the grids of `policy/levels.py`."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import cycle
from typing import Any

import numpy as np

from cbsim.advice.worlds.likelihood import UNREADABLE, Evidence
from cbsim.formats.records import Record
from cbsim.formats.turns import known_turns
from cbsim.games.dealer import draw_deals, fresh_recipe
from cbsim.games.game import Game
from cbsim.games.inference import PlayoutPlan
from cbsim.games.named_policies import read_policy
from cbsim.games.redeals import write_redeal_scores
from cbsim.games.shipped_weights import DEFAULT_POLICY
from cbsim.games.simulator import Simulator
from cbsim.kernel.batch import DealBatch
from cbsim.kernel.simd.rng import rng_stream
from cbsim.players.policy import state_as_seen
from cbsim.policy.levels import LEVELS, grids, likely_styles
from cbsim.policy.profiles import profile_keys
from cbsim.policy.reading import blur_of
from cbsim.policy.style import EXACT, Style
from cbsim.positions.replay import plan_playouts, replay_position
from cbsim.rules.actions import AUCTION_DECISIONS, Decision
from cbsim.rules.auction import Turn
from cbsim.rules.cards import SEATS
from cbsim.rules.scoring import margins
from cbsim.rules.view import position_of, view_of

PROFILE_STYLES = 64  # that stand for what is known of a player
# Far less than in sampling, so that a player who really is exact can be found to be.
FITTING_BLUR = blur_of(slip=0.002, exchange_slip=0.002, card=0.012, exchange=0.05, call=0.03)
TRIAL_DEALS = 4096  # on which each style's strength is measured


@dataclass(frozen=True)
class Profile:
    game: Game
    player: str
    deals: int
    calls: int  # those in which the player had a choice, as with the cards
    cards: int
    styles: tuple[Style, ...]  # all as likely
    # Margins a deal, each beside what `strong` gets with the same cards among three others of itself.
    margins: list[float]  # by style
    margins_if_not_bold: list[float]
    level_margins: dict[str, float]
    warnings: list[str]

    def to_dict(self) -> dict[str, Any]:
        about = {"player": self.player, "deals": self.deals, "calls": self.calls, "cards": self.cards}
        return profile_keys(self.game.spec.name, about, self.styles)


class StyleFitter:
    """Has a lane for each point of the grids, and adds up the logarithms of their likelihoods."""

    def __init__(self) -> None:
        calling, playing = grids()
        self._styles = tuple(Style(*calls, *cards) for calls, cards in zip(cycle(calling), playing))
        self._calling, self._playing = np.zeros(len(calling)), np.zeros(len(playing))
        self._over_random = np.zeros(len(playing))
        self.deals = self.calls = self.cards = 0

    def add(self, record: Record, seat: int) -> None:
        """Take in the calls and cards that one seat chose in a deal. Passes and discards are left out."""
        turns = [turn for turn in known_turns(record) if turn.state.to_move == seat]
        choices = [turn for turn in turns if len(turn.state.legal_actions()) > 1]
        cards = [turn for turn in choices if turn.state.play]
        calls = [turn for turn in choices if turn.state.decision in (*AUCTION_DECISIONS, Decision.TRUMP)]
        if calls:
            evidence, batch = self._evidence_up_to(record.game, calls[-1])
            self._calling += np.log(evidence.of_calls(batch)[seat, : len(self._calling)])
        if cards:
            evidence, batch = self._evidence_up_to(record.game, cards[-1])
            by_style, at_random = np.log(evidence.of_play(batch)[seat, :, : len(self._playing)])
            self._playing += by_style
            self._over_random += by_style - at_random
        self.deals += bool(calls or cards)
        self.calls += len(calls)
        self.cards += len(cards)

    def _evidence_up_to(self, game: Game, turn: Turn) -> tuple[Evidence, DealBatch]:
        """Return a seat's choices up to and including this one, with deals of only what it could then see."""
        view, seat = view_of(turn.state), turn.state.to_move
        position = position_of(game.rules, view)
        replay = replay_position(game, position)
        game, state, plan = replay.game, state_as_seen(replay.state, view), plan_playouts(replay, position)
        batch = DealBatch.empty(len(self._styles))
        batch.set_dealt(state.dealt, game.spec.pack)
        batch.set_style_numbers(seat, len(self._styles))
        batch.write(plan.known_rows)
        observed = {}
        if not state.play:
            batch.write(game.kernel.encode(state, turn.action))
            observed = {**plan.observed, **dict.fromkeys(game.inference.observed_steps(state), seat)}
        policy = replace(read_policy(game, DEFAULT_POLICY), styles=self._styles)
        simulator, after = Simulator(game, [policy]), state.apply(turn.action)
        return Evidence(simulator, after, PlayoutPlan({}, observed), {seat: policy}, FITTING_BLUR), batch

    def styles(self, game: Game) -> tuple[Style, ...]:
        """Return styles that are all as likely to be the player's, given the deals so far."""
        likelihoods = (np.exp(logs - logs.max()) for logs in (self._calling, self._playing))
        return likely_styles(PROFILE_STYLES, game.spec.bold_strangers, *likelihoods)

    def profile(self, game: Game, player: str) -> Profile:
        styles = self.styles(game)
        margin_of = _margin_beside_strong(game)
        warnings = []
        if self._over_random.max() < math.log(UNREADABLE):
            warnings.append(
                f"random play fits {player}'s cards better than any style does, so trust this profile little."
            )
        return Profile(
            game,
            player,
            self.deals,
            self.calls,
            self.cards,
            styles,
            [margin_of(style) for style in styles],
            [margin_of(style._replace(bold=0)) for style in styles],
            {level: margin_of(style) for level, style in (LEVELS | {DEFAULT_POLICY: EXACT}).items()},
            warnings,
        )


def _margin_beside_strong(game: Game) -> Callable[[Style], float]:
    strong, rules = read_policy(game, DEFAULT_POLICY), game.rules
    batch = draw_deals(game, fresh_recipe(game), None, TRIAL_DEALS, rng_stream("profile"))

    @functools.cache
    def margin_of(style: Style) -> float:
        simulator = Simulator(game, [replace(strong, styles=(style,)), *[strong] * (SEATS - 1)])
        batch.set_policies_from_me(simulator.indices)
        write_redeal_scores(simulator, batch, rng_stream("redeal"))
        simulator.play_out(batch, rng_stream("profile"))
        return float(
            batch.of_asking_seat(margins(batch.scores, rules.trick_rules, rules.scoring.unit)).mean()
        )

    return lambda style: margin_of(style) - margin_of(EXACT)
