from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from cbsim.advice.search.objective import read_objective
from cbsim.advice.search.settings import read_settings
from cbsim.advice.show.position import position_line
from cbsim.advice.show.terminal import show_hint, show_reasons
from cbsim.cli import flags, shared
from cbsim.cli.asking import Quit, read_line, run_command, show_refusal
from cbsim.cli.saved_game import SavedGame
from cbsim.cli.usual import with_usual_game
from cbsim.errors import InputError
from cbsim.formats.entries import read_option
from cbsim.formats.position import read_position
from cbsim.games.named_policies import read_table
from cbsim.games.registry import load_game
from cbsim.games.remedies import suggesting_house_rules
from cbsim.play.choice import turn_in_words
from cbsim.play.deal_account import deal_account
from cbsim.play.follow import Entry, FollowedMatch
from cbsim.play.followed_deal import FollowedDeal, Need
from cbsim.play.followed_score import read_followed_standing, setup_before_the_deal
from cbsim.play.news import deal_heading, news_of_action, score_columns, totals_line
from cbsim.play.terminal import show_placing, show_view
from cbsim.present.terminal import Page
from cbsim.rules.actions import Action
from cbsim.rules.cards import SEATS
from cbsim.rules.numbers import read_count, read_seat
from cbsim.rules.view import view_of

_PARTS = ("seat", "turned", "direction", "trump")
_STANDING = ("scores", "round", "bags")
_HELP = (
    "Type the calls and cards as they happen, several to a line if you like: 3 2 4, or 5h 9h kh.",
    "A bare rank follows suit, so 5h 9 k will do, and x is a small card that you missed.",
    "On your turn, Enter alone takes the advice.",
    "why explains the advice, and why KH compares it with your own idea.",
    "undo takes back one call or card, and undo 3 takes back three.",
    "next leaves a deal unfinished. Add the totals after it, by seat or side, as in next 7.1 5 -2 8.",
    "quit stops. The game is saved as it goes.",
)


@click.command("follow")
@click.argument("hand", nargs=-1)
@flags.part_flags((*_PARTS, *_STANDING))
@flags.objective_flag
@click.option("--save", type=flags.FILE, metavar="FILE", help="Default: cbsim-followed.jsonl, numbered.")
@flags.force_flag
@flags.policy_flags
@flags.rule_flags
@flags.deals_flag("Play every option in N deals. Default: 200k playouts a turn.")
@flags.run_flags
@with_usual_game
def command(hand: tuple[str, ...], save: Path | None, force: bool, **keywords: Any) -> None:
    """Keep up with a game played elsewhere, and advise on your turn.

    Type only the new calls and cards, several to a line if you like. A bare rank follows suit, and Enter
    alone takes the advice. You can also type why, undo, next, help or quit.

    \b
    Examples:
      cbsim follow Q9753.A4.KQ7.642 --seat 3 --rules app
      cbsim follow --game euchre --scores us=7,them=9
    """
    game = load_game(keywords.pop("game"), keywords.pop("rules"), keywords.pop("rule"))
    # These are checked now, so that nobody types a hand only to be stopped by a flag.
    scores, round, bags = map(keywords.pop, _STANDING)
    start = read_position(game, "", bags=bags, **{name: keywords.pop(name) for name in _PARTS})
    start = replace(start, standing=read_followed_standing(game.rules, scores, round, bags))
    first_setup = suggesting_house_rules(game, lambda each: setup_before_the_deal(each, start, asks=True))
    settings = read_settings(**keywords)
    read_table(game, settings.me, settings.opponents)
    read_objective(game.rules, settings.objective)
    page, saved = Page(), SavedGame(save, "cbsim-followed.jsonl", force)
    page.say(f"{game}. Type help for what you can type, or quit to stop.", "dim")
    with suppress(Quit):
        seat = _ask_seat(page) if start.seat is None else start.seat
        match = FollowedMatch(game, settings, seat, start.standing, first_setup)
        _Session(page, match, saved).run(" ".join(hand), start.turned)


def _ask_seat(page: Page) -> int:
    while True:
        try:
            return read_seat(read_line("Your seat, from 1 (after the dealer) to 4 (the dealer)"))
        except InputError as error:
            show_refusal(page, error)


