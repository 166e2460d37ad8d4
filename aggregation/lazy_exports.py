"""Letting a package offer names whose modules are loaded only when they are first used."""

import sys
from collections.abc import Callable, Mapping
from importlib import import_module


def lazy_exports(
    package: str, names_in: Mapping[str, str]
) -> tuple[Callable[[str], object], Callable[[], list[str]]]:
    """The package's `__getattr__` and `__dir__`. `names_in` gives each module's names, parted by spaces."""
    homes = {name: module for module, names in names_in.items() for name in names.split()}
    known = vars(sys.modules[package])

    def find(name: str) -> object:
        if name in homes:
            known[name] = getattr(import_module(f"{package}.{homes[name]}"), name)
            return known[name]
        # A program may reach a module as an attribute, as in `aggregation.policy.Policy`.
        try:
            return import_module(f"{package}.{name}")
        except ModuleNotFoundError as error:
            if error.name != f"{package}.{name}":
                raise
        raise AttributeError(f"module {package!r} has no attribute {name!r}")

    return find, lambda: sorted({*known, *homes})
