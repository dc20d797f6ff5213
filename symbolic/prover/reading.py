"""Links and relations, from text or from sympy."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import pairwise

import sympy

from exact.errors import InputError, TooLarge
from symbolic.prover.formulas import EXTREMES, UNARY, Reader, names_in, symbol
from symbolic.prover.notation import ALLOWED
from symbolic.prover.relations import SIGNS, ZERO, Expr, Link, LinkKind, Relation

MAX_NODES = 400
MAX_DEPTH = 60

_PARTS = (sympy.Add, sympy.Mul, sympy.Pow, sympy.Symbol, sympy.Rational, *UNARY.values(), *EXTREMES.values())
_ASSUMPTIONS = {"positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}


def read_link(
    statement: object,
    hypotheses: object = (),
    name: str = "",
    reason: str = "",
    integers: object = (),
    kind: LinkKind = "algebraic",
) -> Link:
    """A link from text or sympy relations."""
    first, *rest = read_chain(statement, hypotheses, integers)
    if rest:
        raise InputError(f"a link states one relation, and {statement} has {len(rest) + 1}")
    return replace(first, name=str(name), reason=str(reason), kind=kind)


def read_chain(
    claim: object, hypotheses: object = (), integers: object = (), names: frozenset[str] = frozenset()
) -> list[Link]:
    """A link for each relation of a claim such as `a <= b < c`. What sympy assumes becomes a hypothesis.

    `names` are those used elsewhere. With the claim's own, they decide whether `ab` is a product.
    """
    listed = as_list(hypotheses)
    names |= known_names([claim, *listed])
    stated, given = _read(claim, names)
    # As a chain, `x > 0, y > 0` would also claim 0 ≥ y, and be refuted where it is true.
    if any(a.right != b.left for a, b in pairwise(stated)):
        raise InputError(
            f"{', '.join(map(str, stated))} are separate claims: prove each alone, or list a chain's links"
        )
    given += [relation for item in listed for relation in read_relations(item, names)]
    whole = {symbol(name, names) for item in as_list(integers) for name in re.findall(r"[^\s,]+", str(item))}

    assumed = sorted(set().union(*(r.symbols for r in (*stated, *given))), key=sympy.default_sort_key)
    plain = {x: symbol(x.name, names) for x in assumed}
    for x in assumed:
        given += _assumed(x, plain[x])
    whole |= {plain[x] for x in assumed if x.is_integer}
    shared = tuple(dict.fromkeys(relation.put(plain) for relation in given))
    return [Link(relation.put(plain), shared, integers=frozenset(whole)) for relation in stated]


def read_relations(value: object, names: frozenset[str] = frozenset()) -> list[Relation]:
    """`0 < x < 1` is two relations. So is `x > 0, y > 0`."""
    stated, given = _read(value, names | known_names([value]))
    if given:
        raise InputError(f"a hypothesis cannot have conditions of its own, as {value!r} has")
    return stated


def require_integers_occur(links: Sequence[Link]) -> None:
    """A misspelt name would leave its symbol real, and a true claim would be refuted at a fraction."""
    if strays := {x for link in links for x in link.integers} - {x for link in links for x in link.symbols}:
        raise InputError(f"`integers` names {min(map(str, strays))}, which does not occur in the claim")


def known_names(values: Iterable[object]) -> frozenset[str]:
    """The names in any of these texts, links and relations."""
    names: set[str] = set()
    for value in values:
        if isinstance(value, str):
            names |= names_in(value)
        else:
            symbols = getattr(value, "symbols", None) or getattr(value, "free_symbols", ())
            names.update(symbol(x.name).name for x in symbols)
    return frozenset(names)


def _read(value: object, names: frozenset[str]) -> tuple[list[Relation], list[Relation]]:
    """The relations that are stated, and those that are given, as in `x < 2x for x > 0`."""
    if isinstance(value, Relation):
        return [value], []
    if isinstance(value, str):
        try:
            stated, given = Reader(value, names).relations()
            return list(map(_checked, stated)), list(map(_checked, given))
        except RecursionError:
            raise TooLarge(f"a formula may be nested {MAX_DEPTH} deep. Split the link.") from None
    if isinstance(value, sympy.And):
        return [relation for part in value.args for relation in read_relations(part)], []
    if isinstance(value, sympy.Rel) and value.rel_op in SIGNS:
        return [_checked(Relation(value.lhs, value.rel_op, value.rhs))], []
    if value is sympy.true or value is sympy.false:  # sympy settled it from the symbols' assumptions.
        return [Relation(ZERO, "==" if value else "!=", ZERO)], []
    hint = " Between sympy expressions, write sympy.Eq(a, b) for a == b." if isinstance(value, bool) else ""
    raise InputError(f"expected a relation such as 'q >= 2*d', as text or from sympy, not {value!r}.{hint}")


def as_list(value: object) -> list[object]:
    if isinstance(value, str):
        return [value] if value.strip() else []
    return list(value) if isinstance(value, Iterable) else [value]


def _assumed(x: Expr, plain: Expr) -> list[Relation]:
    """The hypothesis in a symbol's sign. An assumption that no hypothesis can say is refused, not dropped."""
    sign = next((key for key in _ASSUMPTIONS if getattr(x, f"is_{key}")), None)
    kept = {key: True for key in (sign, "integer" if x.is_integer else "real") if key}
    understood = sympy.Symbol("x", **kept).assumptions0
    if isinstance(x, sympy.Dummy) or not x.assumptions0.items() <= understood.items():
        raise InputError(f"{x} must be a named symbol, real or integer, with at most its sign assumed")
    return [Relation(plain, _ASSUMPTIONS[sign], ZERO)] if sign else []


def _checked(relation: Relation) -> Relation:
    relation = relation.put({sympy.E: sympy.exp(1, evaluate=False)})
    for side in (relation.left, relation.right):
        pending = [(side, 0)]
        for term, depth in pending:
            if term.is_Float:
                raise InputError(f"{term} is a float, and may be rounded. Use sympy.Rational, or write text")
            if not isinstance(term, _PARTS):
                raise InputError(f"cannot reason about {term}: a formula may use {ALLOWED}")
            if depth > MAX_DEPTH or len(pending) > MAX_NODES:
                raise TooLarge(
                    f"a formula may have {MAX_NODES} parts, nested {MAX_DEPTH} deep. Split the link."
                )
            pending += [(arg, depth + 1) for arg in term.args]
    return relation
