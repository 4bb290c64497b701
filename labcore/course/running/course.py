"""Running a folder's notebooks so that the results are those of running them in order."""

import sys
from pathlib import Path

from labcore.course.running.cache import Cache
from labcore.course.running.job import Job, Run
from labcore.language import tr


def run_in_order(jobs: list[Job], cache_home: Path, *, reuse: bool) -> list[Run]:
    folder = jobs[0].notebook.path.parent
    runs: dict[int, Run] = {}
    cache = Cache(cache_home, folder)

    def finished(run: Run) -> None:
        runs[run.job.notebook.number] = run
        if not run.reused:
            cache.store(run, run.job.notebook.name)
        state = tr("unchanged", "未改动") if run.reused else tr("done", "完成")
        state = tr("stopped", "中断") if run.fault else state
        print(f"[{len(runs)}/{len(jobs)}] {run.job.notebook.name}: {state}", file=sys.stderr)

    for job in jobs:
        if reuse and (earlier := cache.load(job, job.notebook.name)):
            finished(earlier)
    if stale := [job for job in jobs if job.notebook.number not in runs]:
        print(tr("Running the notebooks...", "正在运行笔记本……"), file=sys.stderr)
        from labcore.course.running.pool import execute

        execute(stale, finished)
        # A notebook may read what an earlier one saved, so those after a writer run again, in turn.
        writers = [number for number, run in runs.items() if run.written]
        if writers and (later := [job for job in jobs if job.notebook.number > min(writers)]):
            name = runs[min(writers)].job.notebook.name
            message = tr(
                f"{name} saved files, so the notebooks after it run again, in order...",
                f"{name} 保存了文件，因此按顺序重新运行它后面的笔记本……",
            )
            print(message, file=sys.stderr)
            for job in later:
                cache = Cache(cache_home, folder)
                execute([job], finished)
    return [runs[job.notebook.number] for job in jobs]
