"""Taking a view's uploads, reading them, and saying how that went."""

from collections.abc import Callable, Iterator, Sequence
from typing import TYPE_CHECKING, Any, Generic, TypeVar

import panel as pn

import infotiles as it

from ...runtime.files import File
from ...runtime.steps import Step
from ..upload import Upload
from .findings import Finding, failure, named_in, understood
from .panel import ReadingPanel
from .state import UploadState

if TYPE_CHECKING:
    from ..view import View

State = TypeVar("State", bound=UploadState)


class Reader(Generic[State]):
    """A view whose state is an UploadState sets its `reader` to one of these, and the shell does the rest.

    New files are read with no options, unless those were given before the first upload. The choices that were
    made on the last data are dropped only once the new files have been read, so a failure costs no work.
    """

    def __init__(
        self,
        view: "View[State, Any]",
        label: str,
        most_megabytes: int,
        steps: Callable[[State], Sequence[Step[Any]]],
        several: bool = False,
        in_sight: Sequence[str] = (),
        arranged: Callable[[State], State] = lambda state: state,
    ) -> None:
        """`steps` gives the view's own kept step that reads the files, or one for each file.

        The options `in_sight` are always offered. `arranged` adapts the state to new files, or refuses them.
        """
        self._view, self._steps, self._in_sight, self._arranged = view, steps, in_sight, arranged
        self.upload = Upload(label, (), most_megabytes, view.results.memory, self.receive, view.say, several)
        self._layout: pn.Column | None = None
        self._panel: ReadingPanel | None = None
        self._finding, self._wanted = Finding("", ""), set(in_sight)
        self._is_shown, self._columns = False, frozenset[str]()
        self._read: int | None = None
        """The serial number of the upload that the page's results come from."""
        self._first: State | None = None
        """The state that awaited the first upload, until one has been read."""
        self._before: State | None = None
        """The state that the files interrupted, until they have been read."""
        view.store.watch(self._follow)

    def is_pending_for(self, state: State) -> bool:
        """Whether `state` returns to the data that an unread upload interrupted."""
        name = state.upload_choice[0]
        return self._before is not None and getattr(state, name) == getattr(self._before, name)

    def open(self) -> pn.Column:
        """What stands over the view's figure."""
        self._layout = pn.Column(sizing_mode="stretch_width")
        self._show()
        return self._layout

    def receive(self, files: tuple[File, ...]) -> None:
        view, state = self._view, self._view.state
        first = self._first if state.files else state
        try:
            arranged = self._arranged(state.with_upload(files, first or view.store.schema.defaults))
        except it.InputError as error:
            view.say(f"{error}.")
            return
        if not state.uses_upload or not (first or self._before):
            self._before = state
        self._first = first
        view.go_to(arranged)

    def compute(self, state: State) -> Iterator[Finding]:
        """It goes before the view's own, and yields only what is not yet on show."""
        if self._is_shown or not (state.uses_upload and state.files):
            return
        results = self._view.results
        if self._read != (serial := state.files[0].serial):
            self._read = serial
            results.forget_uploads()
        try:
            with results.memory.counting():
                finding = understood(state, self._steps(state), results)
        except Exception as error:
            with results.memory.counting():
                finding = failure(state, str(error))
            yield finding
            raise
        yield finding

    def draw(self, finding: Finding) -> None:
        self._finding, self._is_shown = finding, not finding.has_failed
        self.offer(*finding.doubts)
        if finding.has_failed:
            return
        # Another sheet or header can bring other columns, and then it is as good as a new file.
        is_new = self._before or not (self._first or finding.columns == self._columns)
        self._first, self._before, self._columns = None, None, finding.columns
        if is_new and (fresh := self._view.state.for_new_data()) != self._view.state:
            self._view.store.put(fresh)

    def offer(self, *messages: str) -> None:
        """Bring into sight the controls that these name. They stay until the next upload."""
        self._wanted.update(*(named_in(message, self._view.state.reading) for message in messages))
        self._show()

    def go_back(self, state: State | None = None) -> None:
        """Give up an unread upload, for this state or else the one that it interrupted."""
        state, self._before = state or self._before, None
        if state:
            self._view.go_to(state)

    def _follow(self, changed: set[str]) -> None:
        state = self._view.state
        if "files" in changed:
            self._finding, self._wanted = Finding("", ""), set(self._in_sight)
        if changed & {"files", state.upload_choice[0], *state.reading}:
            # The preview stays meanwhile, so that the controls beside it do not jump.
            self._finding, self._is_shown = self._finding._replace(line="Reading…" * bool(state.files)), False
            self._wanted |= set() if "files" in changed else changed
            self._show()

    def _show(self) -> None:
        view, layout = self._view, self._layout
        if layout is None:
            return
        layout.visible = view.state.uses_upload
        if layout.visible:
            # Most visitors upload nothing, and their pages need not build its controls.
            panel = self._panel = self._panel or ReadingPanel(view.store, view.change, self.go_back)
            panel.show(self._finding, self._wanted, self._finding.has_failed and bool(self._before))
            if not layout.objects:
                layout.append(panel.layout)
