"""A tree as indented text, and in Graphviz's language."""

from collections.abc import Iterator

from cgframe.display.notation import counted, draw_text, printable
from cgframe.errors import brief
from cgframe.game.optional import find_optional
from cgframe.trees import nodes
from cgframe.trees.nodes import KIND_WORDS, SearchTrace, TreeNode

_MOST_BOARD_LINES = 14


def as_text(trace: SearchTrace) -> str:
    root = trace.passes[0]
    lines = [draw_text(root.case), ""] if find_optional(root.case.game, "draw_text") else []
    lines += [
        f"{trace.solver}\n{nodes.summary(trace)}",
        "Each value and window is for the player to move there. * marks a line of best play.",
    ]
    for number, root in enumerate(trace.passes, 1):
        lines += ["", *[nodes.pass_title(trace, number) for _ in trace.passes[1:2]], *_lines(root)]
    return printable("\n".join([*lines, *["" for _ in trace.notes[:1]], *trace.notes]))


def _lines(root: TreeNode) -> Iterator[str]:
    waiting = [(root, "", "")]
    while waiting:
        node, branch, indent = waiting.pop()
        move = ", ".join(nodes.move_of(node)) + " -> " if branch else ""
        facts = "  ".join(_facts(node))
        yield f"{branch}{'* ' * node.is_best}{move}{brief(node.case.state)}  {facts}".replace(
            "\n", " "
        )
        for at, child in enumerate(reversed(node.children)):
            waiting.append(
                (child, indent + ("+- " if at else "`- "), indent + ("|  " if at else "   "))
            )


def _facts(node: TreeNode) -> list[str]:
    if node.value is None:
        return [f"[{KIND_WORDS[node.kind]}]"]
    below = 0 if node.children else nodes.hidden_below(node)
    facts = [
        f"{nodes.mover_of(node)} {nodes.result_of(node)}",
        node.window and f"window {nodes.window_of(node)}",
        KIND_WORDS[node.kind] and f"[{KIND_WORDS[node.kind]}]",
        below and f"[{counted(below, 'position')} below]",
    ]
    return [fact for fact in facts if isinstance(fact, str) and fact]


def as_dot(trace: SearchTrace) -> str:
    names = {node: at for at, node in enumerate(n for root in trace.passes for n in root.walk())}
    title = _quoted(trace.solver, nodes.summary(trace), *trace.notes)
    lines = [
        "digraph search {",
        f"  label={title}; labelloc=t; ordering=out;",
        '  node [shape=box, fontname="monospace"]; edge [fontname="sans-serif"];',
    ]
    for node, name in names.items():
        style = "dashed" if node.value is None else "bold" if node.is_best else "solid"
        frames = 2 if node.kind == "table" else 1
        label = _quoted(*board_lines(node), *_facts(node), *["[best line]"] * node.is_best)
        lines.append(f"  n{name} [label={label}, style={style}, peripheries={frames}];")
        for child in node.children:
            style = "dashed" if child.value is None else "bold" if child.is_best else "solid"
            label = _quoted(", ".join(nodes.move_of(child)))
            lines.append(f"  n{name} -> n{names[child]} [label={label}, style={style}];")
    return "\n".join([*lines, "}\n"])


def board_lines(node: TreeNode) -> list[str]:
    """The game's own text if that is small, or else the state."""
    if find_optional(node.case.game, "draw_text"):
        lines = draw_text(node.case).expandtabs().splitlines()
        if 0 < len(lines) <= _MOST_BOARD_LINES:
            return lines
    return brief(node.case.state).splitlines() or [""]


def _quoted(*lines: str) -> str:
    """Quote lines as a label that is set to the left. Graphviz reads backslashes and entities."""
    escaped = (
        printable(line).replace("\\", "\\\\").replace('"', '\\"').replace("&", "&amp;")
        for line in lines
    )
    return '"' + "".join(line.replace("\n", " ") + "\\l" for line in escaped) + '"'
