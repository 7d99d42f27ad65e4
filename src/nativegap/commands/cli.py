"""`nativegap COMMAND key=value ...`. Heavy libraries are imported only inside a job."""

import gc
import io
import os
import re
import sys
from collections.abc import Sequence
from pathlib import Path

import hydra
from hydra.core.override_parser.overrides_parser import OverridesParser
from hydra.errors import HydraException, OverrideParseException
from omegaconf.errors import OmegaConfBaseException

from nativegap.commands.configs import CONF, SWEEPS
from nativegap.commands.launch import exit_interrupted, run_job, with_disk_advice
from nativegap.commands.usage import COMMANDS, command_help, listing, overview, sweeps

_FETCHABLE = ("train", "evaluate", "translate")


def main(arguments: Sequence[str] | None = None) -> None:
    command, *rest = (sys.argv[1:] if arguments is None else arguments) or ["--help"]
    if command in ("-h", "--help"):
        print(overview())
        return
    if command not in COMMANDS:
        sys.exit(f'There is no command "{command}".\n\n{overview()}')
    config_name = command
    if command in ("sweep", "fetch"):
        named = sweeps() | (
            {name: COMMANDS[name] for name in _FETCHABLE} if command == "fetch" else {}
        )
        if not rest or rest[0] not in named:
            print(f"Usage: nativegap {command} NAME [key=value ...]\n\n{listing(named)}")
            sys.exit(0 if rest[:1] in (["-h"], ["--help"]) else 1)
        config_name, *rest = rest
    if command == "fetch":
        rest += ["command=fetch", "hydra.run.dir=${output_dir}/fetch"]
    if isinstance(sys.stdout, io.TextIOWrapper):  # a console may not have every script
        sys.stdout.reconfigure(errors="backslashreplace")
    gc.set_threshold(100_000)  # jobs load millions of small objects, which it would keep scanning
    # Hydra reads the command line itself.
    flags, overrides = _flags_and_overrides(rest)
    keys = {each.partition("=")[0] for each in overrides}
    if "dataset.path" in keys and "dataset" not in keys and config_name in COMMANDS:
        overrides.insert(0, "dataset=file")  # or it would pass for the default set
    sys.argv = [f"nativegap-{command}", *flags, *overrides]
    folder = CONF if config_name in COMMANDS else SWEEPS
    # Without this, Hydra prints a traceback itself when it cannot make the run folder.
    os.environ["HYDRA_FULL_ERROR"] = "1"
    try:
        if flags in (["-h"], ["--help"]) and config_name == command:
            print(command_help(command, overrides))
        else:
            hydra.main(str(folder), config_name, version_base="1.3")(run_job)()
    except KeyboardInterrupt:
        exit_interrupted()
    except (HydraException, OmegaConfBaseException) as error:
        sys.exit(f"Error: {str(error).partition('Config search path:')[0].strip()}")
    except OSError as error:
        sys.exit(f"Error: {with_disk_advice(error)}")
    except RuntimeError as error:  # a job handles its own errors, so this is the launcher's
        cause = "\n".join(str(error).strip().splitlines()[:4])
        sys.exit(
            f"Error: the launcher could not start a job, or lost one: {cause}\nCheck "
            "hydra.launcher's settings and the job's memory; Slurm's logs are in the sweep's "
            ".submitit folder. `nativegap report runs=SWEEP` reports on the jobs that finished."
        )


def _flags_and_overrides(arguments: Sequence[str]) -> tuple[list[str], list[str]]:
    """Hydra takes overrides only in one unbroken row, so they are set apart from the flags."""
    overrides = [each for each in arguments if re.match(r"~|[+\w][^=\s]*=", each)]
    flags = [each for each in arguments if each not in overrides]
    return flags, [_quoted(_with_home(each)) for each in overrides]


def _with_home(override: str) -> str:
    """A shell leaves the ~ of `a.b=~/x` alone, and Hydra would make a folder of that name."""
    return re.sub(r"""(?<=[=,\['"])~(?=/)""", lambda _: Path.home().as_posix(), override)


def _quoted(override: str) -> str:
    """Hydra's grammar wants quotes around a path with accents or brackets; add them."""
    try:
        OverridesParser.create().parse_overrides([override])
    except OverrideParseException:
        key, _, value = override.partition("=")
        is_list = value.startswith("[") and value.endswith("]")
        parts = (value[1:-1] if is_list else value).split(",")
        quoted = ",".join("'{}'".format(part.strip().replace("'", r"\'")) for part in parts)
        return f"{key}=[{quoted}]" if is_list else f"{key}={quoted}"
    return override
