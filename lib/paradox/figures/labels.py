"""What a reader sees in place of the names in the files."""

LABELS = {
    "np": "NP → NP′",
    "vp": "VP → VP′",
    "s1_prime": "S1 → S1′",
    "s3": "S1 → S3",
    "sentence": "whole sentence",
    "synonym": "synonym only",
    "semi_natural": "semi-natural",
}


def label(name: object) -> str:
    return LABELS.get(str(name), str(name))
