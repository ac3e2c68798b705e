"""Every flag, Python signature and JSON key of a release is still there."""

import pytest

from tests import interface


@pytest.mark.parametrize(
    ("kinds", "listing"),
    [
        (("flag:", "argument:"), interface.flags),
        ("python:", interface.python),
        ("json:", interface.json_keys),
    ],
    ids=["flags", "python", "json"],
)
def test_nothing_released_is_renamed_or_removed(kinds, listing):
    stored = [
        line for path in interface.STORED.glob("interface-*.txt") for line in path.read_text().splitlines()
    ]
    released = {line for line in stored if line.startswith(kinds)}
    assert len(released) > 100
    assert sorted(released - set(listing())) == []
