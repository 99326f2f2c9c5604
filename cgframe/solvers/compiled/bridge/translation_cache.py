"""Keep translations on disk, so that a later run need not even import the translator.

A file's name is a digest of all the code and data that the rules can reach, and of the types of the
samples. The file first lists the calls that Python made for the translator, such as those of
properties. They are made again, and must give the same. The translation follows, in which each of
the game's objects stands as its number in the digest.
"""

import io
import os
import pickle
import sys
from contextlib import suppress
from functools import partial
from types import CodeType, MethodType, ModuleType
from typing import Any

from typing_extensions import override

from cgframe.compiler.ir import types
from cgframe.compiler.objects.catalogue import Catalogue
from cgframe.compiler.objects.marshalling import Marshaller, Pointer
from cgframe.compiler.objects.value_profile import ValueProfile, field_table
from cgframe.game.model import SEARCH_HINTS
from cgframe.game.optional import find_optional
from cgframe.loading.code_digest import Reach, reach_of
from cgframe.runtime import disk_cache, native
from cgframe.solvers.compiled.bridge.forms import Translation, forms_of
from cgframe.solvers.compiled.bridge.samples import Samples

_RULES = "legal_moves", "play", "final_gain"
_UNCHANGING = {"attr", "cgframe", *sys.stdlib_module_names}


class TranslationCache:
    """The place in the cache for the translation of some rules, with some settings."""

    def __init__(self, samples: Samples, catalogue: Catalogue, settings: object) -> None:
        game, self._samples = samples.rules.game, samples
        names = (*_RULES, *SEARCH_HINTS) if samples.is_hinted else _RULES
        methods = [find_optional(game, name) for name in names]
        forms = [*map(_outline, forms_of(samples, catalogue))]
        self._reach = reach = reach_of([game], names, (methods, forms), runs_code=False)
        codes = [each for each in reach.objects if type(each) is CodeType] if reach else []
        lines = [  # which the reason for a stop may give
            (os.path.basename(code.co_filename), code.co_firstlineno, code.co_linetable)
            for code in codes
            if not code.co_filename.startswith("<attrs")
        ]
        self._name = native.code_name(repr((settings, lines)), reach.hexdigest() if reach else "")

    def read(self) -> Translation | None:
        """Return the translation, if one is kept that is right for the rules and the samples."""
        if self._reach and (stored := disk_cache.read(self._name)):
            with suppress(Exception):  # the game's own code runs here, and may raise anything
                return self._fitted(_Unpickler(io.BytesIO(stored), self._reach.copy()))
        return None

    def _fitted(self, file: "_Unpickler") -> Translation | None:
        while call := file.load():
            file.reach.add(_outcome_of(call))
        if file.load() != file.reach.hexdigest():
            return None
        translation: Translation = file.load()
        module, states, keys = translation
        module.write_constants()
        keys.samples, states.samples = self._samples.keys, self._samples.states
        for form in {states, keys}:
            typ, writer = module.type_in(form), Marshaller(module.catalogue)
            for sample in form.samples:
                writer.words(sample, typ)
        shapes = [form.shape(module.type_in(form)) for form in (states, keys)]
        return translation if shapes == file.load() else None

    def write(self, translation: Translation) -> None:
        """Keep a translation, unless it rests on something that a later run could not compare."""
        if not self._reach:
            return
        module, states, keys = translation
        file = _Pickler(stored := io.BytesIO(), reach := self._reach.copy())
        with suppress(Exception):
            for call, outcome in module.computed:
                subjects = call.args if call.func is getattr else (call.func, *call.args)
                if any(subject in reach for subject in subjects):
                    file.dump(call)
                    reach.add(outcome)
                else:
                    file.require_covered(*subjects)
            typs = [module.type_in(form) for form in (states, keys)]
            parts = (part for typ in typs for part in types.contents_of(typ))
            held = [part.obj for part in parts if isinstance(part, types.Known)]
            held += [each.obj for each in module.catalogue.originals.values()]
            if all(obj in reach for obj in held):
                shapes = [states.shape(typs[0]), keys.shape(typs[1])]
                for each in (None, reach.hexdigest(), translation, shapes):
                    file.dump(each)
                disk_cache.write(self._name, stored.getvalue())


def _outline(form: ValueProfile) -> list[object]:
    """Return the samples' types, with the classes and objects whose code the rules may run."""
    parts = [
        (getattr(part, "obj", part.cls), getattr(part, "or_bool", None), types.widths(part))
        for part in types.contents_of(form.first)
    ]
    return [form.is_by_value, *parts]


def _outcome_of(call: "partial[object]") -> object:
    try:
        return call()
    except Exception as error:
        return type(error)


def _package_of(thing: object) -> str:
    module = getattr(thing, "__name__" if isinstance(thing, ModuleType) else "__module__", None)
    return (module or type(thing).__module__).partition(".")[0]


class _Pickler(pickle.Pickler):
    def __init__(self, file: io.BytesIO, reach: Reach) -> None:
        super().__init__(file)
        self._reach = reach

    def require_covered(self, *things: object) -> None:
        """Raise unless each thing is in the digest, or is ours or Python's, which nobody edits."""
        for thing in things:
            if isinstance(thing, MethodType):
                self.require_covered(thing.__func__, thing.__self__)
            elif thing not in self._reach and _package_of(thing) not in _UNCHANGING:
                raise pickle.PicklingError(f"the digest does not cover a {type(thing).__name__}")

    @override
    def persistent_id(self, obj: object) -> int | None:
        return self._reach.number_of(obj) if obj in self._reach else None

    @override
    def reducer_override(self, obj: object) -> Any:
        if isinstance(obj, Pointer):
            return field_table, ()
        if isinstance(obj, types.Known) and obj.obj not in self._reach:
            self.require_covered(obj.obj)
            return types.Known, (obj.number, object())  # only its number is still needed
        self.require_covered(obj)
        return NotImplemented


class _Unpickler(pickle.Unpickler):
    def __init__(self, file: io.BytesIO, reach: Reach) -> None:
        super().__init__(file)
        self.reach = reach

    @override
    def persistent_load(self, pid: int) -> object:
        return self.reach.objects[pid]
