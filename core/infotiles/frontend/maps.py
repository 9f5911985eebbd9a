"""The choices that a map offers, and a map step by step."""

from ..embedding.geometry import TSNE_CAUTION
from ..embedding.grids import BINNINGS
from ..embedding.maps import unfolding_map
from ..embedding.pairs import Pair

__all__ = ["BINNINGS", "TSNE_CAUTION", "Pair", "unfolding_map"]
