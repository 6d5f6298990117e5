"""A model function's `(model, variables)`, as an Encoding whose solutions are the values.

A *nest* is a leaf, or any lists, tuples, dictionaries and arrays of nests.

>>> nest = {"ends": (1, 2), "rows": [[3], []]}
>>> list(leaves(nest)), fill(nest, iter("abc"))
([1, 2, 3], {'ends': ('a', 'b'), 'rows': [['c'], []]})
"""

import operator
from collections.abc import Callable, Iterator, Mapping, ValuesView
from dataclasses import dataclass
from numbers import Real
from reprlib import repr as briefly
from typing import Any, NamedTuple

from tempter.models.encoding import Encoding, Facts, M, Pins, Requirement


class ShapeMismatch(ValueError):
    """Two nests differ in a length or a key, or one has a leaf where the other has more."""


class Bound(NamedTuple):
    """A pin that leaves a variable free on one side of a value."""

    relation: Callable[[Any, Any], Any]
    value: Any


@dataclass(frozen=True)
class VariableEncoding(Encoding[M]):
    """Its meanings are the variables by their place among the leaves. A fact is (place, value)."""

    nest: Any = None

    @classmethod
    def of(cls, model: M, variables: object, has_literals: bool) -> "VariableEncoding[M]":
        """Wrap a model. A number among the variables is a constant, unless it is a literal."""
        nest = as_nest(variables)
        constants: tuple[type, ...] = (str, bool, type(None), *(() if has_literals else (Real,)))
        terms = {i: leaf for i, leaf in enumerate(leaves(nest)) if not isinstance(leaf, constants)}

        def decode(case: object, facts: Facts) -> Any:
            values: dict[int, Any] = dict(facts)  # type: ignore[arg-type]
            return fill(nest, (values.get(i, leaf) for i, leaf in enumerate(leaves(nest))))

        return cls(model, terms, decode, nest=nest)

    def read(self, value: Callable[[Any], Any]) -> Facts:
        return tuple((place, value(term)) for place, term in self.meanings.items())

    def pins_for(self, facts: Facts) -> Pins:
        return dict(facts)  # type: ignore[arg-type]

    def requirements(self, pins: Pins) -> Iterator[Requirement]:
        for place, pin in pins.items():
            relation, value = pin if isinstance(pin, Bound) else (operator.eq, pin)
            yield Requirement(self.meanings[place], relation, value)


def as_nest(given: Any) -> Any:
    """Return a copy in which arrays and iterators are lists, and NumPy's numbers are Python's."""
    if hasattr(given, "tolist"):
        given = given.tolist()
    if isinstance(given, Mapping):
        return {key: as_nest(each) for key, each in given.items()}
    if isinstance(given, list | tuple | range | Iterator | ValuesView):
        return _like(given, [as_nest(each) for each in given])
    return given


def leaves(nest: Any) -> Iterator[Any]:
    """Yield the leaves, from left to right."""
    if isinstance(nest, list | tuple | dict):
        for each in nest.values() if isinstance(nest, dict) else nest:
            yield from leaves(each)
    else:
        yield nest


def fill(nest: Any, values: Iterator[Any]) -> Any:
    """Return a nest of the same shape, with these values as its leaves."""
    if isinstance(nest, dict):
        return {key: fill(each, values) for key, each in nest.items()}
    if isinstance(nest, list | tuple):
        return _like(nest, [fill(each, values) for each in nest])
    return next(values)


def align(nest: Any, other: Any, place: str = "variables") -> Iterator[Any]:
    """Yield the leaves of `other` in the order of those of `nest`. Raises ShapeMismatch."""
    if _outline(nest) != _outline(other):
        first, second = _describe(nest), _describe(other)
        raise ShapeMismatch(f"`{place}` is {first} in one, {second} in the other")
    if isinstance(nest, list | tuple | dict):
        for key in nest if isinstance(nest, dict) else range(len(nest)):
            yield from align(nest[key], other[key], f"{place}[{key!r}]")
    else:
        yield other


def freeze(nest: Any) -> Any:
    """Return a hashable value that is equal for equal nests, whether of lists or of tuples."""
    if isinstance(nest, dict):
        return frozenset((key, freeze(each)) for key, each in nest.items())
    if isinstance(nest, list | tuple):
        return tuple(map(freeze, nest))
    return frozenset(nest) if isinstance(nest, set) else nest


def _like(original: object, parts: list[Any]) -> Any:
    """Return the parts in the original's kind of tuple, which may be named, or else as a list."""
    return tuple.__new__(type(original), parts) if isinstance(original, tuple) else parts


def _outline(nest: object) -> object:
    if isinstance(nest, dict):
        return nest.keys()
    return len(nest) if isinstance(nest, list | tuple) else None


def _describe(nest: object) -> str:
    if isinstance(nest, dict):
        return f"a dictionary with the keys {briefly(list(nest))}"
    return f"a list of {len(nest)}" if isinstance(nest, list | tuple) else "a single value"
