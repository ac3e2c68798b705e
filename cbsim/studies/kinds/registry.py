"""Every kind of study, by its name in a spec."""

from cbsim.studies.kinds.arena import Arena
from cbsim.studies.kinds.best_options import HouseRules, OpponentTables
from cbsim.studies.kinds.counting import CountingRule
from cbsim.studies.kinds.hands import Hands
from cbsim.studies.kinds.heatmap import HeatMap
from cbsim.studies.kinds.holdings import Holdings
from cbsim.studies.kinds.odds import OddsStudy
from cbsim.studies.kinds.order_up import OrderUp
from cbsim.studies.kinds.priorities import PriorityList
from cbsim.studies.kinds.study import Study
from cbsim.studies.kinds.tricks import Tricks

STUDY_KINDS: dict[str, type[Study]] = {
    kind.kind: kind
    for kind in (
        Arena,
        Hands,
        OddsStudy,
        HeatMap,
        Holdings,
        Tricks,
        HouseRules,
        OpponentTables,
        CountingRule,
        PriorityList,
        OrderUp,
    )
}
DEFAULT_KIND = Arena.kind
