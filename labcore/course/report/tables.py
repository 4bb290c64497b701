"""How a table's columns are aligned, and how much room they need."""

import re

from labcore.course.report import tree
from labcore.course.report.text import columns
from labcore.course.report.tree import Node

SCALE = "scale"  # an attribute: how far the type must shrink for the longest words to fit
LINES = "lines"  # an attribute: the height, generously
FULL = "full"  # an attribute: "True" if its lines must wrap to fit the page
SHORT = 20  # lines that are not split between pages

_PAGE = 96  # characters of a table that fit across the page
_PADDING = 3
_SLACK = 1.25  # for letters that are wider than most
_WORD = re.compile(r"[!-\u2e7f]{1,30}")
_NUMBER = re.compile(r"[-−+]?[\d.,]+(e[-−+]?\d+)?\s*[%×]?|[-–—]?|nan|[-−]?inf")


def _by_column(table: Node) -> list[list[str]]:
    """The texts of each column, from the rows in which no cell spans."""
    width = len(table["c"][2])
    rows = [row for row in tree.table_rows(table) if len(row) == width]
    return [[_text(row[index][4]) for row in rows] for index in range(width)]


def _text(blocks: list[Node]) -> str:
    """With a TeX command as wide as the one symbol that it usually is."""
    return re.sub(r"\\[A-Za-z]+", "x", tree.plain(blocks)).strip()


def _lines(blocks: list[Node]) -> int:
    """How many lines a cell may add to its row."""
    kinds = [item["t"] for item in tree.nodes(blocks)]
    if {"Image", "CodeBlock", "Table", "Div"} & set(kinds):
        return SHORT
    breaks = sum(kind in ("Para", "Plain", "LineBreak") for kind in kinds)
    return max(breaks - 1, 0) + columns(_text(blocks)) // 50


def lay_out(table: Node) -> None:
    texts = _by_column(table)
    shortest = [max(map(len, _WORD.findall(" ".join(t))), default=2) + _PADDING for t in texts]
    longest = [max(map(columns, t), default=2) + _PADDING for t in texts]
    longest = list(map(max, shortest, longest))
    # As a browser does: each column gets its longest word, and a share of the room that is left.
    spare, wanted = max(_PAGE - sum(shortest), 0), sum(longest) - sum(shortest)
    share = min(spare / max(wanted, 1), 1)
    widths = [low + share * (high - low) for low, high in zip(shortest, longest, strict=True)]

    for column, cells, width in zip(table["c"][2], texts, widths, strict=True):
        if column[0]["t"] == "AlignDefault":
            numeric = any(cells[1:]) and all(map(_NUMBER.fullmatch, cells[1:]))
            column[0] = {"t": "AlignRight" if numeric else "AlignLeft"}
        column[1] = tree.node("ColWidth", width / max(sum(widths), _PAGE / _SLACK))

    lines = sum(sum(map(_lines, (cell[4] for cell in row))) + 1 for row in tree.table_rows(table))
    scale = min(_PAGE / sum(widths), 1)
    table["c"][0] = tree.attr(
        {SCALE: f"{scale:.3f}", LINES: str(lines), FULL: str(sum(longest) > _PAGE)}
    )
