"""How the select command and the table view describe a selection of columns."""

import infotiles as it

from .tiles import counted, some_of


def verdict(selection: it.ColumnSelection) -> str:
    """The answer, in a sentence."""
    passed = selection.gains > selection.floors
    if not passed.any():
        return f"No column tells more about {selection.target} than the best one does on shuffled data."
    count, total = int(passed.sum()), selection.gains[passed].sum()
    return (
        f"{count:,} of {counted(len(selection.candidates), 'column')} {'tells' if count == 1 else 'tell'} "
        f"about {selection.target}: {total:.3f} nats{'' if count == 1 else ' together'}."
    )


def remarks(selection: it.ColumnSelection, pick: int, most: int = 4) -> str:
    """What there is to say of a pick besides its gain, which may be nothing. It lists up to `most` names."""
    found = []
    if selection.gains[pick] <= selection.floors[pick]:
        found.append("no better than shuffled data")
    if (partner := selection.partners[pick]) is not None:
        found.append(f"works only with {partner}")
    if redundant := selection.redundant[pick]:
        found.append(f"makes {some_of(redundant, most)} redundant")
    return "; ".join(found)


def set_aside_in_words(selection: it.ColumnSelection) -> list[str]:
    """A sentence for each reason."""
    names: dict[str, list[str]] = {}
    for name, reason in selection.set_aside.items():
        names.setdefault(reason, []).append(name)
    return [f"Set aside ({reason}): {some_of(own, 8)}." for reason, own in names.items()]
