"""The `cgframe` command. Each subcommand is a module."""

from cgframe.cli.app import main

__all__ = ["main"]
