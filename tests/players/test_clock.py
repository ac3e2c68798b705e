import time

import pytest

from cbsim.kernel.simd import cache
from cbsim.players import clock


@pytest.mark.parametrize("has_alarm", [clock._has_alarm(), False])
def test_a_move_is_given_the_time_that_cbsim_spends_compiling_in_it(monkeypatch, has_alarm):
    monkeypatch.setattr(clock, "_has_alarm", lambda: has_alarm)

    def move(compiles):
        for listener in cache.on_compile if compiles else ():
            listener()
        time.sleep(0.5)
        return "3"

    assert clock.Clock(0.4).run(lambda: move(compiles=True)) == "3"
    with pytest.raises(clock.TimeUp):
        clock.Clock(0.4).run(lambda: move(compiles=False))
