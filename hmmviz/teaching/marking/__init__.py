"""Marking hand calculations. Right work is right however it was rounded, and a known slip is named."""

from hmmviz.teaching.marking.check import Marking, check_work

__all__ = ["Marking", "check_work"]
