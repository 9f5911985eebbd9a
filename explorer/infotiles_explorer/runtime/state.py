"""A view's state: a frozen dataclass, how it is written in a URL, and who hears when it is replaced."""

from collections.abc import Callable, Mapping
from dataclasses import fields, replace
from typing import Any, Generic, TypeVar, get_type_hints

import infotiles as it

from .settings import MAX_TEXT, Setting

State = TypeVar("State", bound=Any)


class Schema(Generic[State]):
    """The fields that are annotated with a Setting. Others, such as an upload, never enter a URL."""

    def __init__(self, defaults: State, opening: Mapping[str, str] = {}, /, **overrides: Setting) -> None:
        """An address with none of these keys stands for `opening`. Stored links need the defaults kept."""
        self.opening = opening
        self.defaults, hints = defaults, get_type_hints(type(defaults), include_extras=True)
        self.settings: dict[str, Setting] = {
            name: hint.__metadata__[0] for name, hint in hints.items() if hasattr(hint, "__metadata__")
        } | overrides

    def checked(self, name: str, value: Any) -> Any:
        if value is None and getattr(self.defaults, name) is None:
            return None
        try:
            return self.settings[name].checked(value)
        except ValueError as error:
            raise self._refusal(name, value) from error

    def read(self, query: Mapping[str, str]) -> tuple[State, list[str]]:
        """The state, and what was wrong. Each key is taken by itself, so that a bad one costs no other."""
        values, problems = {}, []
        for name, setting in self.settings.items():
            if name in query:
                try:
                    if len(query[name]) > MAX_TEXT:
                        raise ValueError
                    values[name] = setting.checked(setting.parsed(query[name]))
                except (KeyError, ValueError):
                    problems.append(f"{self._refusal(name, query[name])}, so the default is used.")
        return replace(self.defaults, **values), problems

    def opened(self, query: Mapping[str, str]) -> tuple[State, list[str]]:
        """As `read`, for the address at which a visitor arrives."""
        return self.read(query if query.keys() & self.settings.keys() else self.opening)

    def query(self, state: State) -> dict[str, str]:
        """The values that differ from the defaults. If none does, those that the opening would replace."""
        names = [name for name in self.settings if getattr(state, name) != getattr(self.defaults, name)]
        return {name: self.settings[name].written(getattr(state, name)) for name in names or self.opening}

    def _refusal(self, name: str, value: Any) -> it.InputError:
        given = "empty" if value in (None, "") else f"“{str(value)[:40]}”"
        return it.InputError(f"{name} must be {self.settings[name].expected}, not {given}")


class Store(Generic[State]):
    """Holds the one current state. Work that runs meanwhile keeps the state that it began with."""

    def __init__(self, schema: Schema[State], state: State) -> None:
        self.schema, self.state = schema, state
        self._watchers: list[Callable[[set[str]], None]] = []

    def put(self, state: State) -> None:
        """Every watcher is told which fields differ, even if none does."""
        before, self.state = self.state, state
        names = (field.name for field in fields(state))
        changed = {name for name in names if getattr(state, name) != getattr(before, name)}
        for watcher in self._watchers:
            watcher(changed)

    def watch(self, watcher: Callable[[set[str]], None]) -> None:
        self._watchers.append(watcher)

    def follow(self, name: str, report: Callable[[Any], None]) -> None:
        """Report each new value of one field."""
        self.watch(lambda changed: report(getattr(self.state, name)) if name in changed else None)

    def query(self) -> dict[str, str]:
        return self.schema.query(self.state)
