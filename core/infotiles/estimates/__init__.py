"""Estimates of mutual information and divergence."""
