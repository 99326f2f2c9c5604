"""The tree that a plain solver walked, as text, a picture or a graph."""

from cgframe.trees.nodes import TreeNode
from cgframe.trees.search_tree import search_tree
from cgframe.trees.tree import Tree

__all__ = ["Tree", "TreeNode", "search_tree"]
