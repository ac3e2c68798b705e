"""What the command line, a page or a notebook calls: each takes a user's request and returns a result."""
