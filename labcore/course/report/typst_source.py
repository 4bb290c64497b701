"""The tree as Typst. Pandoc writes the structure; every text is a string, never markup."""

import re
from itertools import pairwise

from labcore.course.report import mathml, tables, tree
from labcore.course.report.document import Document
from labcore.course.report.formulas import is_display, is_formula, key
from labcore.course.report.mathml import string
from labcore.course.report.tree import Node

_SEPARATOR = "\ufdd0"  # between cells; `printable` keeps it out of users' text
_SHORT_LISTING = 16  # lines that are not split between pages
_LONG_WORD = re.compile(r"[^\s\u2e80-\uffef]{30,}")


def cells(document: Document) -> list[str]:
    """The Typst of each part."""
    blocks = []
    for part in document.parts:
        blocks += tree.rewrite(_kept_together(part.blocks), lambda item: _as_typst(item, document))
        blocks.append(_block(_SEPARATOR))
    source = tree.write(blocks, "--to=typst", work=document.work).decode("utf-8")
    return source.split(_SEPARATOR)[:-1]


def formula(span: Node, document: Document) -> str:
    body, *tag = (mathml.formula(document.formulas.mathml[key(math)]) for math in span["c"][1])
    if is_display(span):
        # Typst wraps a formula only between the terms of a plain row.
        row = document.formulas.mathml[key(span["c"][1][0])]
        wraps = row.tag == "mrow" and len(row) > 8 and row.find(".//mtable") is None
        tall = len(row) > (200 if wraps else 12) and (wraps or row.tag == "mtable")
        options = f"one-line: {_truth(wraps)}, breakable: {_truth(tall)}"
        options += f", tag: ${tag[0]}$" if tag else ""
        return f"#equation($ {body} $, {options});"
    return f"${' quad '.join([body, *tag])}$"


def picture(image: Node) -> str:
    size = tree.attributes(image)
    file = string(image["c"][2][0])
    return f"#box(image({file}, width: {size['width']}, height: {size['height']}));"


def listing(text: str, language: str = "") -> str:
    breakable = _truth(text.count("\n") + len(text) // 90 >= _SHORT_LISTING)
    if language == "output":
        return f"#output(breakable: {breakable}, {_wrapped(text, True, '')})"
    return f"#listing(breakable: {breakable}, {_wrapped(text, True, language)})"


def _kept_together(blocks: list[Node]) -> list[Node]:
    """Keep a lead-in with its formula, and a result with its caption, its verdict or its note."""
    result = [
        tree.styled("Answer", _kept_together(block["c"][1]))
        if tree.style_of(block) == "Answer"
        else block
        for block in blocks
    ]
    for index, (block, following) in enumerate(pairwise(blocks)):
        is_paragraph = block["t"] == "Para" or tree.style_of(block) == "Indented"
        style = tree.style_of(following)
        if is_paragraph and style == "Formula" and len(tree.plain(block)) < 250:
            result[index] = tree.styled("Lead In", [block])
        elif style == "Centred" and _has_picture(block) and not _has_picture(following):
            result[index] = tree.styled("Lead In", [result[index]])
        elif style == "Provenance" or (
            style.startswith("Verdict") and not tree.style_of(block).startswith("Verdict")
        ):
            result[index] = tree.styled("Kept With Next", [result[index]])
    return result


def _has_picture(block: Node) -> bool:
    return any(item["t"] == "Image" for item in tree.nodes(block))


def _wrapped(text: str, block: bool, language: str) -> str:
    lang = string(language) if language else "none"
    raw = f"raw(block: {_truth(block)}, lang: {lang}, {string(text)})"
    wrapper = "break-lines" if block else "break-anywhere"
    return f"{wrapper}({raw})" if _LONG_WORD.search(text) else raw


def _as_typst(item: Node, document: Document) -> list[Node]:
    kind, content = item["t"], item.get("c", "")
    if kind == "Str":
        text = string(content)
        return [_inline(f"#break-anywhere({text});" if _LONG_WORD.search(content) else f"#{text};")]
    if kind == "LineBreak":
        return [_inline("#linebreak();")]
    if kind == "Code":
        return [_inline(f"#{_wrapped(content[1], False, '')};")]
    if kind == "CodeBlock":
        return [_block(listing(content[1], "".join(content[0][1])))]
    if kind == "Image":
        return [_inline(picture(item))]
    if is_formula(item):
        return [_inline(formula(item, document))]
    if kind == "Span":
        colour = tree.attributes(item)[tree.STYLE].removeprefix("Colour ")
        return [_inline(f'#text(fill: rgb("{colour}"))['), *content[1], _inline("];")]
    if kind == "Div":
        function = tree.style_of(item).lower().replace(" ", "-")
        return [_block(f"#{function}["), *content[1], _block("]")]
    if kind == "Table":
        return _table(item)
    return [item]


def _table(table: Node) -> list[Node]:
    given = tree.attributes(table)
    breakable = _truth(int(given[tables.LINES]) > tables.SHORT)
    if given[tables.FULL] != "True":  # Typst, unlike Word, can measure the columns itself
        table["c"][2] = [[align, {"t": "ColWidthDefault"}] for align, _ in table["c"][2]]
    table["c"][0] = ["", ["typst:no-figure"], []]
    return [
        _block(f"#tabular(scale: {given[tables.SCALE]}, breakable: {breakable})["),
        table,
        _block("]"),
    ]


def _truth(value: bool) -> str:
    return "true" if value else "false"


def _inline(source: str) -> Node:
    return tree.node("RawInline", ["typst", source])


def _block(source: str) -> Node:
    return tree.node("RawBlock", ["typst", source])
