"""The commands for lexicons in other languages."""

import click


@click.group()
def lexicon() -> None:
    """Add another language's PropBank, or start a new one."""
