"""Shell completion."""

import click
from click.shell_completion import get_completion_class

from gearwright.cli.options import command


@command("completion", examples=["completion bash >> ~/.bashrc", "completion zsh >> ~/.zshrc"])
@click.argument("shell", type=click.Choice(["bash", "zsh", "fish"]))
def completion_command(shell: str) -> None:
    """Print the script with which your shell completes commands, flags and names."""
    root = click.get_current_context().find_root().command
    if completer := get_completion_class(shell):
        click.echo(completer(root, {}, "gearwright", "_GEARWRIGHT_COMPLETE").source())
