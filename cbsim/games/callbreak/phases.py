"""Call Break's turns before the play: one round of calls, after which too low a total throws the deal in."""

import numpy as np

from cbsim.games.bidding.phases import BiddingPhases
from cbsim.games.callbreak.kernel import CallBreakKernel
from cbsim.games.phases import Mask
from cbsim.kernel.buffers import Buffer
from cbsim.kernel.layout import MOVE, SEATS


class CallBreakPhases(BiddingPhases[CallBreakKernel]):
    def are_played(self, deals: Buffer) -> Mask:
        return np.asarray(deals[:, MOVE : MOVE + SEATS].sum(axis=1) >= self.kernel.rules.least_total)
