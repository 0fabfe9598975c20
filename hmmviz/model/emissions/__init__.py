"""What states emit. `family.py` says what every family does, and each other family is one file."""
