"""What the course must know of a figure that runs wholly in the browser."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class HandsOn:
    """It is drawn by the script of its name in `assets/course/figures`."""

    question: str
    about: str
    """Markdown that tells how to use the figure, for the page on which it stands alone."""
    defaults: Any
    """A frozen dataclass whose fields are annotated with settings, like a view's state."""
    controls: tuple[str, ...]
    """The settings that can have a control. Alone, the figure shows them all."""
    panels: tuple[str, ...]
    constants: Callable[[], Any] = dict
    """JSON for the script. It is made on the server's event loop, so it must be quick and compile nothing."""
