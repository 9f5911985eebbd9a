"""Tests of independence that allow for conditions, and for the memory of series."""
