"""From verdicts to a result: its warnings, its files, its report, and the gate between two results."""
