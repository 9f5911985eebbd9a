"""Samples as a player within a page."""

import base64
import io
from html import escape

import numpy as np
import soundfile

# Browsers play no others.
PLAYABLE_RATES = (3000, 192_000)
STAND_IN_RATE = 8000


def is_audible(rate: float | None) -> bool:
    """Whether signals at this rate can be played as they are."""
    return rate is not None and PLAYABLE_RATES[0] <= rate <= PLAYABLE_RATES[1]


def playing_rate(rate: float | None) -> int:
    return round(rate) if rate and is_audible(rate) else STAND_IN_RATE


def audio_address(samples: np.ndarray, rate: float | None) -> str:
    """A WAV file within an address, at a comfortable level."""
    wav, centred = io.BytesIO(), samples - samples.mean()
    loud = 0.7 * centred / max(np.abs(centred).max(), 1e-12)
    soundfile.write(wav, loud, playing_rate(rate), "PCM_16", format="WAV")
    return f"data:audio/wav;base64,{base64.b64encode(wav.getvalue()).decode()}"


def audio_tag(title: str, samples: np.ndarray, rate: float | None) -> str:
    title = escape(title if is_audible(rate) else f"{title} (played at {STAND_IN_RATE:,} Hz)")
    source = audio_address(samples, rate)
    return (
        f'<span style="display: inline-block; margin-right: 20px; max-width: 100%">{title}<br>'
        f'<audio controls aria-label="{title}" style="height: 32px; width: 250px" src="{source}">'
        "</audio></span>"
    )
