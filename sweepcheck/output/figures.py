"""Pictures. matplotlib is loaded on first use, and its backend and settings are left as they were."""

import io
import os
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

from exact.errors import InputError
from sweepcheck.output.files import write_whole

if TYPE_CHECKING:
    from matplotlib.axes import Axes

Draw = Callable[["Axes"], object]

SIZE = (7.0, 4.8)
# Without a date, the same picture is always the same file.
_METADATA: dict[str, dict[str, Any]] = {
    "png": {},
    "svg": {"Date": None, "Creator": None, "Type": None, "Format": None},
    "pdf": {"CreationDate": None},
}
_CJK_FONTS = (
    "Noto Sans CJK JP", "Hiragino Sans", "Yu Gothic", "Microsoft YaHei", "Malgun Gothic", "IPAexGothic",
    "IPAGothic", "Arial Unicode MS",
)  # fmt: skip


def picture_format(path: str | os.PathLike[str]) -> str:
    ending = Path(path).suffix[1:].lower()
    if ending not in _METADATA:
        raise InputError(f"cannot save a picture as {path}: the name must end in .png, .svg or .pdf")
    return ending


def save(draw: Draw, path: str | os.PathLike[str]) -> None:
    """Call `draw` on a new Axes, and write the picture whole, in the format that the name ends in."""
    write_whole(path, image(draw, picture_format(path)))


def on_axes(draw: Draw, ax: "Axes | None") -> "Axes":
    """Call `draw` on `ax`, or on a new pyplot figure."""
    if ax is None:
        import matplotlib.pyplot as plt

        figure, ax = plt.subplots(figsize=SIZE, layout="constrained")
        try:
            return on_axes(draw, ax)
        except BaseException:
            plt.close(figure)  # Or a notebook would show it, empty, beside the error.
            raise
    draw(ax)
    _make_legible(ax)
    return ax


def image(draw: Draw, format: str, size: tuple[float, float] = SIZE, *, outlines: bool = True) -> bytes:
    """The picture's file. Without `outlines`, an SVG leaves its text to the viewer's fonts."""
    import matplotlib
    from matplotlib.figure import Figure

    figure, file = Figure(figsize=size, layout="constrained"), io.BytesIO()
    on_axes(draw, figure.add_subplot())
    with matplotlib.rc_context(
        {"svg.hashsalt": "sweepcheck", "svg.fonttype": "path" if outlines else "none"}
    ):
        figure.savefig(file, format=format, dpi=150, bbox_inches="tight", metadata=_METADATA[format])
    return file.getvalue()


def _make_legible(ax: "Axes") -> None:
    """Let users' labels fall back on the machine's East Asian fonts, and drop what no font or SVG can hold."""
    from matplotlib.font_manager import fontManager

    installed = {font.name for font in fontManager.ttflist}
    for text in ax.texts:
        text.set_text("".join(c if c.isprintable() or c == "\n" else " " for c in text.get_text()))
        if not text.get_text().isascii():
            families = [*text.get_fontfamily(), *(name for name in _CJK_FONTS if name in installed)]
            text.set_fontfamily(list(dict.fromkeys(families)))
