"""A visitor's work, its history, and the events that change it."""
