import json
from dataclasses import dataclass

import pytest
from hypothesis import settings
from typer.testing import CliRunner

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@dataclass
class Run:
    status: int
    out: str
    err: str

    @property
    def json(self):
        return json.loads(self.out)


@pytest.fixture
def cli():
    """Run `sweepcheck ARGS…` in this process. An uncaught exception fails the test."""
    from sweepcheck.cli import CRASHED
    from sweepcheck.cli.root import app

    def run(*args, stdin=None):
        result = CliRunner().invoke(app, [str(arg) for arg in args], input=stdin, catch_exceptions=False)
        assert result.exit_code != CRASHED, result.stderr
        return Run(result.exit_code, result.stdout, result.stderr)

    return run
