"""The notation of claims: typed, Unicode or LaTeX. Text becomes a syntax tree, and is never run."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache, lru_cache

import lark
from sympy.printing.pretty.pretty_symbology import greek_unicode

from exact.errors import InputError, TooLarge

MAX_LENGTH = 10_000

NAMES = {
    "epsilon": ("ε", r"\varepsilon"),
    "rho": ("ρ", r"\rho"),
    "p_m": ("pₘ", "p_m"),
    "p_prev": ("pₘ₋₁", "p_{m-1}"),
    "P_fail": ("P(fail)", r"P(\mathrm{fail})"),
    "P_apart": ("P(X ≠ X′)", r"P(X \ne X')"),
    "P_sum": ("Σ_v P(X(v) ≠ X′(v))", r"\sum_v P(X(v) \ne X'(v))"),
}
"""The symbols that are not printed as they are named: each as text and as LaTeX."""

_LETTERS = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
GREEK = {name: letter for name, letter in greek_unicode.items() if letter in _LETTERS and "amda" not in name}
"""The letters that have a command in LaTeX."""

FUNCTIONS = ("log", "ln", "exp", "sqrt", "ceil", "ceiling", "floor", "abs", "min", "max")
ALLOWED = "numbers, names, + - * / ^, log, exp, sqrt, ceil, floor, abs, min and max"

_GRAMMAR = r"""
start: relations (_GIVEN relations)?
relations: chain (("," | _AND) chain)*
chain: sum (RELATION sum)* | "(" sum (RELATION sum)+ ")"

?sum: term | sum SIGN term -> operation
?term: signed | term TIMES signed -> operation
?signed: product | SIGN signed -> sign
?product: power+
?power: atom | atom "^" exponent -> raised
?exponent: power | SIGN exponent -> sign
?atom: number | name | enclosed | group
group: "(" sum ")" | "[" sum "]" | "{" sum "}"

?enclosed: FUNCTION ("(" arguments ")" | "[" arguments "]" | "{" arguments "}") -> call
    | FUNCTION bare -> call
    | "⌈" sum "⌉" -> ceiling
    | "⌊" sum "⌋" -> floor
    | _OPEN_BAR sum _CLOSE_BAR -> abs
    | "\\frac" "{" sum "}" "{" sum "}" -> fraction
    | "√" atom -> root
    | "\\root" sum "]" atom -> root
arguments: sum ("," sum)*

// An argument without brackets runs on over names: log 2d is log(2d).
bare: (tight{number} | tight{name}) tight{name}* | tight{enclosed}
tight{base}: base ("^" exponent)?

number: NUMBER
name: NAME | WORD

