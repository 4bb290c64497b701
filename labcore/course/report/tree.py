"""Pandoc's document tree, as JSON, and the pandoc that reads and writes it."""

import importlib.util
import json
import subprocess
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

Node = dict[str, Any]

STYLE = "custom-style"  # names a Word style and, in lower case, a function of the Typst template
_API_VERSION = [1, 23, 1]


def package_folder(name: str) -> Path:
    """Where an installed package is, found without the cost of importing it."""
    spec = importlib.util.find_spec(name)
    if spec is None or spec.origin is None:
        raise ModuleNotFoundError(name)
    return Path(spec.origin).parent


def pandoc(source: str, *options: str, work: Path) -> bytes:
    # pypandoc's own look-up starts every pandoc on the machine, and may prefer another version.
    program = package_folder("pypandoc") / "files" / "pandoc"
    command = [str(program), "--quiet", "--wrap=none", "--data-dir=.", "--output=-", *options]
    done = subprocess.run(command, input=source.encode("utf-8"), capture_output=True, cwd=work)
    if done.returncode:
        raise RuntimeError(f"pandoc failed: {done.stderr.decode('utf-8', 'replace')}")
    return done.stdout


def write(blocks: list[Node], *options: str, work: Path) -> bytes:
    document = {"pandoc-api-version": _API_VERSION, "meta": {}, "blocks": blocks}
    return pandoc(json.dumps(document), "--from=json", *options, work=work)


def node(kind: str, content: Any) -> Node:
    return {"t": kind, "c": content}


def attr(pairs: dict[str, str] | None = None, identifier: str = "") -> list[Any]:
    return [identifier, [], [list(pair) for pair in (pairs or {}).items()]]


def attributes(item: Node) -> dict[str, str]:
    return dict(item["c"][0][2])


def words(text: str) -> list[Node]:
    """Plain text, with its line breaks."""
    inlines = []
    for line in text.split("\n"):
        inlines += [{"t": "LineBreak"}, node("Str", line)]
    return inlines[1:]


def code(text: str) -> Node:
    return node("Code", [attr(), text])


def listing(text: str, language: str = "") -> Node:
    return node("CodeBlock", [["", [language] if language else [], []], text])


def styled(style: str, blocks: list[Node]) -> Node:
    return node("Div", [attr({STYLE: style}), blocks])


def paragraph(style: str, inlines: list[Node]) -> Node:
    return styled(style, [node("Para", inlines)])


def style_of(item: Node) -> str:
    return attributes(item).get(STYLE, "") if item["t"] == "Div" else ""


def table(header: list[str], rows: list[list[str]]) -> Node:
    width = max(1, len(header), *map(len, rows))
    default = {"t": "AlignDefault"}

    def row(texts: list[str]) -> list[Any]:
        padded = [*texts, *[""] * (width - len(texts))]
        return [attr(), [[attr(), default, 1, 1, [node("Plain", words(t))]] for t in padded]]

    columns = [[default, {"t": "ColWidthDefault"}] for _ in range(width)]
    head = [attr(), [row(header)] if header else []]
    body = [attr(), 0, [], [row(texts) for texts in rows]]
    return node("Table", [attr(), [None, []], columns, head, [body], [attr(), []]])


def table_rows(item: Node) -> list[list[Any]]:
    """The cells of each row; a cell is [attributes, alignment, rows, columns, blocks]."""
    _, _, _, head, bodies, foot = item["c"]
    rows = [*head[1], *(row for body in bodies for row in body[2] + body[3]), *foot[1]]
    return [cells for _, cells in rows]


def become(item: Node, other: Node) -> None:
    """Replace a node wherever the tree holds it."""
    item.clear()
    item.update(other)


def nodes(content: Any) -> Iterator[Node]:
    """Every node, in reading order."""
    stack = [content]
    while stack:
        item = stack.pop()
        if isinstance(item, list):
            stack += reversed(item)
        elif isinstance(item, dict):
            yield item
            stack.append(item.get("c"))


def rewrite(content: Any, rule: Callable[[Node], list[Node]]) -> Any:
    """A copy in which each node, innermost first, is replaced by what the rule makes of it."""
    if not isinstance(content, list):
        return content
    result = []
    for item in content:
        if isinstance(item, dict):
            result += rule(node(item["t"], rewrite(item["c"], rule)) if "c" in item else item)
        else:
            result.append(rewrite(item, rule))
    return result


def plain(content: Any) -> str:
    """The characters of a piece of the tree."""
    pieces = []
    for item in nodes(content):
        if item["t"] == "Str":
            pieces.append(item["c"])
        elif item["t"] in ("Code", "CodeBlock", "Math"):
            pieces.append(item["c"][1])
        elif item["t"] in ("Space", "SoftBreak", "LineBreak"):
            pieces.append(" ")
    return "".join(pieces)
