"""Keeping what a visitor has opened in the address."""

from dataclasses import replace
from typing import Any

from ..figures.details import Details
from ..shell.view import View


def follow_details(view: View[Any, Any], details: Details, name: str, opened: Any, closed: Any) -> None:
    """The field `name` is `opened` while these details are open. The view must count it as played."""

    def record(_attribute: str, _old: bool, is_open: bool) -> None:
        if is_open != (getattr(view.state, name) == opened):
            view.store.put(replace(view.state, **{name: opened if is_open else closed}))

    details.button.on_change("active", record)
