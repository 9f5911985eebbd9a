"""Wavelet-packet energies, and what splitting each band gains."""
