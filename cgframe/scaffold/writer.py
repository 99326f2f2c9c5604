"""Write a new plugin from the files in `template/`."""

import keyword
import re
from importlib.util import find_spec
from pathlib import Path
from string import Template

from cgframe.errors import InputError, brief
from cgframe.loading.registry import installed

_TEMPLATE = Path(__file__).with_name("template")
_NAMES_IN_TEMPLATE = {"Any", "Case", "Example", "Iterator", "Source", "State", "Step"}


def write_plugin(name: str) -> Path:
    """Make the folder `name` here, and return the path of its rules."""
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
    if folder.exists() or folder.is_symlink():
        raise InputError(f"{name} already exists, and nothing is overwritten")
    if name in installed("game") or find_spec(package):
        raise InputError(f"a game called {name!r} is already installed; choose another name")
    folder.mkdir()
    for source in sorted(_TEMPLATE.rglob("*.template")):
        place = source.relative_to(_TEMPLATE).with_suffix("")
        target = folder.joinpath(*(package if part == "package" else part for part in place.parts))
        target.parent.mkdir(exist_ok=True)
        text = Template(source.read_text(encoding="utf-8"))
        target.write_text(text.substitute(name=name, package=package, cls=cls), encoding="utf-8")
    return folder / package / "rules.py"
