"""The library calls that a state of the bank view stands for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import infotiles as it
from infotiles.frontend.nodes import Node
from infotiles.frontend.runtime import cached_property

from ...reports.recordings import names_in
from ...runtime.results import Results
from ...runtime.settings import numbers_in
from ...runtime.steps import Step, call, given
from ...shell.recorder.takes import read_recorded
from ..reading import FRAMING
from . import handmade
from .picker import picked_in
from .state import MAX_DEPTH, BankState

MAX_PLANTED = 4


@dataclass(frozen=True)
class BankSteps:
    """Some steps depend on the values of others, so this is used only where a view may compute."""

    state: BankState
    results: Results

    @cached_property
    def all_classes(self) -> Step[it.Signals]:
        """With every class, and the true labels."""
        state = self.state
        if state.data == "own" and state.served:
            return state.served.named("source")
        if state.data == "upload":
            source = state.read_upload(it.read_signals, **state.options(*FRAMING))
        elif state.data == "record":
            source = read_recorded(state.recorded)
        elif state.data == "planted":
            bands = _bands_in(state.planted)
            source = call(
                it.datasets.planted_bands,
                bands,
                state.amplitude,
                rng=state.seed,
                wavelet=state.planting_wavelet,
            )
        else:
            source = call(
                getattr(it.datasets, state.data), **{} if state.data == "textures" else {"rng": state.seed}
            )
        return source.kept("source", shared=True).named("source")

    @cached_property
    def class_names(self) -> list[str]:
        table = call(it.Signals.summary, self.all_classes).kept("summary", shared=True)
        return [str(name) for name in self.results.of(table).index]

    @cached_property
    def picked(self) -> list[str]:
        """Empty if all classes are compared."""
        names = picked_in(self.state.classes, self.class_names) if self.state.classes else []
        if not set(names) <= set(self.class_names):
            self.results.of(call(it.Signals.only, self.all_classes, names))  # It says which is unknown.
        return names

    @cached_property
    def source(self) -> Step[it.Signals]:
        """With the classes that the visitor has picked, and the true labels."""
        if len(self.picked) == 1:
            raise it.InputError(
                f"Only the class “{self.picked[0][:40]}” is picked, and it takes two to tell apart. Add "
                "another to “Only these classes”, or clear it"
            )
        if not self.picked:
            return self.all_classes
        return call(it.Signals.only, self.all_classes, self.picked).named("picked")

    @cached_property
    def excluded(self) -> list[str]:
        """Those that are gone already, because others were picked, are not listed."""
        names = names_in(self.state.exclude, self.class_names) if self.state.exclude else []
        return [name for name in names if not self.picked or name in self.picked]

    @cached_property
    def included(self) -> Step[it.Signals]:
        """Without the classes that are left out."""
        return (
            call(it.Signals.without, self.source, self.excluded).named("included")
            if self.excluded
            else self.source
        )

    @cached_property
    def signals(self) -> Step[it.Signals]:
        state, signals = self.state, self.included
        if state.shuffle:
            labels = call(
                it.shuffle_runs, signals.attribute("labels"), signals.attribute("recordings"), state.seed
            )
            signals = call(replace, signals, labels=labels)
        return signals.named("signals")

    @cached_property
    def analysis(self) -> Step[it.BandAnalysis]:
        return self._analysis(self.state.criterion_of_gains)

    @cached_property
    def loudness(self) -> bool:
        """Whether it counts. Every criterion decides that alike, so the quickest is asked."""
        if self.state.loudness == "auto":
            return self.results.of(self._analysis("cmi")).loudness
        return self.state.loudness == "true"

    @cached_property
    def path(self) -> Step[it.PruningPath]:
        return call(it.pruning_path, self.analysis.attribute("gains"), self.state.penalty).named("path")

    @cached_property
    def tree(self) -> Step[list[Node]]:
        """The leaves at which the tree's player stands."""
        state = self.state
        if state.mode == "size":
            size = min(state.k, len(self.results.of(self.path).scores))
            return call(it.PruningPath.of_size, self.path, size).named("tree")
        lam = (
            call(it.BandAnalysis.opening_lambda, self.analysis, state.penalty)
            if state.lam is None
            else state.lam
        )
        return call(it.PruningPath.at, self.path, lam).named("tree")

    @cached_property
    def study(self) -> Step[it.BankStudy]:
        return self._study(self.state.wavelet, self.state.window).named("study")

    @cached_property
    def choice(self) -> tuple[str, int | str | list[Node]]:
        """The criterion and `n_bands` of the bank on show: the tree's, the visitor's own, or a size's."""
        state, of = self.state, self.results.of
        if state.tab == "tree":
            return state.criterion_of_gains, len(of(self.tree))
        if state.splits:
            return state.criterion, handmade.leaves_in(state.splits, of(self.study).depth)
        if state.bands == "cv":
            return state.criterion, "cv"
        if state.bands == "tree" and state.mode == "lambda":
            return state.criterion, len(of(self.tree))
        return state.criterion, min(
            state.k if state.bands == "tree" else int(state.bands), 2 ** of(self.study).depth
        )

    @cached_property
    def start(self) -> handmade.Start | None:
        """The bank with which the edits began, or with which they would begin now."""
        if self.state.splits:
            return handmade.start_in(self.state.start, self.results.of(self.study).depth)
        criterion, n_bands = self.choice
        assert not isinstance(n_bands, list)
        return handmade.Start(criterion, n_bands, self.settings)

    @property
    def settings(self) -> str:
        """It changes with anything that bears on a given bank's accuracy."""
        return handmade.fingerprint(self.study.key)

    @cached_property
    def bank(self) -> Step[it.FilterBank]:
        return call(it.BankStudy.bank, self.study, *self.choice).named("bank")

    @property
    def leaves(self) -> Step[list[Node]]:
        return self.bank.attribute("bands_")

    @property
    def score(self) -> Step[str]:
        return self.score_of(self.leaves)

    @property
    def accuracy(self) -> Step[it.Accuracy]:
        return self.accuracy_of(*self.choice)

    def score_of(self, leaves: Step[list[Node]]) -> Step[str]:
        return call(format, call(it.BandAnalysis.score, self.analysis, leaves), ".3g")

    def accuracy_of(self, criterion: str, n_bands: int | str | list[Node]) -> Step[it.Accuracy]:
        accuracy = call(it.BankStudy.accuracy, self.study, criterion, n_bands)
        return accuracy.kept("accuracy", 16, shared=True).named("accuracy")

    def information_of(self, size: int) -> Step[float]:
        """What the tree's bands tell together. A mixture would be too slow to follow the player."""
        study = BankSteps(replace(self.state, classifier="gaussian"), self.results).study
        information = call(it.BankStudy.information, study, self.state.criterion_of_gains, size)
        return information.kept("information", 2**MAX_DEPTH, shared=True)

    def accuracy_under(self, wavelet: str, window: str) -> Step[float]:
        """Of as many bands, on the same signals and folds, with another transform."""
        size = len(self.results.of(self.leaves))
        accuracy = call(it.BankStudy.accuracy, self._study(wavelet, window), self.state.criterion, size)
        return accuracy.attribute("per_frame").kept("comparison", 100, shared=True)

    def readings(self) -> dict[str, Step[Any]]:
        """What a script prints of the bank on show."""
        names: Step[list[str]] = call(list, call(it.FilterBank.get_feature_names_out, self.bank))
        return {"Signals": self.signals, "Bands": names, "Held out": self.accuracy}

    def _analysis(self, criterion: str) -> Step[it.BandAnalysis]:
        state = self.state
        loudness = {"auto": "auto", "true": True, "false": False}[state.loudness]
        options = self._transform(state.wavelet, state.window) | {
            "criterion": criterion,
            "loudness": loudness,
        }
        analysis = call(it.analyse_bands, self.signals, **options, rng=state.seed)
        return analysis.kept("analysis", 4, shared=True).named("analysis")

    def _study(self, wavelet: str, window: str) -> Step[it.BankStudy]:
        model: dict[str, Any] = {} if self.loudness else {"loudness": False}
        if self.state.classifier == "mixture":
            model["classifier"] = call(it.ClassMixtures)
        return call(
            it.BankStudy, self.signals, **self._transform(wavelet, window), **model, cv=self.state.folds
        )

    def _transform(self, wavelet: str, window: str) -> dict[str, Any]:
        return {"wavelet": wavelet, "depth": self.state.depth, "window": None if window == "none" else window}


def served_signals(name: str, signals: it.Signals) -> Step[it.Signals]:
    reading: Mapping[str, Any] = getattr(signals, "reading", {})
    code = call(it.read_signals, name, **reading).key
    return given(signals, code, f"served {id(signals)}", is_upload=False)


def _bands_in(text: str) -> list[tuple[float, float]]:
    try:
        edges = numbers_in("planted", re.sub(r"(?i)[-–]|to|hz", " ", text), 2 * MAX_PLANTED)
        return list(zip(edges[::2], edges[1::2], strict=True))
    except ValueError as error:
        raise it.InputError(
            f"planted must be 1 to {MAX_PLANTED} bands in Hz, such as 500-750, 2000-2500, not “{text}”"
        ) from error
