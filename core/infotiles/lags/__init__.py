"""Whether one series leads another."""
