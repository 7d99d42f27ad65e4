"""`nativegap score`: score answers that were made elsewhere."""

from pathlib import Path

from nativegap.commands.evaluate_library import import_evaluate_for_metrics
from nativegap.commands.job import Job
from nativegap.data.predictions import read_predictions
from nativegap.runs.evaluation import score_predictions
from nativegap.storage import digest


def run(job: Job) -> None:
    job.claim_folder()
    dataset = job.build("dataset").load()
    predictions = read_predictions(Path(str(job.config["predictions"])).expanduser())
    name = str(job.config["system"])
    system = {
        "name": name,
        "method": "external",
        "key": name,
        "seed": job.config["seed"],
        "settings": {"system": name, "predictions": digest(predictions)},
    }
    import_evaluate_for_metrics()
    job.finish_evaluation(score_predictions(dataset, predictions), dataset.card, system)
