"""Drive papermill and Jupyter Book, and serve the chapters."""
