"""Every kind of study, by its name in a spec."""

from cbsim.studies.kinds.arena import Arena
from cbsim.studies.kinds.callbreak.best_calls import HouseRules, OpponentTables
from cbsim.studies.kinds.callbreak.counting import Counting
from cbsim.studies.kinds.callbreak.heatmap import HeatMap
from cbsim.studies.kinds.callbreak.holdings import Holdings
from cbsim.studies.kinds.callbreak.tricks import Tricks
from cbsim.studies.kinds.euchre.order_up import OrderUp
from cbsim.studies.kinds.hands import Hands
from cbsim.studies.kinds.study import Study

STUDY_KINDS: dict[str, type[Study]] = {
    kind.kind: kind
    for kind in (Arena, Hands, HeatMap, Holdings, Tricks, HouseRules, OpponentTables, Counting, OrderUp)
}
DEFAULT_KIND = Arena.kind
