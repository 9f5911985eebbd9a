"""What the command and the view say of a map."""

import infotiles as it
from infotiles.frontend.maps import TSNE_CAUTION


def accuracy_sentences(found: it.SetMap) -> list[str]:
    if found.accuracy is None:
        return []
    return [
        f"Nearest-neighbour accuracy, leaving one set out at a time: {found.accuracy:.1%}, where chance "
        f"gives {found.chance:.1%}."
    ]


def cautions(found: it.SetMap) -> list[str]:
    return [f"{TSNE_CAUTION}."] if found.method == "tsne" else []
