"""Exports: CSV, sequences, BED, scripts and TikZ."""
