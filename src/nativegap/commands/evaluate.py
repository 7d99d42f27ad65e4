"""`nativegap evaluate`: let a model answer a test set, and score it."""

import logging
from typing import Any

from nativegap.commands.job import Job
from nativegap.reading.reader import Reader
from nativegap.reading.source import ModelSource
from nativegap.reading.translate_test import TranslateTestReader
from nativegap.runs.evaluation import evaluate_reader
from nativegap.runs.leaks import training_overlap
from nativegap.storage import digest
from nativegap.translation.documents import Translations

log = logging.getLogger(__name__)


def run(job: Job) -> None:
    job.claim_folder()
    dataset = job.build("dataset").load()
    model: ModelSource = job.build("model")
    language, setting = dataset.card.language, job.config["setting"]["name"]
    if setting != "direct" and language == model.reads:
        log.info("The set and the model are both in %s, so it is read directly.", language)
        setting = "direct"

    reader: Reader = model.reader(job.config["device"], job.cache)
    used = []
    if setting != "direct":
        used.append(Translations(job.build("translator"), language, model.reads, job.cache))
        reader = TranslateTestReader(reader, used[0], job.build("aligner"))
    overlap = training_overlap(model.card, dataset)
    _ = job.tracker  # a W&B login should fail before the work, not after it

    evaluation = evaluate_reader(reader, dataset)
    system = _system(job, model, reader, setting, language)
    job.finish_evaluation(evaluation, dataset.card, system, used, training_overlap=overlap)


def _system(
    job: Job, model: ModelSource, reader: Reader, setting: str, language: str
) -> dict[str, Any]:
    """What the report needs to tell whether two runs measure the same system."""
    parts = [model.label]
    if setting != "direct":
        method = setting.replace("_", "-")
        parts += [job.choices["translator"], job.choices["aligner"]]
    elif model.card:
        method = model.card.method(language)
    else:
        method = "native" if language == model.reads else "cross-lingual transfer"
    settings = dict(reader.signature())
    any_seed = settings["reader"] | ({"model": model.card.recipe} if model.card else {})
    return {
        "name": f"{' + '.join(parts)}, {method}",
        "method": method,
        "model": model.label,
        "model_language": model.reads,
        "key": digest([setting, settings | {"reader": any_seed}]),
        "seed": model.card and model.card.seed,
        "settings": settings,
    }
