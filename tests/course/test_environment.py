import platform
import subprocess
import sys
from pathlib import Path

import matplotlib
import numpy as np

from labcore.course import environment


def test_versions_are_those_of_the_imported_packages():
    found = environment.versions()
    assert found["NumPy"] == np.__version__
    assert found["Matplotlib"] == matplotlib.__version__
    assert found["Python"].startswith("{}.{}.".format(*sys.version_info))
    assert "not installed" not in found.values()


def test_a_missing_package_is_named(monkeypatch):
    monkeypatch.setitem(environment.DISTRIBUTIONS, "Absent", "no-such-distribution")
    assert environment.versions()["Absent"] == "not installed"


def test_versions_import_none_of_the_packages():
    program = (
        "import sys; from labcore.course.environment import versions; versions();"
        "print({'matplotlib', 'papermill', 'jupyterlab', 'typst', 'psutil'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", program]).strip() == b"set()"


def test_the_computer_is_described_without_its_name_or_a_path(monkeypatch):
    monkeypatch.setattr(platform, "node", lambda: "private-host")
    facts = environment.computer()
    assert all(facts.values())
    assert float(facts["Memory"].removesuffix(" GB")) > 0
    assert not any("private-host" in fact or str(Path.home()) in fact for fact in facts.values())
