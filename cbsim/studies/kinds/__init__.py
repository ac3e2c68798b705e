"""The kinds of study that an experiment can hold. Each is a list of jobs, and a table from their rows."""
