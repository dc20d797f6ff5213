"""Sites with very many options, or with very many unlike weights."""

import math
from fractions import Fraction
from itertools import product

import networkx as nx
import pytest

from exact.spaces.step import Step
from sweepcheck import Chain, Ising, Limits, TooLarge


def one_block(k, **keywords):
    return Chain(f"path:{k}", model="ising:2", blocks=[range(k)], **keywords)


def uneven_star(leaves):
    star = nx.star_graph(leaves)
    weights = {edge: Fraction(100 + 7 * i * i, 97) for i, edge in enumerate(star.edges)}
    return Chain(star, model=Ising(weights), limits=Limits(max_memory="100M"))


def test_a_block_of_every_vertex_reaches_the_target_in_one_step():
    # A constant state weighs 2¹⁶, and Z = 2·3¹⁶.
    assert one_block(17).tv_curve(1) == [1 - Fraction(2**16, 2 * 3**16), 0]


def test_a_block_with_too_many_options_is_refused_before_they_are_listed(monkeypatch):
    monkeypatch.setattr("exact.spaces.sites._ALWAYS_LISTED", 2**10)
    with pytest.raises(TooLarge, match="values that a site can take"):
        one_block(17, limits=Limits(max_memory="8M")).structure()


def test_a_long_common_denominator_is_refused_before_the_weights_are_scaled(monkeypatch):
    scaled = Step.scaled

    def within_the_limit(step):
        assert step.offsets[-1] * step.scale.bit_length() // 8 < 100 * 2**20
        return scaled(step)

    monkeypatch.setattr(Step, "scaled", within_the_limit)
    with pytest.raises(TooLarge, match="memory"):
        uneven_star(14).structure()


def test_rows_that_all_weigh_differently():
    """With the centre updated last, each state of the leaves gives it another total weight."""
    chain, weights = uneven_star(10), [Fraction(100 + 7 * i * i, 97) for i in range(10)]
    agreeing = [math.prod(own) for own in product(*[(1, w) for w in weights])]
    total = sum(agreeing)
    # The leaves are drawn beside the centre's start value, and under ρ the centre has either value.
    expected = sum(max(a - b, 0) for a, b in zip(agreeing, reversed(agreeing), strict=True)) / (2 * total)
    assert chain.tv_curve(updates=[*range(1, 11), 0])[-1] == expected


def test_one_block_of_all_vertices_draws_from_the_target():
    assert Chain("grid:3x3", 33, blocks=[range(9)]).tv_curve(1)[1] == 0
