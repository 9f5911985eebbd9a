"""What changed between two tables: whether anything did, in which columns, and where."""
