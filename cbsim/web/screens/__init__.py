"""The work behind each screen of the page. It turns results into plain data, and decides nothing."""
