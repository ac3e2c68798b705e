"""`cbsim follow`: advice at the terminal, turn by turn, in a game that is played somewhere else."""

from contextlib import suppress
from pathlib import Path
from typing import Any

import click

from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import read_settings
from cbsim.advice.show.documents import hint_document
from cbsim.advice.warmup.helpers import compiling_ahead
from cbsim.cli import flags, shared
from cbsim.cli.asking import Quit, read_line, run_command, show_refusal
from cbsim.cli.saved_game import SavedGame
from cbsim.cli.usual import with_usual_game
from cbsim.errors import InputError
from cbsim.games.named_policies import read_table
from cbsim.games.registry import load_game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.play.cards_out import cards_out_document
from cbsim.play.following.deal import FollowedDeal, Need
from cbsim.play.following.joining import first_setup, read_start
from cbsim.play.following.match import (
    FollowedMatch,
    heading_of,
    opening_document,
    step_document,
    turn_document,
)
from cbsim.play.following.prompts import next_prompt
from cbsim.play.results import match_result
from cbsim.present.document import Document, Warnings
from cbsim.present.terminal import Terminal
from cbsim.rules.actions import AUCTION_DECISIONS, Action, describe_choices
from cbsim.rules.numbers import read_count, read_seat
from cbsim.rules.seating import Seating

# The parts of a position that can be known before the first call.
_PARTS = ("seat", "turned", "direction", "trump", "scores", "round", "bags")
_HELP = (
    "Type the calls and cards as they happen, several to a line if you like: 3 2 4, or 5h 9h kh.",
    "A bare rank follows suit, so 5h 9 k will do, and x is a small card that you missed.",
    "On your turn, Enter alone takes the advice.",
    "why explains the advice, why KH compares it with your own idea, and why full gives every reason.",
    "cards shows the cards still out, who is void, and the last trick.",
    "undo takes back one call or card, and undo 3 takes back three.",
    "next leaves a deal unfinished. Add the totals after it, by seat or side, as in next 7.1 5 -2 8.",
    "forget drops what has been learnt of the other players, and forget 2 only of seat 2.",
    "quit stops. The game is saved as it goes.",
)


@click.command("follow")
@click.argument("hand", nargs=-1)
@flags.part_flags(_PARTS)
@flags.objective_flag
@click.option("--save", type=flags.FILE, metavar="FILE", help="Default: cbsim-followed.jsonl, numbered.")
@flags.force_flag
@flags.policy_flags
@flags.plan_flag
@flags.rule_flags
@flags.deals_flag("Play every option in N deals. Default: 200k playouts a turn.")
@flags.run_flags
@with_usual_game
def command(hand: tuple[str, ...], save: Path | None, force: bool, **keywords: Any) -> None:
    """Keep up with a game played elsewhere, and advise on your turn.

    Type only the new calls and cards, several to a line if you like. A bare rank follows suit, and Enter
    alone takes the advice. You can also type why, cards, undo, next, forget, help or quit.

    \b
    Examples:
      cbsim follow Q9753.A4.KQ7.642 --seat 3 --rules app
      cbsim follow --game euchre --scores us=7,them=9
    """
    game = load_game(keywords.pop("game"), keywords.pop("rules"), keywords.pop("rule"))
    start = read_start(game, **{name: keywords.pop(name) for name in _PARTS})
    setup = suggesting_house_rules(game, lambda each: first_setup(each, start))
    settings = read_settings(**keywords)
    # Check these now, so that nobody types in a hand only to be stopped by a bad flag.
    read_table(game, settings.me, settings.opponents)
    read_objective(game.rules, settings.objective)
    terminal, saved = Terminal(), SavedGame(save, "cbsim-followed.jsonl", force)
    terminal.say(f"{game}. Type help for what you can type, or quit to stop.", "note")
    with suppress(Quit), compiling_ahead(game, settings.threads):
        seat = _ask_for_seat(terminal, game.rules.seating) if start.seat is None else start.seat
        match = FollowedMatch(game, settings, seat, start.standing, setup)
        _Dialogue(terminal, match, saved, start.turned).run(" ".join(hand))


def _ask_for_seat(terminal: Terminal, seating: Seating) -> int:
    prompt = f"Your seat, from 1 (after the dealer) to {seating.size} (the dealer)"
    while True:
        try:
            return read_seat(read_line(prompt), seating)
        except InputError as error:
            show_refusal(terminal, error)


