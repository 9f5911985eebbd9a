"""?view=table"""
