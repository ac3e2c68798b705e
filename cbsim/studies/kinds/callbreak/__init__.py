"""Studies of Call Break alone."""
