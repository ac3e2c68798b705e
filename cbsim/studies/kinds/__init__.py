"""The kinds of study in an experiment. Each is a list of jobs, and a table made from their rows."""
