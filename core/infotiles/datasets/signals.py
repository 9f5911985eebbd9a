"""Labelled signals, synthetic and real."""

from collections.abc import Sequence

import numpy as np
import pywt
from scipy.fft import irfft, rfftfreq

from .._support.checks import Seed, generator, number_between, real_array, whole_number
from .._support.errors import InputError
from .._support.hosting import checkpoint
from .._support.threads import slices
from ..containers.signals import Signals
from ..packets.wavelets import orthogonal_filters

RATE = 8000
LENGTH = 512
PLANTED_LEVEL = 7
FRAMES_AT_ONCE = 500
# Mean F1, F2 and F3 of men's vowels in Hz (Peterson and Barney, 1952), each under a word that has it.
FORMANTS = {
    "heed": (270, 2290, 3010),
    "head": (530, 1840, 2480),
    "had": (660, 1720, 2410),
    "hod": (730, 1090, 2440),
    "hawed": (570, 840, 2410),
    "who'd": (300, 870, 2240),
}
FORMANT_WIDTHS = (80, 100, 140)
HUMMED_VOWELS = ("head", "hod", "hawed")
# The centre and the spread of each band of noise, in Hz.
HISSES = {"sss": (3650, 250), "shh": (3100, 250), "fff": (3350, 500)}
HUM_HERTZ, HUM_HARMONICS = 50, 8


def vowels(per_class: int = 1000, rng: Seed = 0) -> Signals:
    """Six vowels: a pulse train through three formant resonances, in voices that vary frame by frame.

    Parameters
    ----------
    per_class : int, default 1000
        The number of frames of each class, at least 2.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the draw. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    Signals
        Frames of 512 samples at 8 kHz, each its own recording, labelled by a word that has the vowel.

    References
    ----------
    .. [1] Peterson and Barney, 1952, for the formants.

    Examples
    --------
    >>> import infotiles as it
    >>> it.datasets.vowels(per_class=10).summary().index.tolist()
    ['had', 'hawed', 'head', 'heed', 'hod', "who'd"]
    """
    random = generator(rng)
    labels = np.repeat(list(FORMANTS), whole_number("per_class", per_class, 2))
    sound = _voiced(list(FORMANTS), per_class, random)
    sound += 0.1 * random.standard_normal(sound.shape)
    return _independent(sound * random.lognormal(-2.5, 0.4, (len(sound), 1)), labels)


def sounds(per_class: int = 800, rng: Seed = 0) -> Signals:
    """Three vowels and three hisses, of varying loudness, under a loud hum that is the same in every class.

    The hum has the harmonics of 50 Hz up to 400 Hz, and about nine tenths of the energy. Bands that follow
    the energy are spent on it, and leave the hisses, which differ only around 3,000 Hz, in one band.

    Parameters
    ----------
    per_class : int, default 800
        The number of frames of each class, at least 2.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the draw. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    Signals
        Frames of 512 samples at 8 kHz, each its own recording. The vowels are made as in `vowels`, and the
        hisses are bands of noise that only resemble the consonants.

    Examples
    --------
    >>> import infotiles as it
    >>> it.datasets.sounds(per_class=10).summary().index.tolist()
    ['fff', 'hawed', 'head', 'hod', 'shh', 'sss']
    """
    random = generator(rng)
    labels = np.repeat([*HUMMED_VOWELS, *HISSES], whole_number("per_class", per_class, 2))
    sound = np.vstack([_voiced(HUMMED_VOWELS, per_class, random), _hissed(per_class, random)])
    sound += 0.2 * random.standard_normal(sound.shape)
    sound *= random.lognormal(0, 0.4, (len(sound), 1))
    return _independent(0.015 * (sound + 3 * _hum(len(sound), random)), labels)


def planted_bands(
    bands: Sequence[tuple[float, float]] = ((1000, 1250),),
    amplitude: float = 1.5,
    per_class: int = 2000,
    rng: Seed = 0,
    wavelet: str = "db4",
) -> Signals:
    """White noise at 8 kHz: a plain class, and for each band a class in which that band is scaled.

    Parameters
    ----------
    bands : sequence of (float, float), default ((1000, 1250),)
        The (low, high) of each class's band in Hz, within 0 to 4,000. Edges move to the nearest multiple of
        31.25 Hz.
    amplitude : float, default 1.5
        The factor, above 0, by which the band's amplitude is multiplied.
    per_class : int, default 2000
        The number of frames of each class, at least 2.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the draw. The same seed gives the same result, and None a fresh one.
    wavelet : str, default "db4"
        The orthogonal wavelet whose own packets make the bands, so an analysis with it sees no leak into
        their neighbours.

    Returns
    -------
    Signals
        Frames of 512 samples at 8 kHz, each its own recording.

    Examples
    --------
    >>> import infotiles as it
    >>> sorted(set(it.datasets.planted_bands([(500, 750)], per_class=10).labels.tolist()))
    ['500–750 Hz', 'plain']
    """
    edges = real_array("bands", bands)
    if edges.ndim != 2 or edges.shape[1] != 2 or not len(edges):
        raise InputError("bands must be a list of (low, high) in Hz")
    number_between("amplitude", amplitude, 0)
    orthogonal_filters(wavelet)
    width = RATE / 2 ** (PLANTED_LEVEL + 1)
    hertz = np.arange(width / 2, RATE / 2, width)
    shapes = {"plain": np.ones(len(hertz))}
    for low, high in edges:
        inside = (low <= hertz) & (hertz < high)
        if not (low >= 0 and high <= RATE / 2 and inside.any()):
            raise InputError(
                f"the band {low:g}–{high:g} Hz must lie within 0–{RATE // 2} Hz "
                f"and be {width:g} Hz wide or more"
            )
        shapes[f"{low:g}–{high:g} Hz"] = np.where(inside, amplitude, 1.0)
    frames = generator(rng).standard_normal((len(shapes), whole_number("per_class", per_class, 2), LENGTH))
    for of_class, factors in zip(frames, shapes.values(), strict=True):
        for part in slices(per_class, FRAMES_AT_ONCE):
            checkpoint()
            tree = pywt.WaveletPacket(of_class[part], wavelet.lower(), "periodization", PLANTED_LEVEL)
            for packet, factor in zip(tree.get_level(PLANTED_LEVEL, "freq"), factors, strict=True):
                packet.data = packet.data * factor
            of_class[part] = tree.reconstruct()
    return _independent(frames.reshape(-1, LENGTH), np.repeat(list(shapes), per_class))


