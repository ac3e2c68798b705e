"""These have moved to `hosting`."""

from cbsim.web.hosting import Guard as Guard
from cbsim.web.hosting import own_names as own_names
