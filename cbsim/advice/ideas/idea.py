"""The ideas that an explanation can name, and `Claim`, which is an idea that the playouts bore out."""

from enum import StrEnum
from typing import NamedTuple

from cbsim.rules.actions import Action


class Idea(StrEnum):
    """The values are public, as `why.ideas` in the JSON."""

    # What the seat is playing for
    MATCH = "match"
    COVER_NIL = "cover-nil"
    SET = "set"
    STOP_MOON = "stop-moon"
    SHOOT_MOON = "shoot-moon"
    AVOID_BAGS = "avoid-bags"
    # Winning tricks
    CASH = "cash"
    DRAW_TRUMPS = "draw-trumps"
    FINESSE = "finesse"
    ESTABLISH = "establish"
    UNBLOCK = "unblock"
    THROW_IN = "throw-in"
    RUFF = "ruff"
    FORCE = "force"
    WIN_TRICK = "win-trick"
    KEEP_GUARD = "keep-guard"
    LEAD_TO_PARTNER = "lead-to-partner"
    LEAVE_TO_PARTNER = "leave-to-partner"
    SMEAR = "smear"
    # Losing tricks, now or later
    DUCK = "duck"
    EXIT = "exit"
    MAKE_VOID = "make-void"
    UNLOAD = "unload"
    DRIVE_OUT_QUEEN = "drive-out-queen"
    # Calls and bids
    COUNT_TRICKS = "count-tricks"
    BID_NIL = "bid-nil"
    GO_ALONE = "go-alone"
    TAKE_CONTRACT = "take-contract"
    STAY_OUT = "stay-out"


class Proof(NamedTuple):
    """The figure that bears an idea out, after the advised action and after its rival."""

    clause: str  # with {} for the first figure, as in "you lose {} tricks to ruffs"
    first: float
    second: float
    is_chance: bool  # otherwise the figures are averages of a count


class Claim(NamedTuple):
    idea: Idea
    sentences: str  # what a player would say
    rival: Action  # the best option that does not share the idea
    proof: Proof | None  # None if the sentences already have the figures
