"""Download, mirror, verify and cache public data."""
