"""A match at a real table, followed deal after deal, as `cbsim follow` does it.

`FollowedMatch` keeps every entry that the user has made, with the deal, the `Scoreboard` and the
`TableMemory` after it, so undo only has to drop the last. The functions below it lay out what the terminal
shows of the match.
"""

from dataclasses import replace
from typing import NamedTuple

from cbsim.advice.hints import Hint, hint_for
from cbsim.advice.search.settings import Settings
from cbsim.advice.show.documents import hint_document, reasons_document
from cbsim.advice.show.position import position_line
from cbsim.errors import InputError, worded
from cbsim.formats.deals.records import Record
from cbsim.formats.notation.entries import read_option, without_full
from cbsim.formats.notation.standing import read_standing
from cbsim.games.game import Game
from cbsim.play.commentary import deal_heading, news_of_action, table_document, totals_line
from cbsim.play.following.deal import FollowedDeal, Need
from cbsim.play.following.entries import read_entries
from cbsim.play.following.learnt import learnt_sentence
from cbsim.play.results import deal_result
from cbsim.players.memory import TableMemory, has_strangers
from cbsim.present.document import Document
from cbsim.rules.actions import Action, action_named
from cbsim.rules.card_notation import read_cards
from cbsim.rules.cards import SMALL
from cbsim.rules.match import Setup, Standing
from cbsim.rules.numbers import read_seat
from cbsim.rules.scoreboard import Placing, Scoreboard
from cbsim.rules.view import view_of


class Step(NamedTuple):
    """One entry in a followed match, which is the unit that `undo` takes back."""

    name: str  # as in "Took back 9H"
    before: FollowedDeal
    after: FollowedDeal
    scoreboard: Scoreboard  # after it
    memory: TableMemory  # after it
    ends_deal: bool
    next_deal: FollowedDeal | None  # if it ended the deal, and the match goes on


