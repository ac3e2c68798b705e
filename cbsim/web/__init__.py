"""The HTTP front ends. Like the command line, they only parse a request, call a feature and show the result.

- `page_server` is `cbsim web`. It serves the page, and `/api/advise` for other programs.
- `page/` has the page's scripts and styles. The comment at the top of `page/main.js` is the guide to them.
- `screens/` answers those scripts' questions, and `spelling` makes the answers name things as the buttons and
  forms do.
- `jobs` runs that work on threads, and streams its results.
- `tournament_server` is `cbsim serve`, a bot for tournaments.
- Both servers use `hosting` to take a port and keep other sites out, and `requests` to check what is sent.
"""
