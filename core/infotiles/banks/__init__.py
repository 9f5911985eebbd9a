"""Filter banks: choosing them, testing them, and using them."""
