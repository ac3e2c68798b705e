"""A profile in words."""

from collections.abc import Sequence

import numpy as np

from cbsim.present.terminal import Page
from cbsim.reviews.profile import Profile
from cbsim.rules.actions import AUCTION_DECISIONS
from cbsim.words import counted, plural

FEW_DEALS_FOR_A_PROFILE = 10
NOTABLY_BOLD = 0.2  # tricks


def _middle_and_range(values: Sequence[float]) -> list[float]:
    return list(np.quantile(values, [0.5, 0.05, 0.95]))


def _nearest_level(profile: Profile, margin: float) -> str:
    return min(profile.level_margins, key=lambda level: abs(profile.level_margins[level] - margin))


def _has_calls(profile: Profile) -> bool:
    return profile.game.spec.first_decision in AUCTION_DECISIONS


def profile_sentences(profile: Profile) -> list[str]:
    margins = _middle_and_range(profile.margins_if_not_bold)
    usual, worst, best = (_nearest_level(profile, margin) for margin in margins)
    doubt = "" if worst == best else f", but could be anywhere from {worst} to {best}"
    sentences = [f"{profile.player} is nearest in skill to the level {usual}{doubt}."]
    if _has_calls(profile):
        bold, least, most = _middle_and_range([style.bold for style in profile.styles])
        calls = plural(profile.game.spec.first_decision)
        if abs(bold) < NOTABLY_BOLD or least <= 0 <= most:
            sentences.append(f"Their {calls} are not clearly bold or cautious.")
        else:
            sentences.append(f"Their {calls} are {'bold' if bold > 0 else 'cautious'}.")
    if profile.deals < FEW_DEALS_FOR_A_PROFILE:
        sentences.append("With so few deals, much of this is still what is assumed of any stranger.")
    return sentences


def show_profile(page: Page, profile: Profile) -> None:
    def of_styles(name: str) -> list[float]:
        return [getattr(style, name) for style in profile.styles]

    def row(label: str, values: Sequence[float], form: str) -> list[str]:
        usual, least, most = (format(value, form) for value in _middle_and_range(values))
        return [label, usual, f"{least} to {most}"]

    lead, *others = profile_sentences(profile)
    page.say(lead, "bold green")
    for sentence in others:
        page.say(sentence)
    page.say()
    rows = [row("Margin a deal, beside strong", profile.margins, "+z.1f")]
    if _has_calls(profile):
        rows += [
            row("Tricks added to a hand's worth", of_styles("bold"), "+z.1f"),
            row("Share of that worth by rule of thumb", of_styles("call_by_rule"), ".0%"),
            row("Tricks by which it strays", np.sqrt(of_styles("call_noise")).tolist(), ".1f"),
        ]
    rows += [
        row("Cards by rule of thumb", of_styles("play_by_rule"), ".0%"),
        row("Cards that follow no plan", of_styles("slip"), ".0%"),
    ]
    page.table(["", "Likeliest", "90% interval"], rows, "lrr")
    page.say()
    choices = counted(profile.cards, "card")
    if _has_calls(profile):
        choices = f"{counted(profile.calls, profile.game.spec.first_decision)} and {choices}"
    page.say(f"{profile.game}; {counted(profile.deals, 'deal')}, with a choice at {choices}.", "dim")
