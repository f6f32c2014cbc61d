"""The `pressmark` command."""

from typing import Any

import click

from pressmark import __version__
from pressmark.errors import InputError
from pressmark_cli.commands import hosting, operating


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except InputError as error:
            raise click.ClickException(str(error)) from None


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__)
def main() -> None:
    """Tells a catalogue system what each new e-book is about."""


for command in (hosting.serve, hosting.run, hosting.worker, hosting.broker, hosting.openapi):
    main.add_command(command)
for command in (operating.keys, operating.migrate, operating.backup, operating.restore):
    main.add_command(command)
