"""Write constants into a module's text, so that LLVM can work out all that follows from them.

Code finds its constants through the function `fixed`. That either gives back the address in the
workspace, or, in a specialized module, the address of a copy that LLVM can see.
"""

from collections.abc import Sequence

from cgframe.compiler.objects.marshalling import Pointer

Word = int | str  # a string is the address of another module's entry, by its name

_FIXED = "\ndefine internal ptr @fixed(ptr %given) alwaysinline {{\nret ptr {}\n}}"
UNSPECIALIZED = _FIXED.format("%given")


def size_of(words: Sequence[Word]) -> int:
    """Return how many words `specialize` would write."""
    return sum(len(block) for block in _blocks(words).values())


def specialize(words: Sequence[Word]) -> str:
    """Return the text that defines `fixed` as a constant copy of these words."""
    blocks = _blocks(words)
    names = {address: f"@fixed{number}" for number, address in enumerate(blocks)}

    def typed(word: Word) -> str:
        if isinstance(word, str):
            return f"ptr @{word}"
        return f"ptr {names[word]}" if isinstance(word, Pointer) else f"i64 {word}"

    lines = [f"declare i64 @{word}(ptr, i64, i64)" for word in words if isinstance(word, str)]
    for address, block in blocks.items():
        items = [*map(typed, block)] or ["i64 0"]
        typs = [item[:3] for item in items]
        layout = (
            f"{{{', '.join(typs)}}} {{{', '.join(items)}}}"
            if "ptr" in typs
            else f"[{len(items)} x i64] [{', '.join(items)}]"
        )
        lines.append(f"{names[address]} = private constant {layout}, align 8")
    return "\n".join([_FIXED.format(names[0]), *lines])


def _blocks(words: Sequence[Word]) -> dict[int, Sequence[Word]]:
    """Return the words, and all that they point to, by address."""
    blocks, waiting = {0: words}, [words]
    for block in waiting:
        for word in block:
            if isinstance(word, Pointer) and word not in blocks:
                blocks[word] = word.words
                waiting.append(word.words)
    return blocks
