"""Heavy libraries, which are installed only by those who need them."""

from importlib import import_module
from types import ModuleType

from .errors import InputError


def optional_module(module: str, extra: str, needed_by: str) -> ModuleType:
    """The module, or an error that names the extra which brings it."""
    try:
        return import_module(module)
    except ImportError as error:
        raise InputError(
            f"{needed_by} needs {module.split('.')[0]}: pip install 'infotiles[{extra}]'"
        ) from error
