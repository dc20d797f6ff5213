"""The memory that sweepcheck expects to need, beside what it takes: python benchmarks/memory.py"""

from timing import alone, header, peak_memory, row

from exact.budget import SLACK, Budget
from exact.spaces.space import Space
from sweepcheck import Chain

CASES = [
    ("tv", "petersen", 19, {"rule": "metropolis"}, {"sweeps": 5}),
    ("tv", "grid:3x4", 33, {}, {"sweeps": 5}),
    ("tv", "grid:4x4", 33, {"order": "chequerboard"}, {"sweeps": 3}),
    ("tv", "path:23", 3, {}, {"sweeps": 5}),
    ("tv", "grid:4x6", None, {"model": "ising:2"}, {"sweeps": 3}),
    ("tv", "petersen", 19, {"scan": "random"}, {"steps": 10}),
    ("mixing_time", "petersen", 19, {}, {"eps": "1/100"}),
    ("mixing_time", "grid:4x4", 4, {}, {"eps": "1/4", "start": "first"}),
    ("structure", "cycle:14", 14, {}, {}),
    ("structure", "cycle:23", 3, {}, {}),
]


def measure(question, name, q, chain, options):
    getattr(Chain("cycle:4", q, **chain), question)(**options)  # Loads the compiled code.
    estimates, allows, book, before = [], Budget.allows, Space.book, peak_memory()

    def allowing(self, *, memory=0, operations=0):
        estimates.append(memory)
        return allows(self, memory=memory, operations=operations)

    def booking(self, task, operations, memory=0):
        estimates.append(self.memory + memory)
        book(self, task, operations, memory)

    Budget.allows, Space.book = allowing, booking
    getattr(Chain(name, q, **chain), question)(**options)
    return float(max(estimates) * SLACK), peak_memory() - before


if __name__ == "__main__":
    header("question", "estimate", "growth of the peak", "ratio")
    for case in CASES:
        estimate, peak = alone(measure, *case)
        text = ", ".join(
            [f"`{case[0]}`", f"`{case[1]}`", *[f"q = {case[2]}"] * bool(case[2]), *case[3].values()]
        )
        row(text, f"{estimate / 1e6:.0f} MB", f"{peak / 1e6:.0f} MB", f"{estimate / peak:.2f}")
