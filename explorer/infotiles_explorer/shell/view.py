"""What a view must provide. The shell gives it a layout, messages, a worker and downloads."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

from bokeh.models import LayoutDOM

import infotiles as it

from ..figures.player import Player
from ..runtime.progress import Progress
from ..runtime.results import Results
from ..runtime.state import Schema, State, Store
from ..runtime.steps import Recipe
from .reader.reader import Reader
from .recorder.recorder import Recorder
from .upload import Upload

Scene = TypeVar("Scene")


@dataclass(frozen=True)
class Download(Generic[State]):
    label: str
    file_name: str
    make: Callable[[State], str | bytes]
    """It runs in a thread, but never while the view computes."""
    tag: Callable[[State], str] | None = None
    """What ends the file's stem, where unlike files would share a name. It runs as `make` does."""

    def name_for(self, state: State) -> str:
        return self.file_name.replace(".", f"-{self.tag(state)}.", 1) if self.tag else self.file_name


class View(Generic[State, Scene]):
    """Everything that a view shows or hands out is a function of one State.

    `compute` turns the state into Scenes, and `draw` puts one on the page. `recipe` gives the CSV and the
    script. Both take their numbers from the same steps, through `results`.
    """

    question: ClassVar[str]
    defaults: ClassVar[Any]
    """The state that an address with no keys gives."""
    in_sight: ClassVar[tuple[str, ...]]
    under_more: ClassVar[tuple[str, ...]] = ()
    need_input: ClassVar[frozenset[str]] = frozenset({"upload", "record"})
    """Options that show nothing without a visitor's files or voice, and so are left out of a lesson."""

    body: Any
    """What stands under the question. A subclass sets it when it is built."""
    reader: Reader[Any] | None = None
    """It takes tables or signals, and has an upload of its own."""
    upload: Upload | None = None
    recorder: Recorder | None = None

    def __init__(self, store: Store[State], say: Callable[[str], None]) -> None:
        self.store, self.say = store, say
        self.results = Results()
        self.players: list[tuple[Player, str, Callable[[float], Any]]] = []
        """What `follow` was given."""

    @classmethod
    def schema(cls, served: Mapping[str, it.Signals]) -> Schema[State]:
        """`served` holds the operator's own signals, by name."""
        return Schema(cls.defaults)

    @classmethod
    def implied(cls, query: Mapping[str, str]) -> dict[str, str]:
        """Keys that an address need not state, because its others imply them."""
        return {}

    @classmethod
    def panels(cls, state: State) -> Mapping[str, str]:
        """From the names by which a lesson asks for parts of `figure`, to those of their Bokeh models."""
        return {}

    def compute(self, state: State) -> Iterator[Scene | Progress | None]:
        """A generator that runs in a thread, so it must not touch the page.

        It can be cancelled where it yields, and at the library's checkpoints. Long work yields its Progress.
        """
        raise NotImplementedError

    def draw(self, scene: Scene) -> None:
        """Players are placed by `self.state`, since they may have moved while the scene was computed."""
        raise NotImplementedError

    def recipe(self, state: State) -> Recipe:
        raise NotImplementedError

    def figure(self, state: State) -> LayoutDOM:
        """A new figure that belongs to no page, to be saved."""
        raise NotImplementedError

    def other_downloads(self) -> list[Download[State]]:
        return []

    def played(self, state: State) -> set[str]:
        """Fields that a player in sight applies in the browser, so that nothing need be computed."""
        return set()

    def unused(self, state: State) -> set[str]:
        """Fields that have no effect in this state, and whose controls are hidden."""
        return set()

    def adjusted(self, state: State, changed: str) -> State:
        """The state with whatever else must change when the visitor has changed this field."""
        return state

    @property
    def state(self) -> State:
        return self.store.state

    def last_scene(self, state: State) -> Scene:
        *_, scene = self.compute(state)
        assert scene is not None
        assert not isinstance(scene, Progress)
        return scene

    def change(self, name: str, value: Any) -> None:
        """Apply a visitor's input to one control, or say what is wrong with it."""
        try:
            value = self.store.schema.checked(name, value)
        except it.InputError as error:
            self.say(f"{error}.")
        else:
            if value != getattr(self.state, name):
                self.go_to(self.adjusted(replace(self.state, **{name: value}), name))

    def go_to(self, state: State) -> None:
        """It computes again even if the state is the same."""
        self.say("")
        self.store.put(state)

    def follow(self, player: Player, name: str, value_at: Callable[[float], Any]) -> None:
        """Keep a field of the state in step with a slider that the browser moves."""

        def record(_attribute: str, _old: float, position: float) -> None:
            if position != player.placed:
                player.placed = None
                if (value := self.store.schema.checked(name, value_at(position))) != getattr(
                    self.state, name
                ):
                    self.store.put(replace(self.state, **{name: value}))

        player.slider.on_change("value", record)
        self.players.append((player, name, value_at))
