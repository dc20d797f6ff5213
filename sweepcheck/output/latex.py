"""A page as a LaTeX document, which compiles with pdflatex."""

import re
import unicodedata

from exact.errors import TooLarge
from sweepcheck.output.page import (
    Block,
    Heading,
    Items,
    Math,
    Matrix,
    Page,
    Paragraph,
    Picture,
    Sentence,
    Table,
)
from sweepcheck.output.words import plural

_GREEK = (
    "αalpha βbeta γgamma δdelta εvarepsilon ζzeta ηeta θtheta ιiota κkappa λlambda μmu νnu ξxi πpi ρrho "
    "σsigma τtau υupsilon φphi χchi ψpsi ωomega ΓGamma ΔDelta ΘTheta ΛLambda ΞXi ΠPi ΣSigma ΦPhi ΨPsi ΩOmega"
)
_MATH = {
    "<": "<", ">": ">", "|": "|", "≤": r"\le", "≥": r"\ge", "≠": r"\ne", "≈": r"\approx", "−": "-",
    "×": r"\times", "·": r"\cdot", "→": r"\to", "′": "'", "⌈": r"\lceil", "⌉": r"\rceil", "⌊": r"\lfloor",
    "⌋": r"\rfloor", "ₘ": "_m", "₋": "_-", "ᵐ": "^m", "∞": r"\infty",
    **{entry[0]: "\\" + entry[1:] for entry in _GREEK.split()},
    **{char: f"_{digit}" for digit, char in enumerate("₀₁₂₃₄₅₆₇₈₉")},
    **{char: f"^{digit}" for digit, char in enumerate("⁰¹²³⁴⁵⁶⁷⁸⁹")},
}  # fmt: skip
_KNOWN = {
    **{char: rf"\ensuremath{{{{}}{math}{{}}}}" for char, math in _MATH.items()},
    **{char: "\\" + char for char in "#$%&_{}"},
    # In braces: after a line break [ and * would be read as its arguments, and two hyphens as a dash.
    **{char: f"{{{char}}}" for char in "[]*"}, "-": "-{}",
    "\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}", "`": r"\`{}",
    '"': r"\texttt{\char34}", "…": r"\ldots{}", "–": "--", "—": "---", "“": "``", "”": "''", "‘": "`",
    "’": "'", "ß": r"\ss{}", "ø": r"\o{}", "Ø": r"\O{}", "æ": r"\ae{}", "Æ": r"\AE{}", "ł": r"\l{}",
    "Ł": r"\L{}",
}  # fmt: skip
_ACCENTS = {
    "\u0300": "`", "\u0301": "'", "\u0302": "^", "\u0303": "~", "\u0304": "=", "\u0306": "u", "\u0307": ".",
    "\u0308": '"', "\u030a": "r", "\u030b": "H", "\u030c": "v", "\u0327": "c",
}  # fmt: skip

_ARTICLE = r"""\documentclass{article}
\usepackage{amsmath,longtable}
\usepackage[margin=25mm]{geometry}
\setlength{\parindent}{0pt}
\setlength{\parskip}{0.5ex}
\setlength{\lineskip}{1ex}
\raggedright
\begin{document}

%s

\end{document}
"""
# One page that grows to fit. It needs no package, so its arrays can be pasted anywhere.
_SHEET = r"""\documentclass{article}
\renewcommand{\arraystretch}{1.4}
\begin{document}
\setbox0\vbox{
%s
}
\ifdefined\pdfpagewidth \pdfpagewidth\dimexpr\wd0+2in\relax \pdfpageheight\dimexpr\ht0+\dp0+2in\relax \fi
\shipout\box0
\end{document}
"""
_TEX_POINTS, _TEX_WORDS = 15_000, 3_000_000


