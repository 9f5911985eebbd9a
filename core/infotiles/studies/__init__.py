"""Estimates followed over growing samples and repeated draws."""
