"""Bayes error against estimation error: why not keep everything (Silva 2008, chapter 2)."""
