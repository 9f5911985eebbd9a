"""?view=bank"""

from .view import BankView

__all__ = ["BankView"]
