"""One cell on its way to the page."""

from dataclasses import dataclass, field

from labcore.course.report.content import Cell
from labcore.course.report.tree import Node


@dataclass
class Part:
    cell: Cell
    blocks: list[Node] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)

    def warn(self, message: str) -> None:
        warning = f"{self.cell.place}: {message}"
        if warning not in self.warnings:
            self.warnings.append(warning)
