"""Figures of the three questions to a table."""
