"""Evaluate a model: `python evaluate.py dataset=xquad dataset.language=de`."""

import sys

if __name__ == "evaluate":
    # This file hides the evaluate library from every process that has this folder on its path.
    from nativegap.commands.evaluate_library import import_hidden_package

    import_hidden_package("evaluate")
elif __name__ == "__main__":
    from nativegap.commands.cli import main

    main(["evaluate", *sys.argv[1:]])
