"""Connect Four."""

from cgframe_connect_four.rules import ConnectFour

__all__ = ["ConnectFour"]
