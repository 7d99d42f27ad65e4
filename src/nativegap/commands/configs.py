"""Where the YAML files are, and how objects are made from them."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from hydra.errors import InstantiationException
from omegaconf import OmegaConf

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
OmegaConf.register_new_resolver("nativegap_conf", lambda: str(CONF), replace=True)


def build(group: str, settings: Mapping[str, Any]) -> Any:
    """The object that a config group describes with `_target_`."""
    from hydra.utils import instantiate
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