def noise(classes: int = 3, per_class: int = 1500, rng: Seed = 0) -> Signals:
    """White noise under labels that mean nothing: every true gain is 0.

    Parameters
    ----------
    classes : int, default 3
        The number of classes, at least 2.
    per_class : int, default 1500
        The number of frames of each class, at least 2.
    rng : int, numpy.random.Generator or None, default 0
        The seed of the draw. The same seed gives the same result, and None a fresh one.

    Returns
    -------
    Signals
        Frames of 512 samples at 8 kHz, each its own recording.

    Examples
    --------
    >>> import infotiles as it
    >>> it.datasets.noise(classes=2, per_class=10)
    Signals(frames of shape (20, 512), 2 classes, 20 recordings, 20 groups, 8000 Hz)
    """
    names = [f"class {number + 1}" for number in range(whole_number("classes", classes, 2))]
    labels = np.repeat(names, whole_number("per_class", per_class, 2))
    return _independent(generator(rng).standard_normal((len(labels), LENGTH)), labels)


def textures() -> Signals:
    """Scan lines of 128 pixels from scikit-image's brick, grass and gravel, each less its mean.

    Returns
    -------
    Signals
        The lines, with no sample rate. Neighbouring lines look alike, so each strip of 8 rows counts as one
        recording.

    Examples
    --------
    >>> import infotiles as it
    >>> it.datasets.textures()
    Signals(frames of shape (6144, 128), 3 classes, 192 recordings, 192 groups)
    """
    from skimage import data  # Slow to import, and only this data set needs it.

    images = {"brick": data.brick(), "grass": data.grass(), "gravel": data.gravel()}
    lines = np.array([image.reshape(-1, 128) / 255 for image in images.values()])
    lines -= lines.mean(axis=-1, keepdims=True)
    labels = np.repeat(list(images), lines.shape[1])
    # Neighbouring lines look alike, so each strip of 8 rows counts as one recording.
    strips = np.arange(len(labels)) // (8 * images["brick"].shape[1] // 128)
    return Signals(lines.reshape(-1, 128), labels, strips, strips, None)


def _voiced(words: Sequence[str], per_class: int, random: np.random.Generator) -> np.ndarray:
    """Frames of each word's vowel, with a variance of 1."""
    n = len(words) * per_class
    voices = random.uniform(0.95, 1.15, (n, 1)) * random.normal(1, 0.04, (n, 3))
    formants = np.repeat([FORMANTS[word] for word in words], per_class, axis=0) * voices
    cycles = random.random((n, 1)) + random.uniform(90, 220, (n, 1)) * np.arange(LENGTH + 1) / RATE
    pulses = np.diff(np.floor(cycles)) + 0.02 * random.standard_normal((n, LENGTH))
    checkpoint()
    hertz = rfftfreq(LENGTH, 1 / RATE)
    spectra = np.fft.rfft(pulses - pulses.mean(axis=1, keepdims=True))
    for centres, width in zip(formants.T[:, :, np.newaxis], FORMANT_WIDTHS, strict=True):
        checkpoint()
        spectra *= centres**2 / (centres**2 - hertz**2 + 1j * width * hertz)
    checkpoint()
    sound = irfft(spectra)
    return sound / sound.std(axis=1, keepdims=True)


def _hissed(per_class: int, random: np.random.Generator) -> np.ndarray:
    """Frames of each hiss, with a variance of 1."""
    centres, spreads = np.repeat(list(HISSES.values()), per_class, axis=0).T[:, :, np.newaxis]
    offsets = rfftfreq(LENGTH, 1 / RATE) - centres * random.normal(1, 0.02, centres.shape)
    checkpoint()
    white = np.fft.rfft(random.standard_normal((len(centres), LENGTH)))
    sound = irfft(white * np.exp(-0.5 * (offsets / spreads) ** 2))
    return sound / sound.std(axis=1, keepdims=True)


def _hum(n: int, random: np.random.Generator) -> np.ndarray:
    """Its level, and each harmonic's strength and phase, vary from frame to frame."""
    harmonics = np.arange(1, HUM_HARMONICS + 1)
    strengths = random.lognormal(0, 0.4, (n, 1)) * random.lognormal(0, 0.3, (n, HUM_HARMONICS))
    weights = strengths / np.sqrt(harmonics) * np.exp(2j * np.pi * random.random(strengths.shape))
    checkpoint()
    return (weights @ np.exp(2j * np.pi * HUM_HERTZ * np.outer(harmonics, np.arange(LENGTH)) / RATE)).real


def _independent(frames: np.ndarray, labels: np.ndarray) -> Signals:
    each_its_own = np.arange(len(labels))
    return Signals(frames, labels, each_its_own, each_its_own, RATE)
