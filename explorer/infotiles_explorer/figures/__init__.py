"""Figures: results in, plots out. They know nothing of the page or the server."""
