"""Fine-tune an encoder for question answering: `python train.py dataset=squad`."""

import sys

from nativegap.commands.cli import main

if __name__ == "__main__":
    main(["train", *sys.argv[1:]])
