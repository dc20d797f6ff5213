"""The `sweepcheck` command, with a subcommand for each module in `commands`."""

import importlib
import pkgutil
from typing import Annotated

import typer

from sweepcheck.cli import commands

app = typer.Typer(
    help="Exact checks of Gibbs samplers on graphs: colourings, Potts, Ising and hard-core.\n\n"
    "Example: sweepcheck check petersen -q 19 --eps 1/100",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        typer.echo(f"sweepcheck {version('sweepcheck')}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[bool, typer.Option("--version", callback=_version, help="Show the version.")] = False,
) -> None:
    pass


for _module in pkgutil.iter_modules(commands.__path__):
    _loaded = importlib.import_module(f"{commands.__name__}.{_module.name}")
    app.command(cls=getattr(_loaded, "Command", None))(getattr(_loaded, _module.name))
