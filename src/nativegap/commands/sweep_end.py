"""What happens when a sweep's last job is done."""

import sys
from pathlib import Path
from typing import Any

from hydra.experimental.callback import Callback
from omegaconf import DictConfig

from nativegap.commands.launch import FAILURE


class SweepEnd(Callback):
    def on_multirun_end(self, config: DictConfig, **_: Any) -> None:
        folder = Path(config.hydra.sweep.dir)
        if failures := sorted(folder.glob(f"**/{FAILURE}")):
            reasons = (f"{path.parent}: {path.read_text(encoding='utf-8')}" for path in failures)
            sys.exit(f"\n{len(failures)} of the sweep's jobs failed.\n{''.join(reasons)}")
