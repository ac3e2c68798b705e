"""These have moved to `requests`."""

from cbsim.web.requests import check_built_in as check_built_in
from cbsim.web.requests import not_built_in as not_built_in
