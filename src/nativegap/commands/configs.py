"""Where the YAML files are, and how objects are made from them."""

from collections.abc import Mapping
from copy import deepcopy
from functools import cache
from pathlib import Path
from typing import Any, cast

from hydra import compose, initialize_config_dir
from hydra.core.global_hydra import GlobalHydra
from hydra.errors import InstantiationException
from hydra.utils import instantiate
from omegaconf import DictConfig, OmegaConf
from omegaconf.errors import MissingMandatoryValue, OmegaConfBaseException

from nativegap.errors import UserError
from nativegap.storage import digest

_PACKAGE = Path(__file__).resolve().parents[1]
# A wheel has the folders inside the package; a checkout has them at its top.
_ROOT = _PACKAGE if (_PACKAGE / "conf").is_dir() else _PACKAGE.parents[1]
CONF = _ROOT / "conf"
SWEEPS = _ROOT / "multirun"

OmegaConf.register_new_resolver(
    "default_translator",
    lambda dataset: "flan_t5" if str(dataset).startswith("sample_") else "opus_mt",
    replace=True,
)
OmegaConf.register_new_resolver("digest", lambda value: digest(value, 8), replace=True)
# Hydra hands the cache on to a sweep's jobs, so they all get the value that the sweep had.
OmegaConf.register_new_resolver(
    "sweep_digest", lambda value: digest(value, 8), replace=True, use_cache=True
)
OmegaConf.register_new_resolver("nativegap_conf", lambda: str(CONF), replace=True)


def resolved(config: DictConfig) -> dict[str, Any]:
    try:
        plain = OmegaConf.to_container(config, resolve=True, throw_on_missing=True)
    except MissingMandatoryValue as error:
        raise UserError(f"{error.full_key} is required. Pass {error.full_key}=...") from error
    except OmegaConfBaseException as error:
        raise UserError(f"{error.full_key} cannot be resolved: {error.msg}") from error
    return cast(dict[str, Any], plain)


def build(group: str, settings: Mapping[str, Any]) -> Any:
    """The object that a config group describes with `_target_`."""
    from pydantic import ValidationError

    try:
        return instantiate(dict(settings), _convert_="all")
    except InstantiationException as error:
        cause = error.__cause__
        if isinstance(cause, ValidationError):
            problem = cause.errors()[0]
            raise UserError(
                f"{group}.{problem['loc'][0]}={problem['input']} cannot be used. {problem['msg']}."
            ) from error
        if isinstance(cause, UserError):
            raise cause from None
        if isinstance(cause, ImportError):
            raise UserError(
                f"{group}._target_={settings['_target_']} cannot be imported. Check the name, and "
                "install its package or put its folder on PYTHONPATH."
            ) from error
        raise


def choices_of(group: str) -> list[str]:
    return sorted(path.stem for path in (CONF / group).glob("*.yaml"))


def configured(group: str, choice: str, settings: Mapping[str, Any]) -> Any:
    """The object that `group=choice group.key=value ...` would give on the command line."""
    choices = choices_of(group)
    if choice not in choices:
        raise UserError(f'There is no {group} "{choice}". Choose from {", ".join(choices)}.')
    config = deepcopy(_composed(group, choice))
    own = list(config[group])
    for key, value in settings.items():
        if key not in own:
            raise UserError(f'The {group} has no setting "{key}". It has {", ".join(own[1:])}.')
        config[group][key] = str(value) if isinstance(value, Path) else value
    return build(group, resolved(config[group]))


@cache
def _composed(group: str, choice: str) -> DictConfig:
    # The caller may be a Hydra application itself.
    theirs, GlobalHydra.instance().hydra = GlobalHydra.instance().hydra, None
    try:
        with initialize_config_dir(str(CONF), version_base="1.3"):
            return compose("train" if group == "trainer" else "evaluate", [f"{group}={choice}"])
    finally:
        GlobalHydra.instance().hydra = theirs
