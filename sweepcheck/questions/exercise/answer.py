"""The exercise: show that ρ is stationary."""

from dataclasses import dataclass
from typing import Any, Literal

from exact.errors import InputError, TooLarge
from exact.graph import Graph
from exact.instance import Instance
from exact.shown import Shown
from sweepcheck.chains import parts
from sweepcheck.chains.chain import Chain, instance_of
from sweepcheck.questions.exercise.example import Example, example
from symbolic.proof.stationarity import LOCAL_WEIGHTS, RULES, Identity, identities


@dataclass(frozen=True)
class Setting:
    """What the general solution is about. The model `any` stands for all those with no wording of their own."""

    model: str
    rule: str
    scan: str
    lists: bool
    blocks: bool


@dataclass(frozen=True)
class Exercise(Shown):
    """The algebra of the general solution and, for an instance, its example or the `refusal` of that.

    A user's own rule has no general solution, and so no `setting` and no `steps`.
    """

    status: Literal["proved", "refuted", "too-large"]
    steps: tuple[Identity, ...]
    setting: Setting | None
    instance: Instance | None = None
    example: Example | None = None
    refusal: str | None = None


def exercise(
    chain: Chain | None = None, *, model: Any = None, rule: Any = None, scan: Any = None
) -> Exercise:
    """The worked solution of "ρ is stationary". Given a chain, each step is also carried out on it.

    Without a chain, `model`, `rule` and `scan` say which solution is wanted. They are as for `Chain`.
    """
    if chain is None:
        model = parts.model_of(model or "colorings")
        q, vertex = None if model.fixed_values else 1, Graph((0,), ((),))
        instance = parts.instance(vertex, q, None, scan or "sweep", model, rule or "gibbs", None, None)
    elif (model, rule, scan) != (None, None, None):
        raise InputError("a chain has its own model, rule and scan: give them to Chain")
    else:
        instance = instance_of(chain, "the exercise", any_scan=True, any_chain=True)
    setting = _setting(instance)
    if instance.model.name == "matrix" or not (chain or setting):
        raise InputError("the exercise needs a graph and a model, and a chain if the rule is your own")
    steps = identities(setting.model, setting.rule, setting.scan) if setting else ()
    sound = all(step.verified for step in steps)
    if chain is None:
        return Exercise("proved" if sound else "refuted", steps, setting)
    try:
        found = example(chain)
    except TooLarge as error:
        return Exercise("too-large", steps, setting, instance, refusal=str(error))
    sound = sound and found.stationary and not (setting and any(not at.balanced for at in found.vertices))
    return Exercise("proved" if sound else "refuted", steps, setting, instance, found)


def _setting(instance: Instance) -> Setting | None:
    model, rule = instance.model, instance.rule
    if not rule.reversible or rule.name not in RULES:
        return None
    name = model.name if model.text and model.name in LOCAL_WEIGHTS else "any"
    return Setting(name, rule.name, instance.scan, bool(instance.lists), bool(instance.blocks))
