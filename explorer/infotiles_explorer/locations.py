"""Where the assets and the manual are: inside the package in a wheel, and at the top of a checkout."""

from pathlib import Path

_CHECKOUT = Path(__file__).parents[2]
_TOP = _CHECKOUT if (_CHECKOUT / "explorer" / "main.py").exists() else Path(__file__).parent
ASSETS, DOCS = _TOP / "assets", _TOP / "docs"
