"""Settings, results and panels that several pages have."""
