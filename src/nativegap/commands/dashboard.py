"""`nativegap dashboard`: create a ready W&B workspace."""

from nativegap.commands.job import Job
from nativegap.errors import UserError
from nativegap.runs.dashboard import workspace


def run(job: Job) -> None:
    view = workspace(str(job.config["entity"]), str(job.config["project"]))
    try:
        view.save()
    except Exception as error:  # W&B's client passes on the errors of several libraries
        raise UserError(
            f"W&B did not save the dashboard ({type(error).__name__}). Run `wandb login`, and "
            "check entity= and project=. The project exists once a run has been uploaded to it."
        ) from error
    print(f"The dashboard is {view.url}")
