"""Progress bars, and waiting for a job. Bars show only in a terminal, and leave nothing behind."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from pressmark.client import ApiError, Job, UnreachableError
from pressmark.client.files import OnProgress
from pressmark.client.shapes import Json
from pressmark_cli.terminal.exits import Exit, StopError
from pressmark_cli.terminal.text import plain

Show = Callable[[int, int | None, str], None]


@contextmanager
def bar(title: str) -> Iterator[Show]:
    """Gives a function of what is done, the total and the stage."""
    if not sys.stderr.isatty():
        yield lambda done, total, stage: None
        return
    from rich import progress
    from rich.console import Console

    with progress.Progress(
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeRemainingColumn(),
        console=Console(stderr=True, markup=False, emoji=False),
        transient=True,
        redirect_stdout=False,
    ) as bars:
        task, shown = bars.add_task(plain(title), total=None), ""

        def show(done: int, total: int | None, stage: str) -> None:
            nonlocal task, shown
            if stage != shown:  # each stage counts something else, so its estimate starts afresh
                bars.remove_task(task)
                task, shown = bars.add_task(plain(f"{title}: {stage}" if stage else title), total=None), stage
            bars.update(task, completed=done, total=total or None)

        yield show


def uploaded(file: Path, send: Callable[[OnProgress], Job]) -> Job:
    with bar(f"Sending {file.name}") as show:
        return send(lambda done, total: show(done, total, ""))


def finished(job: Job, title: str, timeout: float | None = None) -> Json:
    """The job's result. If the wait ends before the job does, the user hears how to find it again."""
    goes_on = (
        f"Job {job.id} goes on in the suite. `pressmark jobs wait {job.id}` follows it, and "
        f"`pressmark jobs cancel {job.id}` stops it."
    )
    try:
        with bar(title) as show:

            def report(now: Job) -> None:
                progress = now.json["progress"]
                stage = progress.get("stage", "") if now.status == "running" else "queued"
                show(progress["done"], progress["total"], progress.get("waiting_for") or stage)

            return job.wait(timeout, report)
    except KeyboardInterrupt:
        raise StopError(Exit.INTERRUPTED, f"Stopped waiting. {goes_on}") from None
    except TimeoutError:
        raise StopError(Exit.TIMED_OUT, f"The time is up. {goes_on}") from None
    except (UnreachableError, ApiError) as error:
        error.add_note(f"`pressmark jobs wait {job.id}` takes up the wait again.")
        raise
