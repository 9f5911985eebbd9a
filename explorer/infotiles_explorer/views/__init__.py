"""The views, under the names that `?view=` takes, in the order of the navigation."""

from typing import Any

from ..shell.view import View
from .bank.view import BankView
from .cells.view import CellsView
from .manifolds import ManifoldsView
from .table.view import TableView
from .tiles.view import TilesView
from .tradeoff import TradeoffView
from .trajectories.view import TrajectoriesView

VIEWS: dict[str, type[View[Any, Any]]] = {
    "bank": BankView,
    "tiles": TilesView,
    "table": TableView,
    "cells": CellsView,
    "trajectories": TrajectoriesView,
    "tradeoff": TradeoffView,
    "manifolds": ManifoldsView,
}
