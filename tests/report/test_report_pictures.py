"""Pictures come from the cell or the workbook's folder, and from nowhere else."""

import pytest
from PIL import Image
from printing import SVG, code, display, encoded, figure, markdown, picture, printed

SECRET = (1, 2, 3)
SHOWN = {
    "pasted": (200, 0, 0),
    "pasted again": (0, 200, 0),
    "beside": (0, 0, 200),
    "below": (200, 200, 0),
    "inline": (0, 200, 200),
    "bitmap": (200, 0, 200),
}
LEFT_OUT = ["outside", "absolute", "web", "share", "missing", "detached", "cut", "text", "bad-svg"]


@pytest.fixture(scope="module", params=[".pdf", ".docx"])
def report(request, tmp_path_factory):
    outside = tmp_path_factory.mktemp("pictures") / "secret.png"
    outside.write_bytes(picture(SECRET))
    folder = outside.parent / "实验 一"
    (folder / "图").mkdir(parents=True)
    (folder / "beside.png").write_bytes(picture(SHOWN["beside"]))
    (folder / "图" / "截 图.png").write_bytes(picture(SHOWN["below"]))
    (folder / "bitmap.png").write_bytes(picture(SHOWN["bitmap"], "BMP"))
    (folder / "cut.png").write_bytes(picture("red", size=(400, 400))[:-200])
    (folder / "text.png").write_text("no picture", encoding="utf-8")

    def pasted(source, name):
        return markdown(source, **{"image.png": {"image/png": encoded(picture(SHOWN[name]))}})

    linking = SVG.replace("</svg>", f'<image href="{outside}" width="200" height="80"/></svg>')
    cells = [
        pasted("![image.png](attachment:image.png)", "pasted"),
        pasted('<img src="attachment:image.png" width="90">', "pasted again"),
        "![](beside.png#pic_center) ![](<图/截 图.png>) <img src='图\\截 图.png'> ![](bitmap.png)",
        f"![](data:image/png;base64,{encoded(picture(SHOWN['inline']))})",
        code(figure("Links out.", linking)),
        markdown("![](../secret.png)", "outside"),
        markdown(f'<img src="{outside}">', "absolute"),
        markdown("![](https://example.invalid/a.png)", "web"),
        markdown("![](//example.invalid/a.png)", "share"),
        markdown("![the plot](gone.png)", "missing"),
        markdown("![](attachment:image.png)", "detached"),
        markdown("![](cut.png)", "cut"),
        markdown("![](text.png)", "text"),
        code(display({"image/svg+xml": '<svg xmlns="urn:other"/>'}), place="bad-svg"),
    ]
    return printed(folder, cells, request.param)


def test_pictures_are_embedded(report):
    assert set(SHOWN.values()) <= report.colours()
    assert not report.warned("cell")


def test_nothing_comes_from_outside(report):
    assert not any(
        SECRET in dict(map(reversed, i.convert("RGB").getcolors(2**24))) for i in report.images()
    )


def test_each_picture_left_out_has_a_placeholder_and_a_warning(report):
    assert [warning.split(":")[0] for warning in report.warnings] == LEFT_OUT
    assert report.text.count("picturenotshown") == len(LEFT_OUT)
    assert "gone.png" in report


def test_a_link_that_leads_outside_is_not_followed(tmp_path):
    (tmp_path / "secret.png").write_bytes(picture(SECRET))
    (folder := tmp_path / "lab").mkdir()
    try:
        (folder / "link.png").symlink_to(tmp_path / "secret.png")
    except OSError:
        pytest.skip("this account may not make symbolic links")
    report = printed(folder, ["![](link.png)"])
    assert report.images() == []
    assert "outside" in report.warnings[0]


def test_sizes_fit_the_page_and_photographs_stand_upright(tmp_path):
    turned = Image.Exif()
    turned[0x0112] = 6
    (tmp_path / "photo.jpg").write_bytes(picture("red", "JPEG", (40, 20), exif=turned))
    (tmp_path / "wide.png").write_bytes(picture("red", size=(4000, 1000)))
    (tmp_path / "tall.png").write_bytes(picture("red", size=(100, 6200)))
    cells = ["![](photo.jpg) ![](wide.png) ![](tall.png) <img src=wide.png width=50%>"]
    extents = printed(tmp_path, cells, ".docx").xml.iterfind(".//{*}extent")
    points = [int(extent.get(side)) / 12700 for extent in extents for side in ("cx", "cy")]
    assert points == pytest.approx([15, 30, 453.5, 113.4, 10, 620, 226.8, 56.7], abs=1)
