"""Games that were written for easyAI or aima-python. Neither library is imported."""

from cgframe.adapters.aima import from_aima
from cgframe.adapters.easyai import from_easyai

__all__ = ["from_aima", "from_easyai"]
