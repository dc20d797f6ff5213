"""Results as JSON data.

A dataclass becomes an object of its fields, leaving out those declared with `repr=False`, unless it has an
`as_data` method. Its `instance` is spread into the keys `graph`, `q`, `order` and `scan`. Rationals are strings.
So are integers past 2⁵³, and the counts in `COUNTS` at any size, so that their type never depends on the instance.
"""

import dataclasses
import json
import math
from collections.abc import Mapping
from fractions import Fraction
from functools import singledispatch
from typing import Any

from exact.graph import Graph
from exact.instance import Instance
from exact.rationals import digits

COUNTS = frozenset({"colorings", "classes", "frozen", "size", "count"})


@singledispatch
def to_data(value: Any) -> Any:
    """What `json.dumps` needs to write a result."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if hasattr(value, "as_data"):
        return to_data(value.as_data())
    if isinstance(value, int):
        return value if abs(value) <= 2**53 else digits(value)
    if isinstance(value, Fraction):
        return digits(value)
    if isinstance(value, Mapping):
        data = to_data(value["instance"]) if isinstance(value.get("instance"), Instance) else {}
        for key, item in value.items():
            if not (key == "instance" and isinstance(item, Instance)):
                data[str(key)] = digits(item) if key in COUNTS and type(item) is int else to_data(item)
        return data
    if dataclasses.is_dataclass(value):
        return to_data({f.name: getattr(value, f.name) for f in dataclasses.fields(value) if f.repr})
    if isinstance(value, tuple | list):
        return [to_data(item) for item in value]
    return str(value)


@to_data.register
def _(graph: Graph) -> Any:
    return {
        "vertices": graph.k,
        "edges": len(graph.edges),
        "max_degree": graph.max_degree,
        "labels": to_data(graph.labels),
        **({"notes": list(graph.notes)} if graph.notes else {}),
    }


@to_data.register
def _(instance: Instance) -> Any:
    order = [instance.graph.labels[v] for v in instance.order] if instance.scan == "sweep" else None
    return to_data({"graph": instance.graph, "q": instance.q, "order": order, "scan": instance.scan})


def as_json(value: Any) -> str:
    return json.dumps(to_data(value), ensure_ascii=False) + "\n"
