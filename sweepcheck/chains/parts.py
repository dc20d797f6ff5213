"""The parts of a chain as users give them: its model, rule, scan, lists and blocks."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from exact.dynamics.custom import CustomRule, RuleError
from exact.dynamics.gibbs import gibbs
from exact.dynamics.kempe import kempe
from exact.dynamics.metropolis import metropolis
from exact.dynamics.rule import Rule
from exact.dynamics.scans import SCANS
from exact.errors import InputError
from exact.graph import Graph
from exact.instance import Instance
from exact.models.colorings import Colorings
from exact.models.custom import CustomModel
from exact.models.hardcore import HardCore
from exact.models.model import Model
from exact.models.potts import Ising, Potts
from exact.models.weights import Lists
from exact.spaces.layer import Site
from sweepcheck.chains import inputs

__all__ = ["RuleError", "gibbs", "kempe", "metropolis"]

WEIGHTED: dict[str, Callable[[str], Model]] = {model.name: model for model in (Potts, Ising, HardCore)}
"""The models that are named as `name:weight`."""
RULES = {rule.name: rule for rule in (gibbs, metropolis, kempe)}


def _choices(names: Iterable[str]) -> str:
    *others, last = names
    return f"{', '.join(others)} or {last}"


def model_of(value: Any) -> Model:
    if isinstance(value, Model):
        return value
    if callable(value) and not isinstance(value, type):
        return CustomModel(value)
    name, colon, weight = (
        str(value).strip().lower().replace("colour", "color").replace("hard-core", "hardcore").partition(":")
    )
    if name == Colorings.name and not colon:
        return Colorings()
    if name in WEIGHTED and weight:
        return WEIGHTED[name](weight)
    if name in WEIGHTED:
        raise InputError(f"the model {name} needs a weight, as in {name}:2 or {name}:3/2")
    raise InputError(
        f"the model must be {_choices([Colorings.name, *(f'{name}:WEIGHT' for name in WEIGHTED)])}, not {value!r}"
    )


def rule_of(value: Any, blocks: bool) -> Rule:
    if isinstance(value, Rule):
        return value
    if callable(value):
        return CustomRule(value, blocks)
    if not isinstance(value, str) or value.lower() not in RULES:
        raise InputError(
            f"the rule must be {_choices([*RULES, 'a function of a colouring and a vertex'])}, not {value!r}"
        )
    return RULES[value.lower()]


def scan_of(value: Any) -> str:
    if not isinstance(value, str) or value not in SCANS:
        raise InputError(f"the scan must be {_choices(SCANS)}, not {value!r}")
    return value


def lists_of(graph: Graph, model: Model, q: int, value: Any) -> Lists:
    """From a dict by label, or from texts such as `0=1,2`."""
    if isinstance(value, list) and all(isinstance(text, str) for text in value):
        if bare := [text for text in value if "=" not in text]:
            raise InputError(f"a list is a vertex and its values, as in 0=1,2, not {bare[0]!r}")
        pairs = [(label.strip(), given) for label, _, given in (text.rpartition("=") for text in value)]
    elif isinstance(value, Mapping | None):
        pairs = list((value or {}).items())
    else:
        raise InputError(f"the lists must be a dict from vertices to their values, not {value!r}")
    found = {}
    for label, given in pairs:
        (v,) = inputs.vertices(graph, [label], "a list")
        name = f"the list of {graph.labels[v]}"
        if v in found:
            raise InputError(f"{name} is given twice")
        found[v] = tuple(sorted(set(inputs.among(model.values(q), given, name))))
        if not found[v]:
            raise InputError(f"{name} is empty, so no state is left")
    return tuple(sorted(found.items()))


def blocks_of(graph: Graph, value: Iterable[inputs.Vertices]) -> tuple[Site, ...]:
    if isinstance(value, str) or not isinstance(value, Iterable):
        raise InputError(f"the blocks must be a list of lists of vertices, not {value!r}")
    blocks = tuple(inputs.vertices(graph, block, "a block") for block in value)
    for block in blocks:
        if not block or len(set(block)) < len(block):
            raise InputError("a block names a vertex twice" if block else "a block is empty")
    if missed := set(range(graph.k)).difference(*blocks):
        raise InputError(
            f"the blocks miss the vertex {graph.labels[min(missed)]}, which would never be updated"
        )
    return blocks


def instance(
    graph: Graph, q: Any, order: Any, scan: Any, model: Any, rule: Any, lists: Any, blocks: Any
) -> Instance:
    scan, model = scan_of(scan), model_of(model)
    if model.fixed_values and q is not None:
        raise InputError(
            f"the model {model.name} has the values {' and '.join(map(str, model.fixed_values))}, so it takes no q"
        )
    if not model.fixed_values and q is None:
        raise InputError(f"the model {model.name} needs q, the number of colours")
    q = len(model.fixed_values) if model.fixed_values else inputs.integer(q, "q", 1)
    if order is not None and not SCANS[scan].ordered:
        raise InputError(f"the {scan} scan has no order, so none can be given")
    if order is not None and blocks is not None:
        raise InputError("the blocks are swept as they are listed, so no order can be given with them")
    sites = None if blocks is None else blocks_of(graph, blocks)
    rule, order = rule_of(rule, sites is not None), inputs.order(graph, order)
    result = Instance(graph, q, order, scan, model, rule, lists_of(graph, model, q, lists), sites)
    rule.check(result.weights, sites or ())
    return result


def arguments(instance: Instance) -> dict[str, Any]:
    """The arguments of `Chain` that give this instance."""
    labels, ascending = instance.graph.labels, instance.order == tuple(range(instance.k))
    return {
        "graph": instance.graph,
        "q": None if instance.model.fixed_values else instance.q,
        "order": None if ascending else [labels[v] for v in instance.order],
        "scan": instance.scan,
        "model": instance.model,
        "rule": instance.rule,
        "lists": {labels[v]: values for v, values in instance.lists},
        "blocks": instance.blocks and list(map(instance.name_of, instance.blocks)),
    }


def updates(instance: Instance, value: inputs.Vertices) -> tuple[Site, ...]:
    """A sequence of vertices that takes the place of the scan."""
    if instance.scan != "sweep":
        raise InputError(f"a sequence of updates cannot be combined with the {instance.scan} scan")
    if instance.blocks:
        raise InputError("a sequence of updates cannot be combined with blocks")
    return tuple((v,) for v in inputs.vertices(instance.graph, value, "the sequence of updates"))


def departure(instance: Instance) -> str:
    """The first way in which a chain differs from the Gibbs rule on plain colourings."""
    if instance.model != Colorings():
        phrase = instance.model.describe()
        return phrase if phrase.startswith(("the ", "a ")) else f"the {phrase}"
    return (
        f"the rule {instance.rule.name}"
        if instance.rule != gibbs
        else "lists"
        if instance.lists
        else "blocks"
    )
