"""Running one job: its log, and what becomes of an error."""

import logging
import os
import signal
import sys
import warnings
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from hydra.core.hydra_config import HydraConfig
from hydra.types import RunMode
from omegaconf import DictConfig

from nativegap.commands.configs import resolved
from nativegap.errors import DryRun, UserError
from nativegap.runs.folder import FAILURE

log = logging.getLogger("nativegap")

_QUIET_LIBRARIES = {
    "TRANSFORMERS_VERBOSITY": "error",
    "HF_HUB_VERBOSITY": "error",
    "DATASETS_VERBOSITY": "error",
    "GRPC_VERBOSITY": "none",
    "WANDB_SILENT": "true",
}


def run_job(config: DictConfig) -> None:
    """Hydra's task function. In a sweep a failure is noted in the folder and the rest go on."""
    from nativegap.commands.job import Job

    hydra = HydraConfig.get()
    folder = Path(hydra.runtime.output_dir)
    sweep = Path(hydra.sweep.dir).name if hydra.mode == RunMode.MULTIRUN else None
    has_folder = config.get("writes_run_folder", True)
    with logging_to(folder / f"{config.command}.log" if has_folder else None):
        try:
            if has_folder:
                (folder / FAILURE).unlink(missing_ok=True)
            choices = {str(group): choice for group, choice in hydra.runtime.choices.items()}
            with Job(resolved(config), folder, choices, sweep) as job:
                import_module(f"nativegap.commands.{config.command}").run(job)
            return
        except DryRun as outcome:
            print(outcome)
            return
        except KeyboardInterrupt:  # here too, since a launcher's worker has no other handler
            exit_interrupted()
        except UserError as error:
            log.error("%s", reason := str(error))
        except OSError as error:
            log.error("%s", reason := with_disk_advice(error))
        except MemoryError:
            reason = "Memory ran out. Give the job more, or use a smaller set or model."
            log.error("%s", reason)
        except Exception as error:
            log.exception("%s", reason := f"An unexpected fault: {error!r}")
    if not sweep:
        sys.exit(1)
    with suppress(OSError):
        (folder / FAILURE).write_text(reason + "\n", encoding="utf-8")


def with_disk_advice(error: OSError) -> str:
    return f"{error}. Check the free space and permissions there, then run this again."


def exit_interrupted() -> NoReturn:
    print("\nInterrupted. Run the same command again to go on.", file=sys.stderr, flush=True)
    os._exit(128 + signal.SIGINT)  # a normal exit would wait for the batch under way


class _ConsoleFormat(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        level = f"{record.levelname.capitalize()}: " if record.levelno > logging.INFO else ""
        return level + super().format(record)


@contextmanager
def logging_to(path: Path | None) -> Iterator[None]:
    """Show our messages, and keep the libraries' off the terminal."""
    for name, value in _QUIET_LIBRARIES.items():
        os.environ.setdefault(name, value)
    handlers: list[logging.Handler] = [logging.StreamHandler()]
    handlers[0].setFormatter(_ConsoleFormat())
    if path:
        handlers.append(logging.FileHandler(path, encoding="utf-8", errors="backslashreplace"))
        handlers[1].setFormatter(logging.Formatter("%(asctime)s %(levelname)s %(message)s"))
    root = logging.getLogger()
    before = root.level, log.level, log.handlers, log.propagate, logging.raiseExceptions
    root.setLevel(logging.ERROR)
    log.setLevel(logging.INFO)
    # A log that cannot be written, on a full disk for one, is no reason for a traceback.
    log.handlers, log.propagate, logging.raiseExceptions = handlers, False, False
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        with suppress(OSError):
            handlers[-1].close()
        root.setLevel(before[0])
        log.setLevel(before[1])
        log.handlers, log.propagate, logging.raiseExceptions = before[2:]
