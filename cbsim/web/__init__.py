"""The HTTP front ends. Like the command line, they only parse a request, call a feature and show the result.

- `page_server` is `cbsim web`. It serves the scripts in `page/`, which start from `page/main.js`.
- `screens/` answers those scripts' questions, and `spelling` puts the answers in the page's words.
- `jobs` runs that work on threads, and streams its results.
- `tournament_server` is `cbsim serve`, a bot for tournaments.
- Both servers use `hosting` to take a port and keep other sites out, and `requests` to check what is sent.
"""
