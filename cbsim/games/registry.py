"""The games by name. This is the only shared code that names one."""

from cbsim.core.house_rules import RuleChanges, RuleChoice
from cbsim.errors import InputError, unknown
from cbsim.games.bidding.inference import BiddingInference
from cbsim.games.callbreak.inference import CallBreakInference
from cbsim.games.callbreak.kernel import CallBreakKernel
from cbsim.games.callbreak.rules import CallBreakRules
from cbsim.games.callbreak.text import CallBreakText
from cbsim.games.euchre.inference import EuchreInference
from cbsim.games.euchre.kernel import EuchreKernel
from cbsim.games.euchre.rules import EuchreRules
from cbsim.games.euchre.text import EuchreText
from cbsim.games.game import Game, GameDefinition
from cbsim.games.hearts.inference import HeartsInference
from cbsim.games.hearts.kernel import HeartsKernel
from cbsim.games.hearts.rules import HeartsRules
from cbsim.games.hearts.text import HeartsText
from cbsim.games.inference import Inference
from cbsim.games.ohhell.inference import OhHellInference
from cbsim.games.ohhell.kernel import OhHellKernel
from cbsim.games.ohhell.rules import OhHellRules
from cbsim.games.pinochle.inference import PinochleInference
from cbsim.games.pinochle.kernel import PinochleKernel
from cbsim.games.pinochle.rules import PinochleRules
from cbsim.games.pinochle.text import PinochleText
from cbsim.games.spades.kernel import SpadesKernel
from cbsim.games.spades.rules import SpadesRules
from cbsim.games.spades.text import SpadesText
from cbsim.games.text import Text
from cbsim.games.whist.kernel import WhistKernel
from cbsim.games.whist.rules import WhistRules
from cbsim.games.whist.text import WhistText

_DEFINITIONS = (
    GameDefinition(CallBreakRules, CallBreakKernel, CallBreakInference, CallBreakText),
    GameDefinition(SpadesRules, SpadesKernel, BiddingInference, SpadesText),
    GameDefinition(HeartsRules, HeartsKernel, HeartsInference, HeartsText),
    GameDefinition(WhistRules, WhistKernel, Inference, WhistText),
    GameDefinition(OhHellRules, OhHellKernel, OhHellInference, Text),
    GameDefinition(EuchreRules, EuchreKernel, EuchreInference, EuchreText),
    GameDefinition(PinochleRules, PinochleKernel, PinochleInference, PinochleText),
)
GAMES = {definition.spec.name: definition for definition in _DEFINITIONS}
DEFAULT_GAME = "callbreak"


def find_game(name: str) -> GameDefinition:
    key = "".join(filter(str.isalnum, str(name).lower()))
    if key not in GAMES:
        raise unknown("game", name, GAMES)
    return GAMES[key]


def load_game(name: str = DEFAULT_GAME, rules: RuleChoice = None, rule: RuleChanges = ()) -> Game:
    """Return a game from what a user gave for --game, --rules and --rule."""
    definition = find_game(name)
    return Game(definition, definition.spec.rulebook.choose(rules, rule))


def usual_rules_for(name: str, usual: str | None) -> str | None:
    """Return a user's usual rules, as in CBSIM_RULES, unless they are meant for another game than this.

    Rules that fit no game at all are returned, so that loading them reports the mistake.
    """

    def fits(definition: GameDefinition) -> bool:
        try:
            definition.spec.rulebook.choose(usual)
        except InputError:
            return False
        return True

    return usual if fits(find_game(name)) or not any(map(fits, GAMES.values())) else None
