"""Cuts the shipped fonts out of Debian's fonts-noto-cjk and fonts-symbola.

Run `python make_fonts.py`.
"""

from pathlib import Path

from fontTools import subset

NOTO = Path("/usr/share/fonts/opentype/noto")
SYMBOLA = Path("/usr/share/fonts/truetype/ancient-scripts/Symbola_hint.ttf")
SIMPLIFIED_CHINESE = 2  # the face's place in each collection

GB2312 = {
    ord(character)
    for lead in range(0xA1, 0xF8)
    for trail in range(0xA1, 0xFF)
    for character in bytes([lead, trail]).decode("gb2312", errors="ignore")
}
PUNCTUATION = {*range(0x20, 0x100), *range(0x2010, 0x2040), *range(0x3000, 0x3020)}
COMMON = GB2312 | PUNCTUATION | {*range(0xFF01, 0xFF5F)}
ALL_HAN = {*range(0x3400, 0xA000), *range(0xF900, 0xFB00), *range(0x20000, 0x31400)}
SYMBOLS = {*range(0x100, 0x1100), *range(0x1E00, 0x2E80), *range(0x3000, 0x3130)}
ENCLOSED = {*range(0x3220, 0x3260), *range(0x3280, 0x32C0), *range(0xFE10, 0xFE70)}
EMOJI = {*range(0x2300, 0x2400), *range(0x2700, 0x27C0), *range(0x2B00, 0x2B56), 0x26D4}
EMOJI |= {0x1F31F, 0x1F389, 0x1F3AF, *range(0x1F440, 0x1F450), *range(0x1F4A0, 0x1F650), 0x1F680}


def cut(source: Path, characters: set[int], name: str) -> None:
    options = subset.Options(font_number=SIMPLIFIED_CHINESE, layout_features=["kern"])
    options.hinting = False
    options.name_IDs = ["*"]
    font = subset.load_font(source, options)
    cutter = subset.Subsetter(options)
    cutter.populate(unicodes=characters)
    cutter.subset(font)
    subset.save_font(font, Path(__file__).with_name(name), options)


cut(
    NOTO / "NotoSansCJK-Regular.ttc",
    COMMON | ALL_HAN | SYMBOLS | ENCLOSED,
    "NotoSansCJKsc-Regular.otf",
)
cut(NOTO / "NotoSansCJK-Bold.ttc", COMMON, "NotoSansCJKsc-Bold.otf")
cut(NOTO / "NotoSerifCJK-Regular.ttc", COMMON, "NotoSerifCJKsc-Regular.otf")
cut(SYMBOLA, EMOJI, "Symbola.ttf")
