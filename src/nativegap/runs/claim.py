"""Taking a folder for a job, unless that would destroy something."""

import logging
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from nativegap.errors import UserError
from nativegap.runs.folder import RECORD, Run
from nativegap.translation.recorded import FILE_NAME as RECORDING

log = logging.getLogger(__name__)

# These change how a job is carried out, not what comes of it.
_INCIDENTAL = {"overwrite", "tracking", "cache_dir", "output_dir", "dry_run", "max_characters"}
_INPUTS = ("dataset.path", "predictions", "source", "target", "model.name", "translator.path")
_OUTPUTS = {
    "train": ("model", "checkpoints", "curves.jsonl"),
    "translate": ("dataset.json", "dataset.original.json", "placements.jsonl"),
}
_SCORED_OUTPUTS = ("predictions.json", "items.jsonl")
_REMEDY = "Pass hydra.run.dir= another folder"


@contextmanager
def claimed(folder: Path, config: Mapping[str, Any]) -> Iterator[None]:
    try:
        lock = FileLock(folder / ".lock", timeout=0).acquire()
    except Timeout as error:
        raise UserError(
            f"Another job is writing to {folder}. {_REMEDY}, or wait for it. If none is, the "
            f"file system has no locks: delete {folder / '.lock'}."
        ) from error
    with lock:
        settings = dict(_flattened(config))
        names = *_OUTPUTS.get(config["command"], _SCORED_OUTPUTS), RECORDING
        outputs = [folder / name for name in names]
        _spare_inputs(settings, outputs)
        if (folder / RECORD).is_file():
            _spare_another_run(Run.load(folder), settings, config["overwrite"])
        elif not (config["overwrite"] or writing_mark(folder, config["command"]).exists()):
            _spare_users_files(outputs)
        yield


def writing_mark(folder: Path, command: str) -> Path:
    """A file that tells what an unfinished job left from a user's own files of the same names."""
    return folder / f".nativegap-{command}"


def _flattened(config: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in config.items():
        if key in _INCIDENTAL:
            continue
        if isinstance(value, Mapping):
            yield from _flattened(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", value


def _spare_inputs(settings: Mapping[str, Any], outputs: list[Path]) -> None:
    places = {path.resolve() for path in outputs}
    for key in _INPUTS:
        path = Path(str(settings.get(key))).expanduser().resolve()
        if path in places or (key == "translator.path" and path / RECORDING in places):
            raise UserError(
                f"{key}={settings[key]} has the place of a run's own output. {_REMEDY}."
            )


def _spare_another_run(run: Run, settings: Mapping[str, Any], overwrite: bool) -> None:
    before = dict(_flattened(run.record["config"]))
    changed = [key for key in settings if key in before and before[key] != settings[key]]
    if changed and not overwrite:
        raise UserError(
            f"{run.folder} holds a finished run with {changed[0]}={before[changed[0]]}. {_REMEDY}, "
            "or overwrite=true to replace it."
        )
    if overwrite or settings["command"] != "train":  # which keeps a finished model
        log.warning("%s holds a finished run, which this one repeats or replaces.", run.folder)


def _spare_users_files(outputs: list[Path]) -> None:
    if taken := [path for path in outputs if path.exists()]:
        raise UserError(
            f"{taken[0]} is not from a run, and this job would replace it. {_REMEDY}, or "
            "overwrite=true."
        )
