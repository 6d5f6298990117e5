"""Options that ride on a solver's name, as in `sat:engine=glucose4,amo=pairwise`.

An option is a keyword-only parameter with a default. `Annotated[type, "text"]` gives its help.
"""

import inspect
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Annotated, Literal, get_args, get_origin

from tempter.puzzles.errors import InputError, unknown_name
from tempter.solvers.adapting import Theirs

_SWITCH = {"on": True, "true": True, "yes": True, "1": True}
_SWITCH |= {"off": False, "false": False, "no": False, "0": False}


@dataclass(frozen=True)
class Option:
    """One setting of a solver. The type of its default is its type."""

    name: str
    default: object
    help: str = ""
    choices: tuple[str, ...] = ()

    def parse(self, text: str) -> object:
        """The value that this text stands for. Raises InputError."""
        if isinstance(self.default, bool):
            if text.lower() not in _SWITCH:
                raise unknown_name(f"value for {self.name}:", text, ["on", "off"])
            return _SWITCH[text.lower()]
        if self.choices and text not in self.choices:
            raise unknown_name(f"value for {self.name}:", text, self.choices)
        if isinstance(self.default, int | float):
            try:
                return type(self.default)(text)
            except ValueError:
                raise InputError(f"{self.name} takes a number, not {text!r}") from None
        return text

    @property
    def shown_default(self) -> str:
        """The default, as it would be typed."""
        if isinstance(self.default, bool):
            return "on" if self.default else "off"
        return str(self.default)


def options_of(part: Theirs) -> list[Option]:
    """The options that a class or an encoder takes."""
    if not callable(part):  # A ready-made solver.
        return []
    return [
        _option(parameter)
        for parameter in _signature(part).parameters.values()
        if parameter.kind is parameter.KEYWORD_ONLY and parameter.default is not parameter.empty
    ]


def _signature(part: Callable[..., object]) -> inspect.Signature:
    """Return the signature, even if an annotation names what is not imported."""
    if sys.version_info >= (3, 14):
        from annotationlib import Format

        return inspect.signature(part, annotation_format=Format.FORWARDREF)
    return inspect.signature(part)


def _option(parameter: inspect.Parameter) -> Option:
    kind, text = parameter.annotation, ""
    if get_origin(kind) is Annotated:
        kind, text = get_args(kind)[:2]
    choices = tuple(map(str, get_args(kind))) if get_origin(kind) is Literal else ()
    return Option(parameter.name, parameter.default, text, choices)


def share_out(settings: str, parts: Iterable[Theirs]) -> list[dict[str, object]]:
    """For each part, the keyword arguments that `a=1,b=2` holds for it."""
    offered = [{option.name: option for option in options_of(part)} for part in parts]
    shares: list[dict[str, object]] = [{} for _ in offered]
    for setting in filter(None, settings.split(",")):
        name, equals, text = (word.strip() for word in setting.partition("="))
        owner = next((index for index, names in enumerate(offered) if name in names), None)
        if owner is None:
            raise unknown_name("option", name, [name for names in offered for name in names])
        if not equals:
            raise InputError(f"the option {name} needs a value, as in {name}=VALUE")
        if name in shares[owner]:
            raise InputError(f"the option {name} is given twice")
        shares[owner][name] = offered[owner][name].parse(text)
    return shares