RELATION: /<=|>=|!=|==|[<>=]/
SIGN: /[-+]/
TIMES: /[*\/]/
NUMBER: /([0-9]+\.[0-9]+|[0-9]+(\.(?!\s*[^\W\d]))?|\.[0-9]+)([eE][-+]?[0-9]+)?/
NAME: /[^\W\d_]+[0-9]*(_(\{[^{}]+\}|[0-9]+|[^\W_]+))*/
WORD: /⟦\w+⟧/
BAR: "|"
_OPEN_BAR: "⟨"
_CLOSE_BAR: "⟩"
%declare FUNCTION _AND _GIVEN
%ignore /\s+/
"""

_KEYWORDS = {"and": "_AND", **dict.fromkeys(["for", "given", "if", "where", "when"], "_GIVEN")}
_REFUSED = re.compile(r"or|not|in|mod|then|so|iff|implies|all|(arc)?(sin|cos|tan|cot)h?|lim|gcd|lg|inf|oo")
"""Words that would be misread as factors."""

_CHARACTERS = str.maketrans(
    {
        "≤": "<=",
        "⩽": "<=",
        "≦": "<=",
        "≥": ">=",
        "⩾": ">=",
        "≧": ">=",
        "≠": "!=",
        "−": "-",
        "–": "-",
        "·": "*",
    }
    | {"⋅": "*", "∗": "*", "×": "*", "÷": "/", "∕": "/", "⁄": "/", "ϵ": "ε", "′": "'", ";": ",", "∧": ","}
    | dict.fromkeys("$~", " ")
)
_COMMANDS = {
    **dict.fromkeys(["le", "leq", "leqslant"], "<="),
    **dict.fromkeys(["ge", "geq", "geqslant"], ">="),
    **dict.fromkeys(["ne", "neq"], "!="),
    **dict.fromkeys(["frac", "dfrac", "tfrac"], r"\frac"),
    **dict.fromkeys([*",;:! ()[]", "displaystyle", "left", "right"], " "),
    **dict.fromkeys(["quad", "qquad", "\\"], "&"),
    **{f"{size}{side}": " " for size in ("big", "Big", "bigg", "Bigg") for side in ("", "l", "r")},
    **{function: f" {function} " for function in ("log", "ln", "exp", "min", "max")},
    **GREEK, "varepsilon": "ε", "varphi": "φ", "sum": "Σ", "lt": "<", "gt": ">", "cdot": "*", "times": "*",
    "div": "/", "sqrt": "√", "lceil": "⌈", "rceil": "⌉", "lfloor": "⌊", "rfloor": "⌋", "lvert": "⟨", "rvert": "⟩",
    "vert": "|", "{": "{", "}": "}", "_": "_", "land": ",",
}  # fmt: skip
_RAISED = re.compile("[⁰¹²³⁴-⁹⁺⁻⁽⁾ⁱⁿᵃᵇᶜᵈᵉʲᵏᵐᵖʳᵗˣʸ]+")
_LOWERED = re.compile("[₀-₉₊₋ₐₑᵢⱼₖₘₙₜᵥₓ]+")


def plain(text: str) -> str:
    """The same with one spelling for each thing."""

    def command(match: re.Match[str]) -> str:
        if match[1] not in _COMMANDS:
            raise InputError(f"cannot read {match[0]} in {text!r}: a formula may use {ALLOWED}")
        return str(_COMMANDS[match[1]])

    def subscript(match: re.Match[str]) -> str:
        written = unicodedata.normalize("NFKC", match[0])
        return written if written.isdigit() else f"_{{{written}}}"

    def word(match: re.Match[str]) -> str:
        inner = match[1].strip().replace("\\_", "_")
        whole = re.fullmatch(r"\w+", inner) and inner not in (*FUNCTIONS, *_KEYWORDS)
        return f"⟦{inner}⟧" if whole and not _REFUSED.fullmatch(inner) else f" {inner} "

    out = _RAISED.sub(lambda run: f"^{{{unicodedata.normalize('NFKC', run[0])}}}", text)
    out = _LOWERED.sub(subscript, out)
    out = re.sub(r"\\(begin|end|label|tag)\{[^{}]*\}|\\(nonumber|notag)\b", " ", out)
    out = re.sub(r"\\(?:text|mathrm|mathit|operatorname)\s*\{([^{}]*)\}", word, out)
    out = re.sub(r"(\\[dt]?frac)\s*([0-9])\s*([0-9A-Za-z])", r"\1{\2}{\3}", out)
    out = re.sub(r"\\right\s*\|", "⟩", re.sub(r"\\left\s*\|", "⟨", out))
    out = re.sub(r"\\([A-Za-z]+|.)", command, out).translate(_CHARACTERS).replace("**", "^")
    out = re.sub(r"√\s*\[", r"\\root ", re.sub(r"\s+_", "_", out))
    out = re.sub(r"_\{?⟦(\w+)⟧\}?", r"_{\1}", out)
    # LaTeX's & and wide spaces mean nothing beside a sign, and between two formulas they are a comma.
    out = re.sub(r"(^|[-+*/<=>,])[\s&]+|[\s&]+(?=[-+*/<=>,.]|!=|$)", r"\1 ", out) if "&" in out else out
    out = re.sub(r"&[\s&]*", ", ", out)
    out = re.sub(rf"\b({'|'.join(_KEYWORDS)})\s*,", r"\1", out)
    out = re.sub(rf",\s*(?=({'|'.join(_KEYWORDS)})\b)", " ", out)
    return unicodedata.normalize("NFC", out).strip().removesuffix(".")


@cache
def _phrases() -> list[tuple[re.Pattern[str], str]]:
    """The NAMES that look like formulas, in any spacing."""
    forms = [(plain(form), name) for name, both in NAMES.items() for form in both if "(" in form]
    patterns = [(r"\s*".join(map(re.escape, form.replace(" ", ""))), name) for form, name in forms]
    return [(re.compile(pattern), f"⟦{name}⟧") for pattern, name in patterns]


class _Classifier(lark.lark.PostLex):
    """Tells functions and keywords from names, and a bar that opens from one that closes."""

    always_accept = ("BAR",)

    def process(self, stream: Iterator[lark.Token]) -> Iterator[lark.Token]:
        open_brackets, after_operand = [""], False
        for token in stream:
            kind = token.type
            if kind == "NAME":
                if _REFUSED.fullmatch(token):
                    raise InputError(f"cannot read {str(token)!r}: a formula may use {ALLOWED}")
                is_function = token.lower() in FUNCTIONS or re.fullmatch(r"log(_?[0-9]+|_\w|_\{.*)", token)
                kind = "FUNCTION" if is_function else _KEYWORDS.get(token.lower(), kind)
            elif kind == "BAR":
                kind = "_CLOSE_BAR" if after_operand and open_brackets[-1] == "|" else "_OPEN_BAR"
            closes = kind == "_CLOSE_BAR" or token in (")", "]", "}", "⌉", "⌋")
            if closes:
                del open_brackets[max(len(open_brackets) - 1, 1) :]
            elif kind == "_OPEN_BAR" or token in ("(", "[", "{", "⌈", "⌊", "\\root"):
                open_brackets.append(token)
            after_operand = closes or kind in ("NUMBER", "NAME", "WORD")
            yield token.update(kind)


@cache
def _parser() -> lark.Lark:
    return lark.Lark(_GRAMMAR, parser="lalr", lexer="basic", postlex=_Classifier(), propagate_positions=True)


@lru_cache(256)
def parse(text: str) -> tuple[lark.ParseTree, str]:
    """The syntax tree, and the plain spelling to which its positions refer."""
    if len(text) > MAX_LENGTH:
        raise TooLarge(f"a claim may have {MAX_LENGTH:,} characters. Split it.")
    source = plain(text)
    for phrase, word in _phrases():
        source = phrase.sub(word, source)
    try:
        return _parser().parse(source), source
    except lark.UnexpectedInput as error:
        if isinstance(error, lark.UnexpectedToken) and error.token.type == "$END":
            cause = "it ends too soon, or a bracket is not closed"
        else:
            cause = f"{source[error.pos_in_stream :][:12]!r} is out of place"
        raise InputError(f"cannot read {text!r}: {cause}. A formula may use {ALLOWED}") from None