class _Session:
    def __init__(self, page: Page, match: FollowedMatch, saved: SavedGame) -> None:
        self._page, self._match, self._saved = page, match, saved
        self._commands = {
            "undo": self._undo,
            "why": self._why,
            "hint": lambda _: show_hint(page, match.hint().evaluation),
            "next": self._next,
            "help": self._help,
            "?": self._help,
        }
        self._shown: FollowedDeal | None = None
        self._heading = ""
        self._advice: Action | None = None
        self._turned: str | None = None  # from the command line, until the hand is known

    def run(self, hand: str, turned: str | None) -> None:
        self._turned = turned
        try:
            if hand:
                self._enter(hand)
            while not self._match.placing:
                deal = self._match.deal
                if deal is not self._shown:
                    self._show(deal)
                line = read_line(self._prompt(deal))
                if not run_command(self._page, line, self._commands):
                    self._enter(line or str(self._advice or ""))
            show_placing(self._page, self._match.deal.game.rules, self._match.placing)
        finally:
            self._saved.say_how_to_review(self._page)
            if self._saved.saved and self._match.has_small_cards:
                self._page.say("The record has each x as the lowest card that fits.", "dim")

    def _enter(self, line: str) -> None:
        need = self._match.deal.need
        if not line and need is not Need.MELD:
            return
        try:
            entries = self._match.enter(line)
        except InputError as error:
            several = need is Need.ACTION and len(line.replace(",", " ").split()) > 1
            show_refusal(self._page, error, "Nothing on that line was taken." if several else "")
            return
        self._save()
        self._show_heading(entries[0].after if entries else self._match.deal)
        for entry in entries:
            self._tell(entry)
        if self._turned and self._match.deal.need is Need.TURNED:
            turned, self._turned = self._turned, None
            self._enter(turned)

    def _save(self) -> None:
        if records := self._match.records:
            self._saved.save(records)

    def _tell(self, entry: Entry) -> None:
        before, after, page = entry.before, entry.after, self._page
        if before.state and after.state and before.need in (Need.ACTION, Need.RECEIVED):
            for line in news_of_action(after.game, before.state, after.state, after.me):
                page.say(line)
        shared.warn(after.notes)
        if after.need is Need.NOTHING and not (state := after.as_scored).is_redealt:
            page.say()
            page.columns(score_columns(state, after.me), labelled=True)
            for sentence in deal_account(after.game, state, after.me):
                page.say(sentence)

    def _show_heading(self, deal: FollowedDeal) -> None:
        """Say which deal this is and how the match stands, unless that has been said."""
        rules, standing = deal.game.rules, deal.standing
        if standing.round_is_assumed and rules.match.usual_totals:  # the hand will show which deal it is
            return
        heading = deal_heading(rules, standing.round, standing.rounds, deal.me)
        if heading != self._heading:
            self._heading = heading
            self._page.say()
            self._page.say(heading, "bold")
            if any(standing.totals):
                self._page.say(totals_line(rules, standing, deal.me))
            if phrase := deal.game.text.setup_phrase():
                self._page.say(f"{phrase.capitalize()}.")

    def _show(self, deal: FollowedDeal) -> None:
        self._shown, self._advice = deal, None
        self._show_heading(deal)
        state = deal.state
        if deal.need is not Need.ACTION or not state:
            return
        if state.play or deal.my_turn:
            show_view(self._page, deal.game, view_of(state, deal.me))
        if not (deal.my_turn and state.decision):
            return
        if len(legal := state.legal_actions()) == 1:
            self._advice = legal[0]
            self._page.say(f"{legal[0]} is your only legal {state.decision.noun}.", "bold green")
            return
        try:
            evaluation = self._match.hint().evaluation
        except InputError as error:
            show_refusal(self._page, error, "So there is no advice.")
            return
        shared.warn(evaluation.warnings)
        for sentence in evaluation.question.assumed:
            self._page.say(sentence, "dim")
        show_hint(self._page, evaluation)
        self._advice = evaluation.best

    def _prompt(self, deal: FollowedDeal) -> str:
        state = deal.state
        if deal.need is Need.HAND:
            return "Your hand, or ... to weigh a blind bid first" if deal.may_stay_face_down else "Your hand"
        if state is None:
            return "The card turned up"
        if deal.need is Need.RECEIVED:
            return "The cards that came to you"
        if deal.need is Need.MELD:
            return f"Seat {len(deal.melds) + 1}'s meld: its cards, none, or Enter to skip"
        if deal.need is Need.LEADER and state.play:
            card = state.play.required_lead
            return f"Which seat leads {card} (the one after you is {(deal.me + 1) % SEATS + 1})"
        if not deal.my_turn:
            return turn_in_words(state, deal.me)
        assert state.decision
        what = state.decision.noun
        return f"Your {what} (Enter for {self._advice})" if self._advice else f"Your {what}"

    def _undo(self, number: str) -> None:
        taken = []
        try:
            for _ in range(read_count(number or 1, "the number to undo", 1, 100)):
                taken.append(self._match.undo().said)
        finally:
            if taken:
                self._page.say(f"Took back {', '.join(taken)}.")
                self._save()

    def _why(self, written: str) -> None:
        deal, hint, chosen = self._match.last_choice()
        assert deal.state
        versus = (
            read_option(deal.game, deal.state, written, deal.state.legal_actions()) if written else chosen
        )
        if deal is not self._match.deal:
            self._page.say(f"Your last choice: {position_line(hint.evaluation.question)}", "dim")
        show_reasons(self._page, hint.why(versus))

    def _next(self, totals: str) -> None:
        self._match.skip_to_next_deal(totals)
        self._save()

    def _help(self, _: str) -> None:
        for line in _HELP:
            self._page.item(line)
