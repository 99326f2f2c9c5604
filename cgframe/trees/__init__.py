"""The tree that a plain solver walked, as text, a picture or a graph."""

from cgframe.trees.nodes import TreeNode
from cgframe.trees.tree import Tree
from cgframe.trees.tree_builder import search_tree

__all__ = ["Tree", "TreeNode", "search_tree"]
