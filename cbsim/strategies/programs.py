"""`Programs`: the rules of everybody at a table, as programs for the interpreter.

There is one for each place in a trick, which narrows the table's legal cards, and one for each step before
the play. Each serves all the policies at once, since the seat to move differs from lane to lane.
"""

import functools
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import Any

import numpy as np

from cbsim.errors import InputError, unknown
from cbsim.expressions.compiler import Compiler
from cbsim.expressions.hands import SLOTS, Trump, bits_of
from cbsim.expressions.program import assemble
from cbsim.expressions.syntax import parse
from cbsim.expressions.terms import (
    TRUE,
    ZERO,
    Operand,
    Term,
    any_of,
    as_term,
    deal_row,
    equal,
    highest,
    is_nonzero,
    lowest,
    seen_row,
    where,
)
from cbsim.expressions.values import Number
from cbsim.expressions.vocabulary import NO_MOVE, Seat, Step, Vocabulary
from cbsim.kernel import table
from cbsim.kernel.interpreter import COLUMNS, Code
from cbsim.kernel.layout import FORCED_MOVE, ME, MOVE, POLICY, SEATS, WEIGHT
from cbsim.policy.observation import LEGAL_MOVES, OVERRULED, WANTED
from cbsim.policy.strategy import Rule, Strategy
from cbsim.rules.actions import Decision
from cbsim.rules.cards import ACE, SUITS, suit_named
from cbsim.rules.ranking import TRUMP
from cbsim.rules.rules import Rules
from cbsim.strategies.firings import Ruled, tally_numbers
from cbsim.strategies.sight import CardSight, Sight, StepSight, cards_in_rows

LEAD, FOLLOW, DISCARD = "lead", "follow", "discard"
NAME = "name"  # the option that names as trump whichever suit a rule is being tried with

Tallies = dict[Hashable, Term]  # masks of the deals to count, keyed as `tally_numbers` has them


