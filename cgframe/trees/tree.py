"""A recorded search, in each of its forms."""

import attrs

from cgframe.trees import drawing, text_and_dot
from cgframe.trees.nodes import SearchTrace


@attrs.frozen(repr=False)
class Tree(SearchTrace):
    """The top of a search. It prints as text, and displays as a picture in a notebook.

    Attributes:
        solver: The solver's name, with its options.
        solution: Its answer, and what the whole search cost.
        passes: The root of each pass. A solver that tests one target after another makes several.
        depth: How many moves down the tree goes.
        notes: Where it was cut for its size.
        max_min: Whether its text and pictures give each value as the first player's final lead.
            The nodes always hold the value for the player to move.
    """

    def __str__(self) -> str:
        return text_and_dot.as_text(self)

    def __repr__(self) -> str:
        return f"<Tree of {self.solver}, to depth {self.depth}>"

    def svg(self) -> str:
        """As much of the tree as fits on a slide, as an SVG document."""
        return drawing.as_picture(self).svg()

    def dot(self) -> str:
        """The tree in Graphviz's language."""
        return text_and_dot.as_dot(self)

    def _repr_svg_(self) -> str:
        return self.svg()