class FollowedMatch:
    """A match that the user reports line by line. Pass each line to `enter`, and show the steps it gives."""

    def __init__(self, game: Game, settings: Settings, seat: int, standing: Standing, setup: Setup) -> None:
        """Join a match. `seat`, `standing` and `setup` are the first deal's, as `joining.py` reads them."""
        self._game, self._settings = game, settings
        self._player = seat  # the scoreboard numbers the players by their seats in this first deal
        self._first_scoreboard = Scoreboard.joining(game.rules, standing, seat).in_round_with(setup)
        self._first_deal = self._deal_on(self._first_scoreboard)
        self._steps: list[Step] = []
        self._hints: dict[int, Hint] = {}  # the advice at our turns, by how many steps came before each

    def _deal_on(self, scoreboard: Scoreboard) -> FollowedDeal:
        return FollowedDeal.next_on(scoreboard, self._game, self._player)

    @property
    def deal(self) -> FollowedDeal:
        """The deal being played, or the last deal of a match that is over."""
        return (self._steps[-1].next_deal or self._steps[-1].after) if self._steps else self._first_deal

    @property
    def scoreboard(self) -> Scoreboard:
        return self._steps[-1].scoreboard if self._steps else self._first_scoreboard

    def _memory_after(self, steps: int) -> TableMemory:
        return self._steps[steps - 1].memory if steps else TableMemory.blank(self._game.rules.seating)

    @property
    def memory(self) -> TableMemory:
        """What the deals that have ended showed of the other players."""
        return self._memory_after(len(self._steps))

    @property
    def learnt(self) -> str | None:
        """The sentence that says what this deal's advice takes from the memory, if anything."""
        return learnt_sentence(self._game, self.memory, self._settings.opponents, self.deal.me)

    @property
    def placing(self) -> Placing | None:
        """How the match ended for us, or None while it goes on."""
        return self.scoreboard.placing(self._player)

    @property
    def records(self) -> list[Record]:
        """Every deal so far in which our hand is known, the unfinished ones included."""
        deals = [step.after for step in self._steps if step.ends_deal]
        deals += [] if self.placing else [self.deal]
        return [deal.record for deal in deals if deal.log and not deal.is_face_down]

    @property
    def has_small_cards(self) -> bool:
        """Whether any card was entered as an x, so that a record holds a guess at it."""
        return any(step.name.startswith(SMALL) for step in self._steps)

    def accepts(self, line: str) -> bool:
        """Return whether a line could be entered now."""
        try:
            return bool(list(read_entries(line, self.deal)))
        except InputError:
            return False

    def enter(self, line: str) -> list[Step]:
        """Take a typed line, and return a step for each entry on it. If any is refused, none is taken."""
        if self.placing:
            raise InputError("the match is over.")
        scoreboard, before = self.scoreboard, self.deal
        deal, steps = before, []
        if not (self._steps or deal.may_stay_face_down):
            # This line is the first hand. In Oh Hell, its size shows which round the match has reached.
            size = len(read_cards(line, "the hand", self._game.rules.pack))
            scoreboard = scoreboard.in_round_with({"hand_size": size})
            deal = self._deal_on(scoreboard)
        for name, _, after in read_entries(line, deal):
            if after.log and after.need is Need.NOTHING:
                steps.append(self._ending_deal(name, before, after, scoreboard.after(after.log.result())))
            else:
                steps.append(
                    Step(name, before, after, scoreboard, self.memory, ends_deal=False, next_deal=None)
                )
            before = after
        self._steps += steps
        return steps

    def skip_to_next_deal(self, written: str) -> None:
        """Leave this deal unfinished.

        `written` is what the user typed after `next`: any totals after the deal, in the notation of --scores,
        and then perhaps the word "bags" and the bags. With no totals, the score stays as it was.
        """
        deal, standing = self.deal, self.scoreboard.standing()
        totals, _, bags = map(str.strip, written.lower().partition("bags"))
        if totals:
            try:
                given = read_standing(deal.game.rules, totals, None, bags or None, may_be_over=True)
            except InputError as error:
                # The error may ask for --bags, which at this prompt is typed as `next ... bags ...`.
                raise InputError(worded(error, lambda add: f"next {totals} bags {add[0].value}")) from None
            standing = given.by_seat(deal.me)
        scoreboard = self.scoreboard.after_totals(standing.totals, standing.bags)
        self._steps.append(self._ending_deal("the move to the next deal", deal, deal, scoreboard))

    def _ending_deal(self, name: str, before: FollowedDeal, after: FollowedDeal, scored: Scoreboard) -> Step:
        """Return the step that ends a deal. `scored` is the scoreboard once that deal has counted."""
        next_deal = None if scored.is_over else self._deal_on(scored)
        learns = next_deal and has_strangers(self._settings.opponents)
        memory = after.added_to(self.memory) if learns else self.memory
        return Step(name, before, after, scored, memory, ends_deal=True, next_deal=next_deal)

    def forget(self, written: str) -> None:
        """Forget what was learnt of the seat that is `written`, or else of everyone. Undo takes this back."""
        deal, seating = self.deal, self._game.rules.seating
        memory = TableMemory.blank(seating)
        if written:
            turns = seating.turns_between(deal.me, read_seat(written, seating, deal.me))
            if not turns:
                raise InputError(f"seat {deal.me + 1} is yours in this deal. Give another player's seat.")
            memory = self.memory.without(turns)
        if memory == self.memory:
            raise InputError("nothing has been learnt yet, so there is nothing to forget.")
        self._steps.append(
            Step("forget", deal, deal, self.scoreboard, memory, ends_deal=False, next_deal=None)
        )

    def undo(self) -> Step:
        """Take back the last entry, even if it was in the deal before, and return it."""
        if not self._steps:
            raise InputError("there is nothing to take back.")
        self._hints.pop(len(self._steps), None)
        return self._steps.pop()

    def hint(self) -> Hint:
        """Return the advice for our turn."""
        if not self.deal.my_turn:
            raise InputError("it is not your turn.")
        return self._hint_after(len(self._steps), self.deal)

    def _hint_after(self, steps: int, deal: FollowedDeal) -> Hint:
        """Return the advice for `deal`, which is where the match stood after this many steps."""
        if steps not in self._hints:
            position = deal.position_for_advice(self._settings.objective)
            opponents = self._memory_after(steps).opponents(self._settings.opponents)
            self._hints[steps] = hint_for(deal.game, position, replace(self._settings, opponents=opponents))
        return self._hints[steps]

    def advice(self) -> tuple[Action, Document]:
        """Return the action to take on our turn, and what to show of it, with any warnings."""
        document, state = Document(), self.deal.state
        assert state and state.decision
        if len(legal := state.legal_actions()) == 1:
            document.heading(f"{legal[0]} is your only legal {state.decision.noun}.", tone="good")
            return legal[0], document
        evaluation = self.hint().evaluation
        document.warn(evaluation.warnings)
        document.say(*evaluation.question.assumed, tone="note")
        document.extend(hint_document(evaluation))
        return evaluation.best, document

    def why(self, written: str) -> Document:
        """Explain the advice at our latest turn with more than one option, which may be the present turn.

        The advice is compared with the option that is `written`, or else with what we chose, or else with
        the best option that is another idea.
        """
        written, in_full = without_full(written)
        now = self.deal.state
        forced = now.legal_actions() if now and self.deal.my_turn else ()
        no_choice = f"{forced[0]} is your only legal choice now. " if len(forced) == 1 else ""
        turns = [*((step.before, step.name) for step in self._steps), (self.deal, "")]
        for steps, (deal, chosen) in reversed(list(enumerate(turns))):
            if deal.my_turn and deal.state and len(legal := deal.state.legal_actions()) > 1:
                try:
                    other = read_option(deal.game, deal.state, written, legal) if written else None
                except InputError as error:
                    if deal is self.deal:
                        raise
                    raise InputError(f"{no_choice}At your last choice, {error}") from None
                hint, document = self._hint_after(steps, deal), Document()
                if deal is not self.deal:
                    document.say(
                        f"{no_choice}Your last choice: {position_line(hint.evaluation.question)}", tone="note"
                    )
                document.extend(reasons_document(hint.why(other or action_named(chosen, legal)), in_full))
                return document
        raise InputError("you have had no choice to make yet.")


