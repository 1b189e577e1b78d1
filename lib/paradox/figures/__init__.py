"""Data frame in, seaborn figure or HTML table out."""
