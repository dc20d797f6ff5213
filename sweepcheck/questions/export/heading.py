"""The comment that opens an exported file."""

import json

from exact.instance import Instance
from sweepcheck.output.data import to_data
from sweepcheck.output.words import graph_line, is_matrix


def heading(instance: Instance) -> list[str]:
    """Lines of ASCII. As JSON, a user's label cannot end its line."""
    if is_matrix(instance):
        return [f"Written by sweepcheck, from {instance.model.describe()}."]
    parts = {key: value for key, value in to_data(instance).items() if value and key != "graph"}
    return [f"Written by sweepcheck. {graph_line(instance.graph)}", f"Chain: {json.dumps(parts)}"]
