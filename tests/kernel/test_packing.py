import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from cbsim.kernel.packing import PACKING_ROWS, RUN, WAITING, pack_rows, plan_packing, row_list, unpacked
from cbsim.kernel.simd.jit import stage
from cbsim.kernel.simd.lanes import any_lane, load, store
from cbsim.kernel.simd.llvm import LANES

ROWS, WANTED = 7, [0, 2, 3, 5, 6]


@stage
def _add_up_in_packed_groups(packings, groups, rows, packed, totals):
    """Add up the listed rows of each waiting deal, and return how many packed groups that took."""
    first = used = 0
    while first < len(groups):
        if not any_lane(load(packings[first], WAITING)):
            first += 1
            continue
        end, filled = plan_packing(packings, first, len(groups))
        pack_rows(packings, first, end, groups, rows, packed)
        total = load(packed, 0)
        for row in range(1, len(packed)):
            total += load(packed, row)
        for group in range(first, end):
            store(totals, group, load(totals, group) + unpacked(packings[group], total & filled))
        first, used = end - 1, used + 1
    return used


def check_packing(waiting):
    """Check that each waiting deal is served once and no other is, and return the packed groups used."""
    groups = np.random.default_rng(0).integers(1, 4000, (len(waiting), ROWS, LANES), np.int16)
    packings = np.zeros((len(waiting), PACKING_ROWS, LANES), np.int16)
    packings[:, WAITING] = -waiting.astype(np.int16)
    packed, totals = np.zeros((ROWS, LANES), np.int16), np.zeros(waiting.shape, np.int16)
    used = _add_up_in_packed_groups(packings, groups, np.array(row_list(WANTED, ROWS)), packed, totals)
    np.testing.assert_array_equal(totals, groups[:, WANTED].sum(axis=1) * waiting, "packing")
    return used


@given(st.integers(1, 24), st.floats(0, 1), st.integers(0, 1000))
def test_each_waiting_deal_is_packed_once_and_gets_its_own_answer_back(groups, share, seed):
    check_packing(np.random.default_rng(seed).random((groups, LANES)) < share)


def test_deals_that_are_spread_evenly_over_the_runs_fill_their_packed_groups():
    waiting = np.tile(np.arange(LANES) % RUN < 2, (24, 1))
    assert check_packing(waiting) == 6
