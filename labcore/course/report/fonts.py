"""The fonts of the PDF, and the characters that none of them has."""

import re
import unicodedata
from contextlib import suppress
from pathlib import Path

import typst

from labcore.course.report.tree import package_folder
from labcore.course.resources import FONTS

_MATPLOTLIB_FONTS = package_folder("matplotlib") / "mpl-data" / "fonts" / "ttf"
_MATH_LETTERS = range(0x1D400, 0x1D800)  # in the mathematical font inside Typst
_COMMON_SYMBOLS = re.compile("[\u00a0-\u017f\u2010-\u2027\u2080-\u208e\u2190-\u22ff]")


def load(own: Path) -> typst.Fonts:
    """Typst's own, the shipped ones, matplotlib's and a teacher's; never the system's."""
    folders = [own, FONTS, _MATPLOTLIB_FONTS]
    return typst.Fonts(include_system_fonts=False, font_paths=folders)


def files(own: Path) -> list[Path]:
    theirs = [path for path in own.rglob("*") if path.suffix.lower() in (".otf", ".ttf", ".ttc")]
    return [_MATPLOTLIB_FONTS / "DejaVuSans.ttf", *FONTS.glob("*.[ot]tf"), *theirs]


def is_common(character: str) -> bool:
    """These are taken on trust, because reading a font's table of characters is slow."""
    return bool(character.encode("gb2312", "ignore") or _COMMON_SYMBOLS.match(character))


def missing(characters: set[str], own: Path) -> set[str]:
    doubtful = {
        c
        for c in characters
        if not is_common(c)
        and ord(c) not in _MATH_LETTERS
        and unicodedata.category(c) not in ("Cf", "Zs")
        and not "\ufe00" <= c <= "\ufe0f"  # these choose between forms of an emoji
    }
    for file in files(own):
        if not doubtful:
            break
        from fontTools.ttLib import TTFont, TTLibError

        # Typst passes over a file that is no font, too.
        with suppress(TTLibError), TTFont(file, fontNumber=0, lazy=True) as font:
            doubtful -= set(map(chr, font.getBestCmap() or {}))
    return doubtful