class Programs:
    """Get one from `programs_for`. Each program is made when it is first asked for."""

    def __init__(self, vocabulary: Vocabulary[Any], players: Sequence[Ruled], counts_firings: bool) -> None:
        self._vocabulary, self._players = vocabulary, players
        self._tally_numbers = tally_numbers(players) if counts_firings else {}
        self._tables = {rule.table for player in players for each in player.strategies for rule in each.rules}
        self.for_step = functools.cache(self._for_step)
        self.for_reading = functools.cache(self._for_reading)

    def check(self) -> None:
        """Make every program that plays, so that a fault in any rule is refused now."""
        _ = self.for_cards, *map(self.for_step, range(len(self._vocabulary.steps)))

    @functools.cached_property
    def for_cards(self) -> Code | None:
        """The program for each place in a trick, as [place, instruction, column], unless all are empty."""
        programs = list(map(self._for_place, range(SEATS)))
        if (longest := max(map(len, programs))) == 1:
            return None
        by_place = np.zeros((SEATS, longest, COLUMNS), np.int64)  # the padding means STOP
        for place, program in enumerate(programs):
            by_place[place, : len(program)] = program
        return by_place

    def _for_place(self, place: int) -> Code:
        sight, legal = CardSight(self._vocabulary, place), cards_in_rows(table.LEGAL)
        tables = {FOLLOW: TRUE} if place else {LEAD: TRUE}
        if place and Decision.DISCARD not in self._vocabulary.rules.spec.decisions:
            tables = {DISCARD: sight.is_void, **tables}
        if not self._tables & tables.keys():
            return assemble()
        tallies: Tallies = {}
        is_playing = is_nonzero(any_of(legal)) if self._vocabulary.makes_trump else TRUE  # or it sits out
        tables = {name: arises & is_playing for name, arises in tables.items()}
        cards, _ = self._narrowed(sight, legal, seen_row(table.PLACE_POLICY + place), tables, tallies)
        rows = {table.LEGAL + slot: cards[slot] for slot in SLOTS if cards[slot] is not legal[slot]}
        return assemble(seen_rows=rows, results=self._results(tallies, seen_row(table.COUNTED, 0)))

    def _step(self, index: int) -> Step | None:
        step = self._vocabulary.step(index)
        return step if step and step.table in self._tables else None

    def _for_step(self, index: int) -> Code | None:
        """Return the program that applies the rules at a step, or None if there are none.

        For a card to give, it runs before the policies choose, and writes the observation's WANTED rows.
        Otherwise it runs after they have chosen, and writes over their moves.
        """
        if not (step := self._step(index)):
            return None
        tallies: Tallies = {}
        arises, weight = is_nonzero(seen_row(LEGAL_MOVES)), deal_row(WEIGHT, 0)
        if self._vocabulary.steps[index].gives_card:
            sight = StepSight(self._vocabulary, step, step.trump, gives_card=True)
            legal = [cards & ~sight.rules.pack.second_copies for cards in cards_in_rows(step.legal_cards)]
            cards, fired = self._narrowed(sight, legal, _policy_of(step), {step.table: arises}, tallies)
            rows = {WANTED + slot: cards[slot] & fired for slot in SLOTS}
            return assemble(seen_rows=rows, results=self._results(tallies, weight))
        is_forced = is_nonzero(deal_row(FORCED_MOVE)) & equal(step.mover, deal_row(ME))
        move = self._overruled(
            step,
            deal_row(MOVE + index, 0, len(self._vocabulary.steps[index].moves) - 1),
            arises & ~is_forced,
            tallies,
        )
        return assemble({MOVE + index: move}, results=self._results(tallies, weight))

    def _for_reading(self, index: int) -> Code | None:
        """Return the program that writes OVERRULED for a step whose move was seen, or None with no rules."""
        kind = self._vocabulary.steps[index]
        if kind.gives_card or not (step := self._step(index)):
            return None
        seen = deal_row(MOVE + index)
        differs = (
            (equal(self._overruled(step, as_term(move), TRUE, {}), seen) ^ equal(seen, move)) & (1 << move)
            for move in range(len(kind.moves))
        )
        return assemble(seen_rows={OVERRULED: any_of(differs)})

    def _results(self, tallies: Tallies, weight: Term) -> dict[int, Term]:
        return {
            number: weight & tallies[key] for key, number in self._tally_numbers.items() if key in tallies
        }

    def _each_strategy(self, policy: Term) -> Iterator[tuple[int, int, Strategy, Term]]:
        """Yield the index of each player and of each of its strategies, that strategy, and where it moves."""
        for player, (_, strategies) in enumerate(self._players):
            for layer, strategy in enumerate(strategies):
                yield player, layer, strategy, equal(policy, player) if len(self._players) > 1 else TRUE

    def _narrowed(
        self, sight: Sight, legal: Sequence[Term], policy: Term, tables: Mapping[str, Term], tallies: Tallies
    ) -> tuple[Sequence[Term], Term]:
        """Return the cards that the rules leave, by slot, and a mask of the deals in which any fired.

        `tables` has the tables to try, in order, each with a mask of the deals in which it applies.
        """
        any_fired = ZERO
        for player, layer, strategy, is_mine in self._each_strategy(policy):
            cards, is_open = legal, is_mine
            for name, arises in tables.items():
                tallies[player, name] = is_mine & arises
                for index, rule in _rules_of(strategy, name):
                    with _blaming(strategy, index, sight) as compiled:
                        applies = compiled("when").mask() if rule.when else TRUE
                        left = legal
                        if rule.cards:
                            passing = bits_of(compiled("cards").card_groups(sight.hands("me")[0], applies))
                            left = [held & bits for held, bits in zip(legal, passing, strict=True)]
                            applies &= is_nonzero(any_of(left))
                    fires = tallies[player, layer, index] = is_open & arises & applies
                    taken = _taken(sight.rules, left, rule.take) if rule.take else left
                    cards = [where(fires, new, old) for new, old in zip(taken, cards, strict=True)]
                    is_open, any_fired = is_open & ~fires, any_fired | fires
            legal = cards
        return legal, any_fired

    def _overruled(self, step: Step, move: Term, arises: Term, tallies: Tallies) -> Term:
        """Return the move that is made if the base policy's is `move`."""
        for player, layer, strategy, is_mine in reversed(list(self._each_strategy(_policy_of(step)))):
            base = move
            is_open = tallies[player, step.table] = is_mine & arises
            for index, rule in _rules_of(strategy, step.table):
                was_open = is_open
                names_a_suit = f'"{NAME}' in rule.choose.lower().replace("'", '"')
                for trump, options in (step.namings if names_a_suit else ()) or [(step.trump, {})]:
                    chosen = self._chosen(step, strategy, index, trump, {**step.options, **options}, base)
                    fires = is_open & step.allows(chosen)
                    move, is_open = where(fires, chosen, move), is_open & ~fires
                tallies[player, layer, index] = was_open & ~is_open
        return move

    def _chosen(
        self,
        step: Step,
        strategy: Strategy,
        index: int,
        trump: Trump | None,
        options: Mapping[str, Operand],
        base: Term,
    ) -> Term:
        """Return the move that one rule chooses, or NO_MOVE where it does not apply."""
        rule, sight = strategy.rules[index], StepSight(self._vocabulary, step, trump, gives_card=False)
        if step.takes_numbers:
            sight.facts["base"] = step.number_for(base, *sight.hands("me"))

        def of_option(written: str) -> Term:
            name, dash, rest = written.strip().lower().partition("-")
            if (option := (suit_named(name) or name) + dash + rest) in options:
                return as_term(options[option])
            if not options:
                raise InputError("this decision takes a number, and not the name of an option.")
            raise unknown("option", written, options)

        def of_number(number: Number) -> Term:
            move, by_base = step.move_for(number), sight.facts.get("base")
            if isinstance(by_base, Number) and parse(rule.choose).mentions("base"):
                return where(number.equals(by_base), base, move)  # so that a nil stays nil
            return move

        with _blaming(strategy, index, sight) as compiled:
            applies = compiled("when").mask() if rule.when else TRUE
            return where(applies, compiled("choose").choice(of_option, of_number, applies), NO_MOVE)


