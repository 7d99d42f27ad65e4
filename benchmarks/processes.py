"""Timing a whole process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Usage(NamedTuple):
    seconds: float
    gigabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.1f} s, {self.gigabytes:.2f} GB"


def run_python(*arguments: object) -> Usage:
    started = time.perf_counter()
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    _, status, resources = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"This failed: {arguments}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Usage(time.perf_counter() - started, resources.ru_maxrss * unit / 1e9)