def write(page: Page) -> str:
    if matrices := [block for block in page if isinstance(block, Matrix)]:
        _require_fit(matrices)
        return _SHEET % "\n".join(rf"\medskip\hbox{{{_block(block)}}}" for block in page)
    return _ARTICLE % "\n\n".join(map(_block, page))


def _block(block: Block) -> str:
    match block:
        case str(text) | Picture(_, text):
            return escape(text)
        case Heading(text, level):
            return rf"\{'sub' * (level - 1)}section*{{{escape(text)}}}"
        case Paragraph(parts):
            return _sentence(parts)
        case Items(items):
            body = [rf"\item {_sentence(item)}" for item in items]
            lines = [r"\begin{itemize}\setlength{\itemsep}{0pt}", *body, r"\end{itemize}"]
        case Math(_, latex):
            return rf"\[ {latex} \]"
        case Matrix((_, *states), rows, title):
            head, *body = (" & ".join(map(_entry, row)) + r" \\" for row in (["", *states], *rows))
            begin = rf"\vbox{{\hbox{{{escape(title)}}}\hbox{{$\begin{{array}}{{c|*{{{len(states)}}}{{c}}}}"
            lines = [begin, head + r" \hline", *body, r"\end{array}$}}"]
        case Table(header, rows, title):
            head, *body = (" & ".join(map(escape, row)) + r" \\" for row in (header, *rows))
            begin = rf"\begin{{longtable}}{{{_columns(block)}}}"
            lines = [escape(title), begin, head + r" \hline \endhead", *body, r"\end{longtable}"]
    return "\n".join(lines)


def _sentence(parts: Sentence) -> str:
    return "".join(
        escape(part) if isinstance(part, str) else rf"$\displaystyle {part.latex}$" for part in parts
    )


def _columns(table: Table) -> str:
    """Short columns take the room they need, and long ones share what is left."""
    long = [max(map(len, column)) > 30 for column in zip(table.header, *table.rows, strict=True)]
    return "".join(rf"p{{{0.55 / sum(long):.2f}\linewidth}}" if is_long else "l" for is_long in long)


def _entry(text: str) -> str:
    if match := re.fullmatch(r"([\d,]*)(?:/(\d+))?", text):
        return rf"\frac{{{match[1]}}}{{{match[2]}}}" if match[2] else text
    return rf"\mbox{{{escape(text)}}}"


def _require_fit(matrices: list[Matrix]) -> None:
    """Refuse what pdflatex would stop at. The costs of a cell, in points and in words, are measured."""
    width = height = words = 0
    for matrix in matrices:
        lines = [matrix.header[1:], *(row[1:] for row in matrix.rows)]
        heading = 5 * max(map(len, lines[0]))
        longest = [max(len(p.rpartition("/")[2]) for p in column) for column in zip(*lines, strict=True)]
        width = max(width, 13 + heading + sum(13 + max(heading, 4 * n) for n in longest))
        height += 18 * (len(lines) + 3)
        words += sum(90 + 170 * ("/" in p) + 2 * len(p) for line in lines for p in line)
    if max(width, height) > _TEX_POINTS or words > _TEX_WORDS:
        size = plural(len(matrices[0].rows), "state")
        raise TooLarge(
            f"pdflatex cannot set these entries for {size} on one page. Try a smaller instance, or --format csv."
        )


def escape(text: str) -> str:
    """`text` as LaTeX for text mode. A character that pdflatex lacks is shown by its code: [U+65E5]."""
    return "".join(map(_character, unicodedata.normalize("NFC", text)))


def _character(char: str) -> str:
    if char in _KNOWN:
        return _KNOWN[char]
    if char.isspace():
        return " "
    if char.isascii() and char.isprintable():
        return char
    base, *marks = list(unicodedata.normalize("NFD", char))
    if base.isascii() and base.isalpha() and len(marks) == 1 and marks[0] in _ACCENTS:
        return rf"\{_ACCENTS[marks[0]]}{{{base}}}"
    return f"{{[}}U+{ord(char):04X}{{]}}"
