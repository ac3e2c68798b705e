"""The HTTP front ends. Like the command line, they only parse, call and show."""
