"""Build the book from the chapters, with its explorer, slides and handouts."""
