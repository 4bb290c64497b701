"""The fonts of the PDF, and the characters that none of them has."""

import unicodedata
from pathlib import Path

import typst

from labcore.course.report.tree import package_folder
from labcore.course.resources import FONTS

_MATPLOTLIB_FONTS = package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf"
_MATH_LETTERS = range(0x1D400, 0x1D800)  # in the mathematical font inside Typst


def load(own: Path) -> typst.Fonts:
    """Typst's own, the shipped ones, matplotlib's and a teacher's; never the system's."""
    folders = [own, FONTS, _MATPLOTLIB_FONTS]
    return typst.Fonts(include_system_fonts=False, font_paths=folders)


def missing(characters: set[str], own: Path) -> set[str]:
    # Reading a font's table is slow, so the common characters are taken on trust.
    doubtful = {
        c
        for c in characters
        if not c.encode("gb2312", "ignore")
        and ord(c) not in _MATH_LETTERS
        and unicodedata.category(c) not in ("Cf", "Zs")
        and not "\ufe00" <= c <= "\ufe0f"  # these choose between forms of an emoji
    }
    files = [_MATPLOTLIB_FONTS / "DejaVuSans.ttf", *FONTS.glob("*.[ot]tf"), *own.rglob("*.[ot]tf")]
    for file in files:
        if not doubtful:
            break
        from fontTools.ttLib import TTFont

        with TTFont(file, lazy=True) as font:
            doubtful -= set(map(chr, font.getBestCmap()))
    return doubtful
