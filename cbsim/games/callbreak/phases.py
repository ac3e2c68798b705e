"""Call Break's turns before the play."""

import numpy as np

from cbsim.games.bidding.phases import BiddingPhases
from cbsim.games.callbreak.kernel import CallBreakKernel
from cbsim.games.tables.phases import Mask
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.layout import MOVE
from cbsim.rules.cards import SEATS


class CallBreakPhases(BiddingPhases[CallBreakKernel]):
    def are_played(self, deals: Buffer) -> Mask:
        return np.asarray(deals[:, MOVE : MOVE + SEATS].sum(axis=1) >= self.kernel.rules.least_total)
