"""Tilings of a space by boxes, grown from a sample."""
