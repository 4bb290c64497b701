"""load_data beside np.loadtxt, on CSV files with a tenth of MNIST's rows and with all of them."""

import tempfile
import tracemalloc
from functools import partial
from pathlib import Path

import numpy as np
from timing import best_of, heading, ratio_row, row

from labcore import load_data


def peak_megabytes(read) -> float:
    tracemalloc.start()
    read()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return peak / 1e6


def main() -> None:
    pixels = np.rint(255 * load_data("mnist_grey")[:1000]).astype(int)
    thousand_rows = "".join(",".join(map(str, digit)) + "\n" for digit in pixels)
    heading()
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "digits.csv"
        ours, peer = partial(load_data, path), partial(np.loadtxt, path, delimiter=",")
        for thousands in (7, 70):
            path.write_text(thousand_rows * thousands, encoding="ascii")
            work = f"CSV of {thousands},000 x 784, {path.stat().st_size / 1e6:.0f} MB"
            ratio_row(work, *best_of(ours, peer, repeats=1), target=1)
            row(
                "  peak memory",
                *(f"{peak_megabytes(f):.0f} MB" for f in (ours, peer)),
                "",
                "",
                None,
            )


if __name__ == "__main__":
    main()
