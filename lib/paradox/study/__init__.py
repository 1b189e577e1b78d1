"""This book's findings, and their records."""
