import pytest


@pytest.fixture(scope="module")
def rough_par():
    """Find par from few deals, for tests in which its value is not the point."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("cbsim.reviews.par.PAR_DEALS", 64)
        yield
