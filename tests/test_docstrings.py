"""`help()` on anything public names every argument, result and field, and shows an example."""

import dataclasses
import doctest
import inspect
from functools import cached_property

import pytest
from numpydoc.docscrape import NumpyDocString
from sklearn.base import BaseEstimator

import infotiles as it
from infotiles.comparison.conditions import Condition
from infotiles.containers.signals import LazyFrames
from infotiles.embedding.pairs import Pair, PairStep
from infotiles.partitions.result import Construction
from released.interface import fields_of, public_objects


def handed_out():
    """Classes that have no public name, but that public results hold."""
    for kind in (Condition, Construction, LazyFrames, Pair, PairStep):
        yield kind.__name__, kind
        for name, member in vars(kind).items():
            if not name.startswith("_"):
                yield f"{kind.__name__}.{name}", member


OBJECTS = dict([*public_objects(), *handed_out()])


def each(wanted):
    chosen = {name: thing for name, thing in OBJECTS.items() if wanted(thing)}
    return pytest.mark.parametrize("thing", chosen.values(), ids=chosen)


def parsed(thing):
    """Its own docstring: `inspect.getdoc` would accept that of a base class."""
    return NumpyDocString(inspect.cleandoc(thing.__doc__ or ""))


def entries(thing, section):
    """By name, in order. One entry may describe several names."""
    return [
        (name.strip().replace("\\", ""), own)
        for own in parsed(thing)[section]
        for name in own.name.split(",")
    ]


def takes_arguments(thing):
    """A dataclass's arguments are its fields, which are listed as attributes."""
    is_exception = isinstance(thing, type) and issubclass(thing, Exception)
    return callable(thing) and not is_exception and not dataclasses.is_dataclass(thing)


def arguments_of(thing):
    stars = {inspect.Parameter.VAR_POSITIONAL: "*", inspect.Parameter.VAR_KEYWORD: "**"}
    parameters = inspect.signature(thing).parameters.values()
    return {stars.get(own.kind, "") + own.name: own for own in parameters if own.name != "self"}


@each(lambda thing: callable(thing) or isinstance(thing, property | cached_property))
def test_the_summary_is_one_line(thing):
    summary = parsed(thing)["Summary"]
    assert len(summary) == 1
    assert summary[0].endswith((".", "?"))


@each(takes_arguments)
def test_every_parameter_is_described_in_order(thing):
    arguments, described = arguments_of(thing), entries(thing, "Parameters")
    assert [name for name, _ in described] == list(arguments)
    for name, entry in described:
        assert entry.desc, f"{name} has no description"
        assert entry.type or name.startswith("*"), f"{name} has no type"
        if arguments[name].default is not inspect.Parameter.empty:
            assert "default" in entry.type or "optional" in entry.type, f"{name} has no default"


@each(lambda thing: callable(thing) and inspect.isroutine(thing))
def test_the_result_is_described(thing):
    returns_nothing = inspect.signature(thing).return_annotation in (None, "None")
    results = parsed(thing)["Yields" if inspect.isgeneratorfunction(thing) else "Returns"]
    results = [entry for entry in results if entry.type != "None"]
    assert bool(results) != returns_nothing
    assert all(entry.type and entry.desc for entry in results)


@each(callable)
def test_there_is_an_example(thing):
    examples = doctest.DocTestParser().get_examples("\n".join(parsed(thing)["Examples"]))
    assert [own for own in examples if not own.options.get(doctest.SKIP) and "import " not in own.source]


@each(dataclasses.is_dataclass)
def test_every_field_is_described_in_order(thing):
    described = entries(thing, "Attributes")
    assert [name for name, _ in described] == fields_of(thing)
    assert all(entry.type and entry.desc for _, entry in described)


@each(lambda thing: isinstance(thing, type) and issubclass(thing, BaseEstimator))
def test_every_fitted_attribute_is_described(thing, rng):
    X = rng.random((20, 4, 4) if thing is it.ImageDistances else (20, 4))
    fitted = {name for name in vars(thing().fit(X, [0, 1] * 10)) if name.endswith("_")}
    assert fitted == {name for name, _ in entries(thing, "Attributes")} - {"feature_names_in_"}
