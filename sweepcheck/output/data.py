"""Results as JSON data.

A dataclass becomes an object of its fields, leaving out those declared with `repr=False`, unless it has an
`as_data` method. Its `instance` is spread into the keys `graph`, `q`, `order`, `scan`, `model`, `rule`, `lists`
and `blocks`, and a count of `colorings` is followed by their total weight `Z`. Rationals are strings.
So are integers past 2⁵³, and the counts in `COUNTS` at any size, so that their type never depends on the instance.
"""

import dataclasses
import json
import math
from collections.abc import Mapping
from fractions import Fraction
from functools import singledispatch
from typing import TYPE_CHECKING, Any

from exact.graph import Graph
from exact.rationals import digits
from sweepcheck.output.totals import total_weight

if TYPE_CHECKING:
    from exact.instance import Instance

COUNTS = frozenset({"colorings", "classes", "frozen", "size", "count"})


def _is_instance(value: object) -> bool:
    """By name: importing the class loads the compiler, which commands such as `prove` do not need."""
    return type(value).__name__ == "Instance"


@singledispatch
def to_data(value: Any) -> Any:
    """What `json.dumps` needs to write a result."""
    if value is None or isinstance(value, bool | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if _is_instance(value):
        return _instance_data(value)
    if hasattr(value, "as_data"):
        return to_data(value.as_data())
    if isinstance(value, int):
        return value if abs(value) <= 2**53 else digits(value)
    if isinstance(value, Fraction):
        return digits(value)
    if isinstance(value, Mapping):
        data = to_data(value["instance"]) if _is_instance(value.get("instance")) else {}
        for key, item in value.items():
            if not (key == "instance" and _is_instance(item)):
                name = ",".join(map(str, key)) if isinstance(key, tuple) else str(key)
                data[name] = digits(item) if key in COUNTS and type(item) is int else to_data(item)
            if key == "colorings" and item and _is_instance(value.get("instance")):
                data["Z"] = to_data(total_weight(value["instance"], item))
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


def _instance_data(instance: "Instance") -> Any:
    labels, model = instance.graph.labels, instance.model
    ordered = instance.schedule.ordered and not instance.blocks
    return to_data(
        {
            "graph": instance.graph,
            "q": None if model.fixed_values else instance.q,
            "order": [labels[v] for v in instance.order] if ordered else None,
            "scan": instance.scan,
            "model": model.text or model.describe(),
            "rule": instance.rule.name,
            "lists": {labels[v]: values for v, values in instance.lists},
            "blocks": instance.blocks and list(map(instance.name_of, instance.blocks)),
        }
    )


def as_json(value: Any) -> str:
    return json.dumps(to_data(value), ensure_ascii=False) + "\n"
