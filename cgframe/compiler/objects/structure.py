"""Compare objects by all that they hold, where their own `==` looks at identity."""

from typing import Any

from cgframe.compiler.objects.catalogue import CONTAINERS, Catalogue
from cgframe.compiler.objects.instances import attributes_in, can_be_instance
from cgframe.compiler.objects.records import fields_in


class Structure:
    """A structure is equal to another if their objects hold the same, and link up alike."""

    def __init__(self, obj: object, catalogue: Catalogue) -> None:
        self._obj, waiting = obj, [obj]
        numbers: dict[int, int] = {}
        marks: list[object] = []
        for each in waiting:
            if (parts := _parts_of(each, catalogue)) is None:
                marks.append(id(each) if catalogue.is_known(each) else (each,))
                continue
            has_identity = type(each) is not tuple and not catalogue.is_record(type(each))
            if has_identity and numbers.setdefault(id(each), len(marks)) < len(marks):
                marks.append(("again", numbers[id(each)]))
                continue
            marks.append((type(each), len(parts)))
            waiting += parts
        self._marks = tuple(marks)

    def __hash__(self) -> int:
        return hash(self._marks)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Structure) and self._marks == other._marks

    def __repr__(self) -> str:
        return repr(self._obj)


def _parts_of(obj: Any, catalogue: Catalogue) -> list[Any] | None:
    cls = type(obj)
    if catalogue.is_known(obj):
        return None
    if cls is tuple or catalogue.is_record(cls):
        return fields_in(obj)
    if cls is set:
        return [frozenset(obj)]
    if cls in CONTAINERS:
        return list(obj.items() if isinstance(obj, dict) else obj)
    if can_be_instance(cls):
        return sorted(attributes_in(obj).items(), key=lambda pair: pair[0])
    return None
