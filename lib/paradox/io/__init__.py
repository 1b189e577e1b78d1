"""Files, downloads and pages: all that the package reads from outside, and writes."""
