"""A filter bank as a scikit-learn transformer."""

from numbers import Integral
from os import PathLike
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted, validate_data

from .._support.checks import file_path, number_between, whole_number
from .._support.errors import InputError, collected_warnings
from .._support.features import check_input_features
from .._support.labels import checked_labels, one_for_each
from .._support.threads import slices
from .._support.writing import replacing
from ..containers.signals import LazyFrames, Signals
from ..packets.energies import Window, energies_under
from ..packets.frequencies import band_edges, band_names, bands_frame
from ..packets.loudness import checked_loudness, make_shares
from ..packets.wavelets import stored_filters, warn_if_retired
from ..trees.leaves import checked_leaves
from ..trees.nodes import MAX_DEPTH, Node, node_count
from . import storage
from .features import log_energies
from .results import AccuracyCurve
from .search import BankSearch, Size

ENERGIES_AT_ONCE = 2**22


class FilterBank(TransformerMixin, BaseEstimator):
    """Turns frames into the log energies of the wavelet-packet bands that best tell their classes apart.

    It is a scikit-learn transformer. Frames have shape (n, samples) or (n, channels, samples).

    Parameters
    ----------
    n_bands : int, "cv" or list of (int, int), default "cv"
        The number of bands; or "cv" for the number that does best in cross-validation; or leaves
        ``(level, position)`` of your own.
    criterion : str, default "cmi"
        How the bands are chosen: by a criterion of `split_gains`; "joint", by how well all of them together
        classify; or without the labels, as "octave" or "uniform" bands.
    wavelet : str, default "db4"
        The name of an orthogonal wavelet of PyWavelets, such as "haar", "db4" or "sym8".
    depth : int or "auto", default "auto"
        How many times the spectrum is halved, which makes ``2**depth`` narrowest bands. "auto" is 6, or less
        for short frames. Frames are zero-padded to a multiple of ``2**depth``, with a DataWarning.
    window : str, tuple or array_like, optional
        A taper for each frame: a name that `scipy.signal.get_window` knows, or one weight per sample. By
        default there is none.
    sample_rate : float, optional
        The samples per second, for frequencies in Hz. Without it they are in cycles per sample.
    classifier : scikit-learn classifier, optional
        The classifier whose accuracy decides the size when `n_bands` is "cv". By default it is
        `ShrunkGaussian`, with a block for as many channels as fit in 128 features.
    cv : int, splitter or list of splits, default 5
        The number of folds, which keep each group together, or any splitter or list of splits that
        scikit-learn takes.
    loudness : bool, default True
        Whether a frame's loudness counts. If not, the features are the bands' shares of their frame's energy,
        so that a recording's gain changes nothing. "cmi" and "cmi-product" then score a split by what the
        balance of its halves tells, however loud the band is.

    Attributes
    ----------
    bands_ : list of (int, int)
        The leaves ``(level, position)``, from low to high.
    edges_ : numpy.ndarray
        Their frequencies, a row (low, high) for each.
    curve_ : AccuracyCurve or None
        The curve that chose their number, or None if the number was given or the bank was loaded.
    depth_ : int
        The depth of the packet tree.
    floor_ : float
        The least that an energy counts as, so that silence has a logarithm.
    baseline_apart_ : bool
        Whether a frame's mean goes wholly to the lowest band, as in `packet_energies`. `fit` turns it on
        if most of a channel's energy lies in its frames' means.
    frame_shape_ : tuple of int
        The shape of one frame: (samples,) or (channels, samples).
    n_features_in_ : int
        The first entry of `frame_shape_`.
    feature_names_in_ : numpy.ndarray
        The columns' names, only if `fit` was given a DataFrame with text headers.

    References
    ----------
    .. [1] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008, chapter 3.

    Examples
    --------
    >>> import infotiles as it
    >>> signals = it.datasets.vowels(per_class=5)
    >>> bank = it.FilterBank(3, "octave", depth=2, sample_rate=8000).fit(signals.frames, signals.labels)
    >>> bank.bands_
    [(2, 0), (2, 1), (1, 1)]
    """

    curve_: AccuracyCurve | None = None
    baseline_apart_: bool = False  # For pickles that lack it.
    loudness: bool = True  # Likewise.

    def __init__(
        self,
        n_bands: Size = "cv",
        criterion: str = "cmi",
        wavelet: str = "db4",
        depth: int | str = "auto",
        window: Window = None,
        sample_rate: float | None = None,
        classifier: Any = None,
        cv: Any = 5,
        *,
        loudness: bool = True,
    ) -> None:
        self.n_bands = n_bands
        self.criterion = criterion
        self.wavelet = wavelet
        self.depth = depth
        self.window = window
        self.sample_rate = sample_rate
        self.classifier = classifier
        self.cv = cv
        self.loudness = loudness

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Choose the bands on labelled frames.

        Parameters
        ----------
        X : array_like or LazyFrames
            The frames, of shape (n, samples) or (n, channels, samples).
        y : array_like
            The class of each frame.
        groups : array_like, optional
            The group of each frame, such as its recording or speaker, which folds keep together. Without it,
            each fold is a stretch of each class's frames, in the order given.

        Returns
        -------
        self
            The fitted bank.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.vowels(per_class=5)
        >>> it.FilterBank(2, depth=2).fit(signals.frames, signals.labels, signals.groups).bands_
        [(1, 0), (1, 1)]
        """
        if y is None:
            raise InputError("FilterBank requires y to be passed, but the target y is None")
        if self.sample_rate is not None:
            number_between("sample_rate", self.sample_rate, 0)
        frames = self._validated(X, fitting=True)
        members = np.arange(len(frames)) if groups is None else one_for_each("groups", groups, len(frames))
        signals = Signals(frames, checked_labels("y", y, len(frames)), members, members, None)
        settings = self.wavelet, self.depth, self.window, self.classifier, self.cv
        fitted_from(BankSearch(signals, *settings, loudness=self.loudness), self)
        return self

    def transform(self, X: Any) -> np.ndarray:
        """Compute the natural logarithm of each frame's energy in each band.

        Parameters
        ----------
        X : array_like or LazyFrames
            Frames of the shape that `fit` saw.

        Returns
        -------
        numpy.ndarray
            A row for each frame. There is a column for each band, from low to high, and channel after
            channel.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.vowels(per_class=5)
        >>> bank = it.FilterBank(3, "octave", depth=2, sample_rate=8000).fit(signals.frames, signals.labels)
        >>> bank.transform(signals.frames).shape
        (30, 3)
        """
        check_is_fitted(self)
        frames = self._validated(X, fitting=False)
        if frames.shape[1:] != self.frame_shape_:
            raise InputError(f"the bank is for frames of shape {self.frame_shape_}, not {frames.shape[1:]}")
        channels, nodes = int(np.prod(self.frame_shape_[:-1])), node_count(self.depth_)
        filters = stored_filters(self.wavelet)
        features = np.empty((len(frames), channels * len(self.bands_)))
        for part in slices(
            len(frames), max(1, ENERGIES_AT_ONCE // (channels * max(nodes, frames.shape[-1])))
        ):
            with collected_warnings():  # Padding was reported by `fit`.
                energies = energies_under(
                    filters, frames[part], self.depth_, self.window, self.baseline_apart_
                )
            by_channel = energies.reshape(-1, channels, nodes)
            if not self.loudness:
                make_shares(by_channel)
            features[part] = log_energies(by_channel, np.arange(len(energies)), self.bands_, self.floor_)
        return features

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Name the columns of `transform` by their frequencies, and by their channel if there are several.

        Parameters
        ----------
        input_features : array_like of str, optional
            The input's columns, as a pipeline passes them. They are only checked against those that `fit`
            saw.

        Returns
        -------
        numpy.ndarray of str
            A name for each column.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.vowels(per_class=5)
        >>> bank = it.FilterBank(3, "octave", depth=2, sample_rate=8000).fit(signals.frames, signals.labels)
        >>> bank.get_feature_names_out().tolist()
        ['0-1000 Hz', '1000-2000 Hz', '2000-4000 Hz']
        """
        check_is_fitted(self)
        check_input_features(self, input_features)
        names = band_names(self.bands_, self.sample_rate)
        if len(self.frame_shape_) > 1:
            names = [
                f"channel {number + 1}: {name}" for number in range(self.frame_shape_[0]) for name in names
            ]
        return np.array(names, object)

    def to_frame(self) -> pd.DataFrame:
        """List the bands in a table.

        Returns
        -------
        pandas.DataFrame
            A row for each band: its node, and its lowest and highest frequency.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.vowels(per_class=5)
        >>> bank = it.FilterBank(3, "octave", depth=2, sample_rate=8000).fit(signals.frames, signals.labels)
        >>> bank.to_frame()
           level  position     low    high
        0      2         0     0.0  1000.0
        1      2         1  1000.0  2000.0
        2      1         1  2000.0  4000.0
        """
        check_is_fitted(self)
        return bands_frame(self.bands_, self.sample_rate)

    def save(self, file: str | PathLike[str]) -> None:
        """Write the fitted bank as JSON, which `load` reads.

        Parameters
        ----------
        file : str or path-like
            The file to write. An older file of that name stays whole until the new one is.

        Examples
        --------
        >>> import tempfile
        >>> import infotiles as it
        >>> signals = it.datasets.vowels(per_class=5)
        >>> bank = it.FilterBank(3, "octave", depth=2, sample_rate=8000).fit(signals.frames, signals.labels)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     bank.save(f"{folder}/bank.json")
        ...     loaded = it.FilterBank.load(f"{folder}/bank.json")
        >>> loaded.bands_ == bank.bands_
        True
        """
        text = self.to_json()
        with replacing(file) as stream:
            stream.write(text)

    def to_json(self) -> str:
        """Give the text that `save` writes.

        A classifier or splitter is not kept: it served only to choose the size.

        Returns
        -------
        str
            The settings and the bands, as JSON.

        Examples
        --------
        >>> import infotiles as it
        >>> import json
        >>> signals = it.datasets.vowels(per_class=5)
        >>> bank = it.FilterBank(3, "octave", depth=2, sample_rate=8000).fit(signals.frames, signals.labels)
        >>> json.loads(bank.to_json())["bands"]
        [[2, 0], [2, 1], [1, 1]]
        """
        check_is_fitted(self)
        settings = self.get_params(deep=False) | {"classifier": None}
        if not isinstance(self.cv, Integral):
            settings["cv"] = 5
        fields = {
            "settings": {name: _plain(value) for name, value in settings.items()},
            "names": self.get_feature_names_out(),
            "bands": self.bands_,
            "depth": self.depth_,
            "floor": self.floor_,
            "baseline_apart": self.baseline_apart_,
            "frame_shape": self.frame_shape_,
            "columns": getattr(self, "feature_names_in_", None),
        }
        return storage.FORMAT.to_text({name: _plain(value) for name, value in fields.items()})

    @classmethod
    def load(cls, file: str | PathLike[str]) -> Self:
        """Read what `save` wrote. Nothing in the file is run.

        A bank from any release gives the features that it gave then. If its wavelet does not keep energy,
        there is a DataWarning.

        Parameters
        ----------
        file : str or path-like
            The JSON file.

        Returns
        -------
        FilterBank
            A fitted bank, ready for `transform`.

        Examples
        --------
        >>> import tempfile
        >>> import infotiles as it
        >>> signals = it.datasets.vowels(per_class=5)
        >>> bank = it.FilterBank(3, "octave", depth=2, sample_rate=8000).fit(signals.frames, signals.labels)
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     bank.save(f"{folder}/bank.json")
        ...     loaded = it.FilterBank.load(f"{folder}/bank.json")
        >>> loaded.transform(signals.frames).shape
        (30, 3)
        """
        path = file_path(file)
        fields = storage.read_fields(path)
        try:
            bank = cls(**fields["settings"])
            if isinstance(bank.window, list) and isinstance(bank.window[0], str):
                bank.window = tuple(bank.window)
            stored_filters(bank.wavelet)
            checked_loudness(bank.loudness)
            if not isinstance(fields["baseline_apart"], bool):
                raise InputError("baseline_apart must be true or false")
            bank.baseline_apart_ = fields["baseline_apart"]
            depth = whole_number("depth", fields["depth"], 1, MAX_DEPTH)
            shape = tuple(whole_number("frame_shape", size, 1) for size in fields["frame_shape"])
            bank._adopt(
                checked_leaves(fields["bands"], depth),
                depth,
                number_between("floor", fields["floor"], 0),
                shape,
            )
            if fields["columns"] is not None:
                bank.feature_names_in_ = np.array(fields["columns"], object).reshape(shape[0])
        except (LookupError, TypeError, ValueError) as error:
            raise InputError(f"{path.name} is damaged: {error}") from error
        warn_if_retired(bank.wavelet)
        return bank

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if "bands_" in state:
            warn_if_retired(self.wavelet)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.target_tags.required = tags.input_tags.three_d_array = True
        return tags

    def _adopt(self, bands: list[Node], depth: int, floor: float, frame_shape: tuple[int, ...]) -> None:
        self.bands_, self.depth_, self.floor_, self.frame_shape_ = bands, depth, floor, tuple(frame_shape)
        self.edges_ = band_edges(bands, self.sample_rate)
        self.n_features_in_ = frame_shape[0]

    def _validated(self, frames: Any, fitting: bool) -> np.ndarray | LazyFrames:
        if isinstance(frames, LazyFrames):
            if fitting:
                self.__dict__.pop("feature_names_in_", None)
            return frames
        least = 2 if fitting else 1
        try:
            return validate_data(
                self,
                frames,
                reset=fitting,
                allow_nd=True,
                ensure_min_features=least,
                ensure_min_samples=least,
            )
        except ValueError as error:
            raise InputError(str(error)) from error


def fitted_from(search: BankSearch, bank: FilterBank) -> FilterBank:
    """`bank`, with the bands that `search` finds for its criterion and size."""
    bands = search.bands(bank.criterion, bank.n_bands)
    bank._adopt(bands, search.depth, search.floor, search.signals.frames.shape[1:])
    bank.baseline_apart_ = search.baseline_apart
    bank.curve_ = search.curve(bank.criterion) if isinstance(bank.n_bands, str) else None
    return bank


def _plain(value: Any) -> Any:
    """With lists and Python's own numbers in place of tuples and NumPy's."""
    if hasattr(value, "tolist"):
        return value.tolist()
    return [_plain(part) for part in value] if isinstance(value, list | tuple) else value
