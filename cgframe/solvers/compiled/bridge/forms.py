"""The forms of a game's states and keys, as its samples show them."""

from typing import Any, NamedTuple

from cgframe.compiler.module import Module
from cgframe.compiler.objects.catalogue import Catalogue, MarshallingError
from cgframe.compiler.objects.marshalling import Marshaller
from cgframe.compiler.objects.object_types import part_without_key
from cgframe.compiler.objects.unmarshalling import read
from cgframe.compiler.objects.value_profile import ValueProfile
from cgframe.errors import UnsupportedGameError
from cgframe.game.snapshots import hashable
from cgframe.solvers.compiled.bridge.samples import Samples


class Translation(NamedTuple):
    """The translated rules, and the forms that they are for. With no `table_key`, those are one."""

    module: Module
    states: ValueProfile
    keys: ValueProfile


def forms_of(samples: Samples, catalogue: Catalogue) -> tuple[ValueProfile, ValueProfile]:
    states = _form("state", samples.states, catalogue)
    return states, _form("table_key", samples.keys, catalogue) if samples.has_keys else states


def _form(name: str, samples: list[Any], catalogue: Catalogue) -> ValueProfile:
    try:
        form = ValueProfile(name, samples, catalogue)
        form.is_by_value = part_without_key(form.first) is None or _equal_copies(form, catalogue)
    except MarshallingError as error:
        raise UnsupportedGameError(f"the rules do not compile: a {name} {error}") from None
    return form


def _equal_copies(form: ValueProfile, catalogue: Catalogue) -> bool:
    """Return whether each sample is equal to a copy of it, whose dicts are in another order."""

    def copied(sample: Any) -> Any:
        writer = Marshaller(catalogue)
        address = writer.address_of(writer.words(sample, form.first))
        return read(form.first, address, catalogue, reverses_dicts=True)

    return all(hashable(copied(sample)) in {hashable(sample)} for sample in form.samples)
