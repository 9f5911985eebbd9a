"""From labelled signals to all that describes their bands, in one result."""

import math
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from .._support.checks import Seed, generator, one_of
from .._support.errors import collected_warnings, warn
from .._support.hosting import checkpoint
from .._support.labels import group_codes
from ..containers.signals import Signals, require_signals
from ..partitions.tables import entropy
from ..trees.leaves import checked_leaves, splits_of
from ..trees.nodes import Node, ancestors_of, depth_of, nodes_to
from ..trees.pruning import pruning_path
from .baselines import has_baseline
from .energies import Window, packet_energies
from .frequencies import bands_frame
from .gains import BLIND_TO_LABELS, CRITERIA, frame_classes, gains_on
from .loudness import NEARLY_ALL, checked_loudness, hides_splits, make_shares, told_alone
from .shuffling import SHUFFLES, floor_of, run_starts, shuffle_runs
from .silence import energy_floor

READABLE_SIZES = (5, 12)
# With fewer runs to shuffle, many real gains may lie under the noise floor.
ENOUGH_RUNS = 1000


@dataclass(frozen=True, eq=False, repr=False)
class BandAnalysis:
    """Gains of every split, and the classes' energies that explain them.

    `analyse_bands` gives one. Energies are in dB, and are those of the mean over channels.

    Attributes
    ----------
    criterion : str
        How the gains were measured; see `split_gains`.
    gains : numpy.ndarray
        The gain of each internal node. Node (l, j) is at ``2**l - 1 + j``.
    noise_floor : float
        The highest gain in 19 shuffles of the labels, so that the best gain of meaningless labels beats it
        one time in 20. It is NaN for "energy", which ignores the labels.
    sample_rate : float or None
        The samples per second, if known.
    classes : numpy.ndarray
        The classes, in sorted order.
    counts : numpy.ndarray
        The frames in each class.
    spectra : numpy.ndarray
        Each class's mean energy in each of the narrowest bands, of shape (classes, bands).
    quartiles : numpy.ndarray
        Shape (classes, 3, nodes): the lower quartile, median and upper quartile of each node's energy.
    notes : tuple of str
        What was done to the data, and every warning.
    loudness : bool
        Whether loudness counted. If not, energies are shares of their frame's.
    whole : float
        What a frame's whole energy tells about the class, in nats, whether or not loudness counted.
    whole_floor : float
        The highest `whole` in the shuffles.
    entropy : float
        The entropy of the class in nats, which is all that there is to tell.
    alone : numpy.ndarray
        What each node's energy tells by itself, in nats, with the narrowest bands too. Without loudness, the
        energy is taken over that of its frame's median narrowest band.
    alone_floor : float
        The highest `alone` of any node in the shuffles.
    loudness_hides : bool
        Whether some band's halves clearly differ by class, though its own energy tells so much that "cmi"
        finds little to gain in them. Ignoring loudness then shows where the classes differ.
    runs : int
        The stretches of one label in one recording, among which labels are shuffled.

    Examples
    --------
    >>> import infotiles as it
    >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
    >>> analysis = it.analyse_bands(signals, depth=2)
    >>> analysis.classes.tolist()
    ['0–1000 Hz', 'plain']
    >>> analysis.spectra.round()
    array([[31., 21., 21., 21.],
           [21., 21., 21., 21.]])
    """

    criterion: str
    gains: np.ndarray
    noise_floor: float
    sample_rate: float | None
    classes: np.ndarray
    counts: np.ndarray
    spectra: np.ndarray
    quartiles: np.ndarray
    notes: tuple[str, ...]
    _: KW_ONLY
    loudness: bool = True
    whole: float = math.nan
    whole_floor: float = math.nan
    entropy: float = math.nan
    alone: np.ndarray = field(default_factory=lambda: np.empty(0))
    alone_floor: float = math.nan
    loudness_hides: bool = False
    runs: int = 0

    @property
    def is_saturated(self) -> bool:
        """Whether the whole energy tells nine tenths of the entropy or more, which leaves little to gain."""
        return self.whole >= NEARLY_ALL * self.entropy

    @property
    def is_doubtful(self) -> bool:
        """Whether no split beats twice the noise floor, and no band by itself beats its own floor."""
        is_faint = self.gains.max() <= 2 * self.noise_floor
        return bool(is_faint and self.alone.max(initial=-np.inf) <= self.alone_floor)

    @property
    def depth(self) -> int:
        """The number of times that the spectrum was halved."""
        return depth_of(self.quartiles.shape[-1])

    def opening_lambda(self, penalty: str = "linear") -> float:
        """Suggest a λ for a tree of readable size, without the splits that noise could explain.

        The tree has as near to between 5 and 12 bands as λ allows, since a few long recordings can raise the
        noise floor above every split. With 1,000 `runs` or more it may have fewer, and it is the root alone
        if no split beats the floor, or if the result `is_doubtful`.

        Parameters
        ----------
        penalty : {"linear", "sqrt", "log", "quadratic"}, default "linear"
            The penalty that λ will weigh; see `pruning_path`.

        Returns
        -------
        float
            A λ for `PruningPath.at`.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
        >>> analysis = it.analyse_bands(signals, depth=2)
        >>> it.pruning_path(analysis.gains).at(analysis.opening_lambda())
        [(2, 0), (2, 1), (1, 1)]
        """
        path, (fewest, most) = pruning_path(self.gains, penalty), READABLE_SIZES
        floor = max(self.noise_floor, 0) if self.criterion == "cmi" else 0
        wanted = len(pruning_path(self.gains).at(floor))
        if self.runs >= ENOUGH_RUNS and not math.isnan(self.noise_floor):
            nodes = nodes_to(self.depth - 1)
            passed = [nodes[column] for column in np.flatnonzero(self.gains > self.noise_floor)]
            if not passed or self.is_doubtful:
                wanted = 1
            elif wanted == 1:  # A faint band may pass, and yet not pay for the splits above it.
                wanted = 1 + len({each for node in passed for each in (*ancestors_of(node), node)})
            fewest = 1
        wanted = min(max(wanted, fewest), most)
        misfit = np.where((path.sizes > 1) | (wanted == 1), np.abs(np.log(path.sizes / wanted)), np.inf)
        return float(path.typical_lambdas[misfit.argmin()])

    def score(self, bands: Sequence[Node]) -> float:
        """Add up the gains of the splits that make a bank.

        Parameters
        ----------
        bands : sequence of (int, int)
            The bank's leaves ``(level, position)``, which must cover the spectrum once.

        Returns
        -------
        float
            The sum of the gains.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
        >>> analysis = it.analyse_bands(signals, depth=2)
        >>> round(analysis.score([(1, 0), (1, 1)]), 2)
        0.68
        """
        return float(self.gains[splits_of(checked_leaves(bands, self.depth))].sum())

    def to_frame(self, bands: Sequence[Node] | None = None) -> pd.DataFrame:
        """List the splits in a table.

        Parameters
        ----------
        bands : sequence of (int, int), optional
            The leaves of a bank. If they are given, a column `kept` marks the splits that make it.

        Returns
        -------
        pandas.DataFrame
            A row for each split, with its node, its band's frequencies and its gain.

        Examples
        --------
        >>> import infotiles as it
        >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
        >>> analysis = it.analyse_bands(signals, depth=2)
        >>> analysis.to_frame([(1, 0), (1, 1)]).round(2)
           level  position     low    high  gain   kept
        0      0         0     0.0  4000.0  0.68   True
        1      1         0     0.0  2000.0  0.68  False
        2      1         1  2000.0  4000.0 -0.01  False
        """
        table = bands_frame(nodes_to(self.depth - 1), self.sample_rate).assign(gain=self.gains)
        if bands is None:
            return table
        return table.assign(kept=table.index.isin(splits_of(checked_leaves(bands, self.depth))))

    def __repr__(self) -> str:
        floor = "" if math.isnan(self.noise_floor) else f", noise floor {self.noise_floor:.3g}"
        return (
            f"BandAnalysis({self.criterion!r}, {len(self.classes)} classes, depth {self.depth}, "
            f"highest gain {self.gains.max():.3g}{floor}{'' if self.loudness else ', loudness ignored'})"
        )


