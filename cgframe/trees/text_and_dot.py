"""A tree as indented text, and in Graphviz's language."""

from collections.abc import Iterator, Sequence

from cgframe.display.notation import draw_text, printable
from cgframe.errors import brief
from cgframe.game.optional import find_optional
from cgframe.trees.nodes import SearchTrace, TreeNode
from cgframe.trees.wording import Wording, label_of, move_of, place_of, work_of

_MOST_BOARD_LINES = 14


def as_text(trace: SearchTrace) -> str:
    root, wording = trace.passes[0], Wording(trace.max_min)
    lines = [draw_text(root.case), ""] if find_optional(root.case.game, "draw_text") else []
    lines += [
        f"{trace.solver}\n{wording.summary(trace)}",
        f"{wording.legend(trace)} * marks a line of best play.",
    ]
    for number, root in enumerate(trace.passes, 1):
        title = [wording.pass_title(trace, number)] if len(trace.passes) > 1 else []
        lines += ["", *title, *_lines(root, wording), *_paragraph(_reasons(root, wording))]
    return printable("\n".join([*lines, *_paragraph(trace.notes)]))


def _paragraph(lines: Sequence[str]) -> list[str]:
    return ["", *lines] if lines else []


def _reasons(root: TreeNode, wording: Wording) -> list[str]:
    cut = {node.cut_off.number: node for node in root.walk() if node.cut_off}
    return [
        f"Cut-off {number:,}, {place_of(node)}: {wording.reason(node)}".replace("\n", " ")
        for number, node in sorted(cut.items())
    ]


def _lines(root: TreeNode, wording: Wording) -> Iterator[str]:
    waiting = [(root, "", "")]
    while waiting:
        node, branch, indent = waiting.pop()
        move = ", ".join(move_of(node)) + " -> " if branch else ""
        facts = "  ".join(_facts(node, wording))
        yield f"{branch}{'* ' * node.is_best}{move}{brief(node.case.state)}  {facts}".replace(
            "\n", " "
        )
        for at, child in enumerate(reversed(node.children)):
            waiting.append(
                (child, indent + ("+- " if at else "`- "), indent + ("|  " if at else "   "))
            )


def _facts(node: TreeNode, wording: Wording) -> list[str]:
    result = wording.result(node) or wording.mover(node) * bool(node.numbers)
    remarks = [f"[{remark}]" for remark in (label_of(node), work_of(node)) if remark]
    return [*filter(None, (result, wording.aim(node), wording.numbers(node))), *remarks]


def as_dot(trace: SearchTrace) -> str:
    names = {node: at for at, node in enumerate(n for root in trace.passes for n in root.walk())}
    wording = Wording(trace.max_min)
    title = _quoted(trace.solver, wording.summary(trace), *trace.notes)
    lines = [
        "digraph search {",
        f"  label={title}; labelloc=t; ordering=out;",
        '  node [shape=box, fontname="monospace"]; edge [fontname="sans-serif"];',
    ]
    for node, name in names.items():
        style = "dashed" if node.is_skipped else "bold" if node.is_best else "solid"
        frames = 2 if node.kind == "table" else 1
        label = _quoted(*board_lines(node), *_facts(node, wording), *["[best line]"] * node.is_best)
        reason = f", tooltip={_quoted(wording.reason(node))}" if node.cut_off else ""
        lines.append(f"  n{name} [label={label}, style={style}, peripheries={frames}{reason}];")
        for child in node.children:
            style = "dashed" if child.is_skipped else "bold" if child.is_best else "solid"
            label = _quoted(", ".join(move_of(child)))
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
