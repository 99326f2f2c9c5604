"""Write plain HTML for notebooks, escaping all the text that is given."""

from collections.abc import Iterable, Sequence
from html import escape

from cgframe.display.notation import printable


def table(caption: str, headings: Sequence[str], rows: Iterable[Sequence[str]], aligns: str) -> str:
    """Return an HTML table. `aligns` has an `l` or an `r` for each column."""

    def cells(tag: str, texts: Sequence[str]) -> str:
        sides = ("left" if align == "l" else "right" for align in aligns)
        return "".join(_tag(tag, text, side) for text, side in zip(texts, sides, strict=False))

    body = "".join(f"<tr>{cells('td', row)}</tr>" for row in rows)
    head = (
        _tag("caption", caption) * bool(caption)
        + f"<thead><tr>{cells('th', headings)}</tr></thead>"
    )
    return f"<table>{head}<tbody>{body}</tbody></table>"


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(_tag("p", text) for text in texts)


def _tag(tag: str, text: str, side: str = "left") -> str:
    # The classes keep a notebook from reading a $ as the start of a formula.
    style = f'style="text-align:{side};white-space:pre-wrap" class="tex2jax_ignore mathjax_ignore"'
    return f"<{tag} {style}>{escape(printable(text))}</{tag}>"
