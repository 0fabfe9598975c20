"""Four public series of numbers.

earthquakes   Magnitude 7 and over, by year. Zucchini and MacDonald, Hidden Markov Models for Time Series (2009)
nile          Flow at Aswan (Cobb, 1978), through statsmodels
old-faithful  Azzalini and Bowman (1990), through R's MASS
us-growth     100 × the change in log real GDP, through statsmodels' macrodata
"""

import csv
from pathlib import Path

import numpy as np


def column(series, name):
    with (Path(__file__).parent / f"{series}.csv").open(encoding="utf-8") as file:
        return [row[name] for row in csv.DictReader(file)]


EARTHQUAKES = np.array(column("earthquakes", "count"), int)
NILE = np.array(column("nile", "flow"), float)
WAITING = np.array(column("old-faithful", "waiting"), float)
DURATIONS = np.array(column("old-faithful", "duration"), float)
GROWTH = np.array(column("us-growth", "growth"), float)

# A name, the values, the family, the states, and the best log-likelihood of 24 starts of hmmlearn without priors.
BEST_KNOWN = [
    ("earthquakes", EARTHQUAKES, "poisson", 2, -341.8787),
    ("earthquakes", EARTHQUAKES, "poisson", 3, -328.5275),
    ("the Nile", NILE, "gaussian", 2, -629.8045),
    ("Old Faithful", WAITING, "gaussian", 2, -1092.3995),
    ("Old Faithful", WAITING, "gaussian", 3, -1050.3262),
    ("US growth", GROWTH, "gaussian", 2, -237.8242),
    ("US growth", GROWTH, "gaussian", 3, -226.9881),
]
