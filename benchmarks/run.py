"""Every figure in the manual, and the manual's pictures. It takes some hours on two idle cores."""

import subprocess
import sys
from pathlib import Path

FOLDER = Path(__file__).parent
NAMES = (
    "packets accuracy labels vectors constants independence selection comparison lags speed reading banks "
    "tiles long_speech maps study slider classroom fairness arrival "
    "../docs/front_page ../docs/animation ../docs/tutorial_pictures"
)

if __name__ == "__main__":
    for name in NAMES.split():
        print(f"\n# {name}\n", flush=True)
        subprocess.run([sys.executable, FOLDER / f"{name}.py"], check=True)
