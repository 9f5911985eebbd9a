"""A map of sets as a file, for the command and the view alike."""

import pandas as pd

import infotiles as it

from .spreadsheets import csv_pieces


def coordinates_csv(found: it.SetMap) -> str:
    return "".join(csv_pieces([coordinates_table(found)]))


def coordinates_table(found: it.SetMap) -> pd.DataFrame:
    sets = found.sets
    classes = {"class": sets.classes} if sets.classes else {}
    axes = {f"x{number}": values for number, values in enumerate(found.coordinates.T, 1)}
    return pd.DataFrame({"name": sets.names, **classes, **sets.parameters, **axes})
