"""Where compiled kernels are kept."""

from .._support.compiling import cache_folder

__all__ = ["cache_folder"]
