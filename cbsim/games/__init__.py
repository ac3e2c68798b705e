"""The games. Each is a folder with its plain rules, its compiled stages and its weights."""
