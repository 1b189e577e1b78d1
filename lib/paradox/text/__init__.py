"""Read lines and tables; normalise and tokenise sentences."""
