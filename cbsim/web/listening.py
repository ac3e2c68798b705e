"""These have moved to `hosting`."""

from cbsim.web.hosting import bound_socket as bound_socket
from cbsim.web.hosting import run_server as run_server
from cbsim.web.hosting import start_listening as start_listening
