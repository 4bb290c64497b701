"""Where the shipped files are: inside the package in a wheel, beside it in a checkout."""

from pathlib import Path

PACKAGE = Path(__file__).resolve().parent.parent
_HOME = PACKAGE if (PACKAGE / "notebooks").is_dir() else PACKAGE.parent

NOTEBOOKS = _HOME / "notebooks"
TEMPLATE = _HOME / "report_template"
FONTS = TEMPLATE / "fonts"
