"""What any program needs: reading and saving files, locks, signals and threads."""
