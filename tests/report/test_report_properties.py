"""Whatever is typed, the report builds and keeps the words."""

import itertools
import re
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from printing import code, markdown, printed, stream

from labcore.course.report.content import Cell

PIECES = [
    *"#*_`~$\\{}[]()<>|&@=+-/:;'\"!%^.,\t ，。：（）“”中",
    *["\n", "\n\n", "\n- ", "\n1. ", "\n> ", "\n# ", "\n    ", "\n```", "\n---\n", "\n|-|-|\n"],
    *["**", "$$", "~~", "\\\\", "](", "]: ", "//", "/*", "&amp;", "&#0;", "#(", "{=typst}"],
    *["<b>", "</b>", "<div>", "</div>", "<table>", "<tr>", "<td>", "</table>", "<li>", "<ul>"],
    *["<br>", "<pre>", "<h2>", "<dl>", "<dd>", "<center>", "<script>", "<caption>", "<code>"],
    *["<font color=red>", "<td rowspan=3>", "<img src=x>", "<a href=https://a>", "$x$", "$$y$$"],
    *[r"\frac", r"\text{", r"\left(", r"\right)", r"\begin{align}", r"\end{align}", r"\tag{"],
    *[r"\sum_", r"\hat", r"\sqrt", r"\over ", r"\rm ", r"\begin{cases}", r"\end{cases}"],
]
WORD = None
UNSHRUNK = [Phase.generate]  # each example is a whole build, and a failure names its cell
texts = st.lists(st.one_of(st.sampled_from(PIECES), st.just(WORD)), max_size=25)


def spelled(pieces, numbers):
    """The text and its words. Each word is unique, and Chinese, so that it is never hyphenated."""
    words = [f"词{chr(0x4E00 + next(numbers))}语" if piece is WORD else "" for piece in pieces]
    text = "".join(word or piece for word, piece in zip(words, pieces, strict=True))
    return text, list(filter(None, words))


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
@settings(max_examples=8, phases=UNSHRUNK)
@given(cells=st.lists(texts, min_size=40, max_size=40))
def test_no_word_is_lost(suffix, cells):
    numbers = itertools.count()
    typed = [spelled(pieces, numbers) for pieces in cells]
    with TemporaryDirectory() as folder:
        report = printed(Path(folder), [markdown(text) for text, _ in typed], suffix)
    for text, words in typed:
        if not re.search(r"\]\(|\$[^$]*%", text):  # a link's address and a TeX comment are hidden
            assert [word for word in words if word[1] not in report] == [], text


@pytest.mark.parametrize("suffix", [".pdf", ".docx"])
@settings(max_examples=5, phases=UNSHRUNK)
@given(st.lists(st.text(st.characters(), max_size=30), min_size=10, max_size=10))
def test_any_characters_build_anywhere(suffix, samples):
    cells = []
    for text in samples:
        cells += [markdown(text), markdown(f"${text}$"), Cell("raw", "raw", text)]
        cells += [code(stream(text), source=text, note=text)]
    details = [(text, text) for text in samples[:3]]
    with TemporaryDirectory() as folder:
        report = printed(Path(folder), [*cells, "last"], suffix, details=details, remaining=samples)
    assert "last" in report