def heading_of(deal: FollowedDeal) -> str | None:
    """Return which deal this is and where we sit, or None until an Oh Hell hand has shown the round."""
    rules, standing = deal.game.rules, deal.standing
    if standing.round_is_assumed and rules.match.usual_totals:
        return None
    return deal_heading(rules, standing, deal.me)


def opening_document(deal: FollowedDeal, learnt: str | None = None) -> Document:
    """Lay out the start of a deal: its heading, the totals, what was `learnt`, and any setup."""
    document = Document()
    if heading := heading_of(deal):
        document.gap()
        document.heading(heading)
        if any(deal.standing.totals):
            document.say(totals_line(deal.game.rules, deal.standing, deal.me))
        if learnt:
            document.say(learnt)
        if setup := deal.game.text.setup_phrase():
            document.say(f"{setup.capitalize()}.")
    return document


def turn_document(deal: FollowedDeal) -> Document:
    """Lay out the table before a card, or before any turn of ours. It is empty at other times."""
    state = deal.state
    is_shown = state and deal.need is Need.ACTION and (state.play or deal.my_turn)
    return (
        table_document(deal.game, view_of(state, deal.me), deal.written) if state and is_shown else Document()
    )


def step_document(step: Step) -> Document:
    """Lay out the news that follows from an entry, with the deal's result if it was the last."""
    before, after, document = step.before, step.after, Document()
    if before.state and after.state and before.need in (Need.ACTION, Need.RECEIVED):
        document.say(*news_of_action(after.game, before.state, after.state, after.me, after.written))
    document.warn(after.notes)
    if after.log and after.need is Need.NOTHING:
        document.extend(deal_result(after.game, after.log, after.me))
    return document
