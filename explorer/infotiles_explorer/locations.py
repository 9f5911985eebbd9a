"""Where the assets are: inside the package in a wheel, and at the top of a checkout."""

from pathlib import Path

_CHECKOUT = Path(__file__).parents[2]
ASSETS = (
    _CHECKOUT / "assets"
    if (_CHECKOUT / "explorer" / "main.py").exists()
    else Path(__file__).parent / "assets"
)
