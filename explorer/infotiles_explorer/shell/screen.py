"""A view, opened at an address for one visitor."""

from collections.abc import Mapping, Sequence
from typing import Any

import infotiles as it

from ..runtime.state import Store
from .alone import Alone
from .downloads import DownloadMenu, stem_of
from .layout import Controls, embedded_column, main_column, sidebar
from .messages import Messages
from .view import View
from .work import Work


class Screen:
    def __init__(
        self,
        kind: type[View[Any, Any]],
        served: Mapping[str, it.Signals],
        query: Mapping[str, str],
        problems: Sequence[str] = (),
        embedded: Sequence[str] | None = None,
    ) -> None:
        """In a lesson's frame there is no question and no sidebar, and `embedded` names the controls."""
        schema = kind.schema(served)
        read = schema.opened if embedded is None else schema.read
        state, faults = read({**kind.implied(query), **query})
        self.question, self.store, self.messages = kind.question, Store(schema, state), Messages()
        self.messages.say(" ".join([*problems, *faults]))
        self.view = view = kind(self.store, self.messages.say)
        self.controls = Controls(view)
        self.work = Work(view, self.messages, self.controls.hide_unused)
        self.alone = Alone(query, stem_of(view), self.messages.say)
        self.messages.line.object.tags = [self.alone.address]
        body = view.recorder.above(self.work.body) if view.recorder else self.work.body
        if embedded is None:
            downloads = DownloadMenu(view, self.work.worker, self.messages)
            self.sidebar = sidebar(view, self.controls, downloads.layout)
            reading = [view.reader.open()] if view.reader else []
            self.main = main_column(kind.question, self.messages, reading, body)
        else:
            names = [name for name in (*view.in_sight, *view.under_more) if name in embedded]
            self.sidebar, self.main = None, embedded_column(self.controls, names, self.messages, body)