class _Dialogue:
    """The questions and answers of a followed match."""

    def __init__(
        self, terminal: Terminal, match: FollowedMatch, saved: SavedGame, turned: str | None
    ) -> None:
        self._terminal, self._match, self._saved = terminal, match, saved
        self._turned = turned  # from --turned. It waits here until the hand has been entered
        self._commands = {
            "undo": self._undo,
            "why": lambda written: self._show(match.why(written)),
            "hint": lambda _: self._show(hint_document(match.hint().evaluation)),
            "cards": self._cards,
            "next": self._next,
            "forget": self._forget,
            "help": self._help,
            "?": self._help,
        }
        # What is on the screen already, so that a command or a refused line does not repeat it.
        self._deal_shown: FollowedDeal | None = None
        self._heading_shown: str | None = None
        self._advised: Action | None = None

    def run(self, hand: str) -> None:
        match = self._match
        try:
            self._enter(hand)
            while not match.placing:
                if match.deal is not self._deal_shown:
                    self._show_turn(match.deal)
                line = read_line(next_prompt(match.deal, self._advised))
                if self._means_hearts(line) or not run_command(self._terminal, line, self._commands):
                    self._enter(line or str(self._advised or ""))
            self._show(match_result(match.deal.game.rules, match.placing))
        finally:
            self._show(self._saved.how_to_review())
            if self._saved.is_saved and match.has_small_cards:
                self._terminal.say("The record has each x as the lowest card that fits.", "note")

    def _means_hearts(self, line: str) -> bool:
        """Return whether a line is an h that stands for hearts, and not for hint.

        It does if hearts can be named here, or if it is another seat's turn.
        """
        return line.lower() == "h" and (self._match.accepts(line) or not self._match.deal.my_turn)

    def _enter(self, line: str) -> None:
        """Take a line that is not a command, and show what follows from it or why it is refused."""
        need = self._match.deal.need
        if not line and need is not Need.MELD:  # for a meld, an empty line means that it was not noted
            return
        try:
            steps = self._match.enter(line)
        except InputError as error:
            has_several = need is Need.ACTION and len(line.replace(",", " ").split()) > 1
            show_refusal(self._terminal, error, "Nothing on that line was taken." if has_several else "")
            return
        self._save()
        self._show_opening(steps[0].after if steps else self._match.deal)
        for step in steps:
            self._show(step_document(step))
        if self._turned and self._match.deal.need is Need.TURNED:
            turned, self._turned = self._turned, None
            self._enter(turned)

    def _save(self) -> None:
        if records := self._match.records:
            self._saved.save(records)

    def _show(self, document: Document) -> None:
        """Print a document, with its warnings on standard error."""
        for _, block in document.blocks:
            if isinstance(block, Warnings):
                shared.warn(block.warnings)
        self._terminal.show(document)

    def _show_opening(self, deal: FollowedDeal) -> None:
        if (heading := heading_of(deal)) != self._heading_shown:
            self._heading_shown = heading
            self._show(opening_document(deal, self._match.learnt))

    def _show_turn(self, deal: FollowedDeal) -> None:
        self._deal_shown, self._advised = deal, None
        self._show_opening(deal)
        self._show(turn_document(deal))
        if deal.my_turn:
            try:
                self._advised, advice = self._match.advice()
            except InputError as error:
                show_refusal(self._terminal, error, "So there is no advice.")
            else:
                self._show(advice)

    def _undo(self, number: str) -> None:
        taken = []
        try:
            for _ in range(read_count(number or 1, "the number to undo", 1, 100)):
                taken.append(self._match.undo().name)
                self._deal_shown = None  # the advice may differ even if the deal is the same, as after forget
        finally:  # there may have been fewer entries than that
            if taken:
                self._terminal.say(f"Took back {', '.join(taken)}.")
                self._save()

    def _cards(self, _: str) -> None:
        deal = self._match.deal
        if not deal.state:
            raise InputError("no card has been played yet.")
        self._show(cards_out_document(deal.game, deal.state, deal.me, deal.written))

    def _next(self, totals: str) -> None:
        self._match.skip_to_next_deal(totals)
        self._save()

    def _forget(self, seat: str) -> None:
        self._match.forget(seat)
        self._terminal.say("Forgotten. " + (self._match.learnt or "Learning starts again with this deal."))
        self._deal_shown = None  # so that any advice is given again

    def _help(self, _: str) -> None:
        document = Document()
        document.items(_HELP)
        deal = self._match.deal
        if (state := deal.state) and deal.need is Need.ACTION and state.decision in AUCTION_DECISIONS:
            choices = describe_choices(deal.game.rules.reported_actions(state), "or")
            document.say(f"This {state.decision} can be {choices}.")
        self._show(document)
