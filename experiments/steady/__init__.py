"""The locality loss: its tuning, its runs and their records."""
