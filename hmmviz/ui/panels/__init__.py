"""What each page shows, as panels for the chart component."""