def analyse_bands(
    signals: Signals,
    wavelet: str = "db4",
    depth: int | str = "auto",
    window: Window = None,
    criterion: str = "cmi",
    *,
    shuffle: bool = False,
    rng: Seed = 0,
    loudness: bool | str = True,
) -> BandAnalysis:
    """Find which bands tell the classes apart: energies, gains and noise floor in one call.

    Parameters
    ----------
    signals : Signals
        The labelled frames, as `read_signals` or a built-in data set gives them.
    wavelet : str, default "db4"
        The name of an orthogonal wavelet of PyWavelets, such as "haar", "db4" or "sym8".
    depth : int or "auto", default "auto"
        How many times the spectrum is halved, which makes ``2**depth`` narrowest bands. "auto" is 6, or less
        for short frames. Frames are zero-padded to a multiple of ``2**depth``, with a DataWarning.
    window : str, tuple or array_like, optional
        A taper for each frame: a name that `scipy.signal.get_window` knows, or one weight per sample. By
        default there is none.
    criterion : {"cmi", "cmi-product", "energy", "kl", "fisher"}, default "cmi"
        How a split's gain is measured; see `split_gains`.
    shuffle : bool, default False
        Whether to permute the labels among whole runs first, to see what chance alone gives.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the shuffles. The same seed gives the same result, and None a fresh one.
    loudness : bool or "auto", default True
        Whether a frame's loudness counts, as in `FilterBank`. "auto" ignores it only where it hides the bands
        that differ; see `BandAnalysis.loudness_hides`.

    Returns
    -------
    BandAnalysis
        The gain of every split, the noise floor, and each class's energies.

    References
    ----------
    .. [1] J. Silva, "On Optimal Signal Representation for Statistical Learning and Pattern Recognition", PhD
       thesis, University of Southern California, 2008, chapter 3.

    Examples
    --------
    >>> import infotiles as it
    >>> signals = it.datasets.planted_bands([(0, 1000)], amplitude=3, per_class=16)
    >>> analysis = it.analyse_bands(signals, depth=2)
    >>> analysis
    BandAnalysis('cmi', 2 classes, depth 2, highest gain 0.677, noise floor 0.0557)
    """
    require_signals(signals)
    one_of("criterion", criterion, CRITERIA)
    if not (is_auto := isinstance(loudness, str) and loudness == "auto"):
        checked_loudness(loudness, "True, False or 'auto'")
    random = generator(rng)
    apart = has_baseline(signals.frames)
    with collected_warnings() as cautions:
        energies = packet_energies(signals.frames, wavelet, depth, window, baseline_apart=apart)
    warn(*cautions)
    codes, classes = frame_classes(signals.labels, len(energies))
    energies = energies.reshape(len(energies), -1, energies.shape[-1])
    runs = int(run_starts(codes, group_codes("recordings", signals.recordings, len(codes))).sum())
    labellings = np.empty((SHUFFLES + 1, len(codes)), np.int32)
    for row in labellings:
        row[:] = shuffle_runs(codes, signals.recordings, random)
    # The first row is the one to judge. A seed's shuffle has always been its fifth draw.
    labellings[[0, 4]] = labellings[[4, 0]]
    if shuffle:
        codes = labellings[0].astype(np.int64)
    labellings[0] = codes

    has_floor = criterion not in BLIND_TO_LABELS
    measured = partial(
        gains_on, energies, slice(None), labellings if has_floor else labellings[:1], criterion
    )
    gains = measured() if criterion == "cmi" else gains_on(energies, slice(None), labellings[:1], "cmi")
    alone = told_alone(energies, labellings, loudness=True)
    whole, hides = alone[:, 0], hides_splits(energies, codes, gains[0], alone[0])
    loudness = not hides if is_auto else bool(loudness)
    if not loudness:
        make_shares(energies)
        alone = told_alone(energies, labellings, loudness=False)
    if criterion != "cmi" or not loudness:
        gains = measured(loudness)

    energies = energies[:, 0] if energies.shape[1] == 1 else energies.mean(axis=1)
    silence = energy_floor(energies)
    means, quartiles = [], []
    for code in range(len(classes)):
        checkpoint()
        of_class = energies[codes == code]
        means.append(of_class[:, gains.shape[1] :].mean(axis=0))
        quartiles.append(np.quantile(of_class, [0.25, 0.5, 0.75], axis=0))
    spectra, spreads = (10 * np.log10(np.maximum(values, silence)) for values in (means, quartiles))
    return BandAnalysis(
        criterion,
        gains[0],
        floor_of(gains[1:]) if has_floor else math.nan,
        signals.sample_rate,
        classes,
        np.bincount(codes),
        spectra,
        spreads,
        (*signals.notes, *cautions),
        loudness=loudness,
        whole=float(whole[0]),
        whole_floor=floor_of(whole[1:]),
        entropy=entropy(codes),
        alone=alone[0],
        alone_floor=floor_of(alone[1:]),
        loudness_hides=hides,
        runs=runs,
    )
