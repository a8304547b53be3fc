"""The job that reads, applies or undoes an import that is too long for a web request."""

from movies.errors import UserError
from movies.models import Import
from movies.models.jobs import JsonObject
from movies.services.imports import applying, uploads
from movies.services.jobs.runner import Run


def run(attempt: Run) -> JsonObject:
    """Do one step. Each is one transaction that changes the import's state, so a retry is safe."""
    step = attempt.job.params["step"]
    this = Import.objects.filter(pk=attempt.job.params["import"])
    if (batch := this.defer("upload").first()) is None:
        return {}
    try:
        if step == "read" and batch.state == Import.State.READING:
            uploads.answer(batch, {}, in_request=False)
        elif step == "apply" and batch.state == Import.State.PREVIEW:
            applying.apply(batch, overwrite=batch.overwrite)
        elif step == "undo" and batch.state == Import.State.APPLIED:
            applying.undo(batch)
    except UserError as refusal:
        # The message may quote the file, so it goes to the member and not to the list of jobs.
        this.update(problem=str(refusal))
    else:
        this.update(problem="")
    return {}
