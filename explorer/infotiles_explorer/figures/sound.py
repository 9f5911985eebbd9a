"""Samples as a player within a page."""

import base64
import io
from html import escape

import numpy as np
import soundfile

# Browsers play no others.
PLAYABLE_RATES = (3000, 192_000)
STAND_IN_RATE = 8000


def playing_rate(rate: float | None) -> int:
    return round(rate) if rate and PLAYABLE_RATES[0] <= rate <= PLAYABLE_RATES[1] else STAND_IN_RATE


def audio_tag(title: str, samples: np.ndarray, rate: float | None) -> str:
    wav, played = io.BytesIO(), playing_rate(rate)
    centred = samples - samples.mean()
    soundfile.write(wav, 0.7 * centred / max(np.abs(centred).max(), 1e-12), played, "PCM_16", format="WAV")
    title = escape(title if rate and played == round(rate) else f"{title} (played at {played:,} Hz)")
    source = f"data:audio/wav;base64,{base64.b64encode(wav.getvalue()).decode()}"
    return (
        f'<span style="display: inline-block; margin-right: 20px; max-width: 100%">{title}<br>'
        f'<audio controls aria-label="{title}" style="height: 32px; width: 250px" src="{source}">'
        "</audio></span>"
    )
