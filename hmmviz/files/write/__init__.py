"""Exports: CSV, sequences, scripts and TikZ."""
