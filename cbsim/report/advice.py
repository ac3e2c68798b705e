"""Advice at the terminal: the position, the decision, then the evidence."""

from cbsim.advice.answer import Advice
from cbsim.cards import SUITS, suit_of
from cbsim.errors import listed
from cbsim.report.text import Page, bar, by_suit, percent, suit_symbol, with_error

RARE = 0.005  # trick counts rarer than this are left off the ends of the histogram


def show_advice(page: Page, advice: Advice) -> None:
    position = advice._question.position
    seat = "averaged over the four seats" if position.seat is None else f"seat {position.seat + 1}"
    page.say(f"{by_suit(position.hand)}, {seat}")
    page.say()
    _show_verdict(page, advice)
    page.say()
    _show_options(page, advice)
    page.say()
    show_tricks(page, advice)
    page.say()
    game = advice._game
    policy = advice.me if advice.me == advice.opponents else f"{advice.me} against {advice.opponents}"
    page.say(f"{game.title}, rules {game.rules}; policy {policy}; seed {advice.seed}.", "dim")
    page.say(
        f"{advice.playouts:,} playouts in {advice.seconds:.1f} s. ± is one standard error of sampling.", "dim"
    )


def _show_verdict(page: Page, advice: Advice) -> None:
    best = advice.options[0]
    page.say(f"Call {best.option}.", "bold green")
    page.say(
        f"It is made {percent(best.make)} of the time, "
        f"and scores {with_error(best.expected_score, best.stderr)} on average."
    )
    if advice.too_close:
        page.say(f"Calls {listed([best.option, *advice.too_close])} are too close to separate.", "yellow")


def _show_options(page: Page, advice: Advice) -> None:
    rows = [
        (
            o.option,
            with_error(o.expected_score, o.stderr, "+"),
            "best" if o.option == advice.best else with_error(o.loss, o.loss_stderr),
            percent(o.make, o.deals),
            percent(o.win, o.deals),
        )
        for o in advice.options
    ]
    page.table(("Call", "Expected score", "Loss", "Make", "Top the table"), rows, "rrrrr", bold_first=True)


def show_tricks(page: Page, advice: Advice) -> None:
    best = advice.options[0]
    page.say(f"Tricks after calling {best.option}: {best.mean_tricks:.1f} on average", "bold")
    common = [taken for taken, chance in enumerate(best.tricks) if chance >= RARE]
    width = min(30, max(page.console.width - 12, 1))
    for taken in range(common[0], common[-1] + 1):
        chance = best.tricks[taken]
        page.say(f"{taken:>2} {percent(chance):>4} {bar(chance / max(best.tricks), width)}".rstrip())
    if not advice.card_wins:
        return
    page.say()
    page.say("Each card's chance of winning a trick", "bold")
    for suit in SUITS:
        cards = [
            f"{card[0]} {percent(p):>4}" for card, p in advice.card_wins.items() if suit_of(card) == suit
        ]
        if cards:
            page.say(f"{suit_symbol(suit)}  {'   '.join(cards)}")
    if not advice._question.position.hand.exact:
        rest = max(best.mean_tricks - sum(advice.card_wins.values()), 0)
        page.say(f"The unnamed cards add {rest:.1f} tricks.")
