"""Importing the evaluate library, which evaluate.py hides and which is slow to load."""

import sys
from importlib import import_module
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


def import_evaluate_for_metrics() -> None:
    """Without its evaluators, which load PyTorch, transformers' pipelines and SciPy.

    Only for a command's own process: a user of the Python API may want them.
    """
    unwanted = {"transformers", "transformers.pipelines", "scipy.stats"} - sys.modules.keys()
    sys.modules.update(dict.fromkeys(unwanted))  # type: ignore[arg-type]
    try:
        import_module("evaluate")
    finally:
        for name in unwanted:
            del sys.modules[name]
