"""Join suites, systems and scoring; hold the recorded and the published results."""
