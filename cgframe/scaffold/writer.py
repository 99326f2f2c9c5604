"""Write a new plugin from the files in `template/`."""

import keyword
import re
from contextlib import ExitStack
from importlib.util import find_spec
from pathlib import Path
from string import Template

from cgframe.errors import InputError, brief
from cgframe.loading.registry import installed
from cgframe.runtime.files import names_in, write_whole

_TEMPLATE = Path(__file__).with_name("template")
_NAMES_IN_TEMPLATE = {"Any", "Case", "Example", "Iterator", "Source", "State", "Step"}


def write_plugin(name: str) -> Path:
    """Fill the new or empty folder `name` here, and return the path of its rules."""
    if not re.fullmatch(r"[a-z][a-z0-9]*([-_][a-z0-9]+)*", name) or len(name) > 60:
        raise InputError(
            f"{brief(name)} cannot name a package: use up to 60 lower-case letters and digits, "
            "starting with a letter, with hyphens between words"
        )
    words = re.split("[-_]", name)
    package, cls = "_".join(["cgframe", *words]), "".join(map(str.capitalize, words))
    if keyword.iskeyword(name):
        raise InputError(f"{name!r} cannot name a package: it is a Python keyword")
    if keyword.iskeyword(cls) or cls in _NAMES_IN_TEMPLATE:
        cls += "Game"
    folder = Path(name)
    if folder.is_symlink() or (names_in(folder) if folder.is_dir() else folder.exists()):
        raise InputError(f"{name} already exists, and nothing is overwritten")
    if name in installed("game") or find_spec(package):
        raise InputError(f"a game called {name!r} is already installed; choose another name")
    texts = {}
    for source in sorted(_TEMPLATE.rglob("*.template")):
        place = source.relative_to(_TEMPLATE).with_suffix("")
        target = folder.joinpath(*(package if part == "package" else part for part in place.parts))
        text = Template(source.read_text(encoding="utf-8"))
        texts[target] = text.substitute(name=name, package=package, cls=cls)
    _write_all_or_none(texts)
    return folder / package / "rules.py"


def _write_all_or_none(texts: dict[Path, str]) -> None:
    with ExitStack() as undoing:
        for file, text in texts.items():
            for folder in reversed(file.parents):
                if not folder.exists():
                    folder.mkdir()
                    undoing.callback(folder.rmdir)
            undoing.callback(file.unlink, missing_ok=True)
            write_whole(file, text.encode())
        undoing.pop_all()
