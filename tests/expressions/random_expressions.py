"""Random expressions, from whichever names a test offers."""

import random
from dataclasses import dataclass

from cbsim.rules.cards import SUITS

COUNTS = "spades hearts diamonds clubs aces kings queens jacks tens honours top_hearts"
COUNTS += " shortest longest voids singletons"


@dataclass
class Writer:
    rng: random.Random
    cards: list  # that may be named
    holders: list  # whose cards may be counted
    counts: list  # the names that count a holder's cards
    numbers: list  # any other names that are numbers, in full
    words: list  # the names that are suits
    card_numbers: list  # the facts about a card that are numbers

    def name(self, in_test):
        rng = self.rng
        if in_test and rng.random() < 0.6:
            return f"card.{rng.choice(self.card_numbers)}"
        holder, some = rng.choice(self.holders), " ".join(rng.sample(self.cards, rng.randint(1, 3)))
        return rng.choice(
            [
                f"{holder}.{rng.choice(self.counts)}",
                rng.choice(self.counts),
                rng.choice(self.numbers),
                rng.choice(self.numbers),
                f'{holder}.count("{some}")',
                f'("{some}" {rng.choice(["in", "not in"])} {holder})',
                str(rng.choice([0, 1, 2, 3, 11, 0.5, 0.1, 2.25, 1000])),
            ]
        )

    def number(self, depth, in_test=False):
        rng = self.rng
        if not depth:
            return self.name(in_test)
        a, b, c = (self.number(rng.randrange(depth), in_test) for _ in range(3))
        form = rng.choice(
            [
                *(f"{a} {operator} {b}" for operator in ("+", "-", "*", "and", "or")),
                f"{a} {rng.choice(['/', '//', '%'])} {rng.choice([2, 3, -4, 0.5, 7])}",
                f"{a} {rng.choice(['/', '//', '%'])} {b} if {b} else {c}",
                f"{a} if {b} else {c}",
                f"{rng.choice(['min', 'max'])}({a}, {b}, {c})",
                rng.choice([f"abs({a})", f"-{a}", f"round({a})", f"round({a}, 1)"]),
                self.truth(depth, in_test),
                a if in_test else f"me.count({self.card_test(depth - 1)})",
            ]
        )
        return f"({form})"

    def truth(self, depth, in_test=False):
        rng = self.rng
        a, b, c = (self.number(rng.randrange(max(depth, 1)), in_test) for _ in range(3))
        first, second = rng.choices(["<", "<=", ">", ">=", "==", "!="], k=2)
        forms = [
            f"{a} {first} {b}",
            f"{a} {first} {rng.randint(1, 4)}",
            f"{a} {first} {b} {second} {c}",
            f"not {a}",
        ]
        if words := self.words + ["card.suit"] * in_test:
            forms.append(f'{rng.choice(words)} {rng.choice(["==", "!="])} "{rng.choice(SUITS)}"')
        return f"({rng.choice(forms)})"

    def card_test(self, depth):
        rng = self.rng
        fact, comparison = rng.choice(self.card_numbers), rng.choice([">", "<=", "!="])
        about_card = f"card.{fact} {comparison} {rng.choice([0, 0, 3, 11])}"
        return f"{about_card} {rng.choice(['and', 'or'])} {self.truth(depth, in_test=True)}"
