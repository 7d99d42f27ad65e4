"""Importing a package that a script of the same name hides."""

import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec


def import_hidden_package(name: str) -> None:
    """Put the first real package of this name into `sys.modules`, in place of the script."""
    for folder in sys.path:
        spec = PathFinder.find_spec(name, [folder])
        if spec and spec.loader and spec.submodule_search_locations:
            sys.modules[name] = package = module_from_spec(spec)
            spec.loader.exec_module(package)
            return
    raise ModuleNotFoundError(f"No package named {name!r}", name=name)
