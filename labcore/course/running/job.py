"""One execution of one notebook, before and after."""

from dataclasses import dataclass, field
from typing import Any

from labcore.course.notebook import CellJSON, Notebook
from labcore.course.records import Record, records

CELL_SECONDS = 120

Outputs = list[dict[str, Any]]


@dataclass(frozen=True)
class Job:
    notebook: Notebook
    parameters: dict[str, Any] = field(default_factory=dict)
    cell_seconds: int = CELL_SECONDS
    vector: bool = True  # figures for a report, not for JupyterLab


@dataclass(frozen=True)
class Run:
    job: Job
    outputs: list[Outputs]  # for each code cell, in order
    fault: str = ""  # for the user: the cell, the cause and the remedy
    read: frozenset[str] = frozenset()  # the user's files that the notebook opened
    written: frozenset[str] = frozenset()
    reused: bool = False

    def cells(self) -> list[CellJSON]:
        """The notebook's cells, with this run's outputs."""
        outputs = iter(self.outputs)
        return [
            {**cell, "outputs": next(outputs, [])} if cell["cell_type"] == "code" else cell
            for cell in self.job.notebook.cells
        ]

    def records(self, kind: str) -> list[Record]:
        return [r for outputs in self.outputs for r in records(outputs) if r["kind"] == kind]
