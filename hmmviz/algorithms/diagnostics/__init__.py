"""Is a model any good for its data? What its states are, what it forecasts, and what it leaves unexplained."""
