"""Blocks laid out as plain text."""

from collections.abc import Sequence

from sweepcheck.output.blocks import Block, Table


def layout(blocks: Sequence[Block]) -> str:
    """Plain text. Nothing is wrapped or cut, so that a long number can be copied whole."""
    parts = [block + "\n" if isinstance(block, str) else f"\n{_table(block)}\n\n" for block in blocks]
    return "".join(parts).replace("\n\n\n", "\n\n").strip("\n") + "\n"


def _table(table: Table) -> str:
    from rich.cells import cell_len

    def pad(row: Sequence[str]) -> str:
        return "  ".join(c + " " * (w - cell_len(c)) for c, w in zip(row, widths, strict=True)).rstrip()

    # One very long cell must not stretch every other row.
    widths = [min(max(map(cell_len, column)), 100) for column in zip(table.header, *table.rows, strict=True)]
    lines = [pad(table.header), "  ".join("─" * width for width in widths), *map(pad, table.rows)]
    return "\n".join([table.title, *lines] if table.title else lines)
