import pytest


@pytest.fixture
def no_flips(monkeypatch):
    """Skip the search for hands that would reverse the advice, which is most of an explanation's time."""
    monkeypatch.setattr("cbsim.advice.why.explain.find_flips", lambda *arguments: [])