@functools.lru_cache(64)
def programs_for(
    vocabulary: Vocabulary[Any], players: tuple[Ruled, ...], counts_firings: bool = False
) -> Programs:
    return Programs(vocabulary, players, counts_firings)


def _policy_of(step: Step) -> Term:
    return Seat(step.mover, ZERO).row(POLICY)


def _rules_of(strategy: Strategy, table_name: str) -> list[tuple[int, Rule]]:
    return [(index, rule) for index, rule in enumerate(strategy.rules) if rule.table == table_name]


@contextmanager
def _blaming(strategy: Strategy, index: int, sight: Sight) -> Iterator[Callable[[str], Compiler]]:
    """Give a function that returns the compiler for one of a rule's keys. An error then names that key."""
    keys, facts = [], sight.facts
    for name, _ in strategy.params:
        if name in (*facts, *sight.seat_facts, *sight.hand_facts):
            raise InputError(
                f"in {strategy.name}, {name} already has a meaning. Give that parameter another name."
            )

    def compiled(key: str) -> Compiler:
        keys.append(key)
        return Compiler(parse(getattr(strategy.rules[index], key)), sight)

    sight.facts = facts | {name: Number.of(value) for name, value in strategy.params}
    try:
        yield compiled
    except InputError as error:
        raise error.at(f"in {strategy.name}, {keys[-1]} of {strategy.label(index)}") from None
    finally:
        sight.facts = facts


def _taken(rules: Rules, cards: Sequence[Term], take: str) -> list[Term]:
    """Keep only the lowest of these cards, or the highest. Several suits may have one of that rank."""
    extreme = lowest if take == "lowest" else highest
    # Euchre's bowers push the other trumps down, so there the bits of trumps do not line up with other
    # suits'.
    ranking = rules.ranking(SUITS[0])
    trumps = sorted(ranking.of_suit[ranking.trump], key=ranking.height.__getitem__)
    above_ace = trumps[trumps.index("A" + ranking.trump) + 1 :]
    lined_up = {
        ranking.height[card]: ACE << (above_ace.index(card) + 1)
        if card in above_ace
        else rules.pack.bit[card]
        for card in trumps
    }
    if all(bit == moved for bit, moved in lined_up.items()):
        rank = extreme(any_of(cards))
        return [each & rank for each in cards]
    trump = extreme(cards[TRUMP])
    its_rank = any_of(equal(trump, bit) & moved for bit, moved in lined_up.items())
    rank = extreme(any_of([its_rank, *cards[1:]]))
    return [trump & equal(its_rank, rank), *(each & rank for each in cards[1:])]
