"""What the code at one place of a program may use."""

from typing import NamedTuple

from .kinds import VALUE_HEADS

KEYWORDS = {"jump", "returns", "yields"}
_MAY_BE_GUARDED = {"log", "constant", "jump", "returns"}


class Variable(NamedTuple):
    kind: tuple
    assignable: bool = False
    capturable: bool = True
    local: bool = True


def is_value(kind):
    return kind[0] in VALUE_HEADS or kind[0] == "mixed"


class Scope(NamedTuple):
    variables: dict
    module: bool = False
    looping: bool = False
    walrus: bool = True
    quoted: bool = False
    level: int = 0  # how many blocks enclose it

    def adding(self, declared, assignable=True):
        variables = dict(self.variables)
        for name, kind in declared:
            value = is_value(kind)
            # The subset lets no inner scope read an iterator or function assigned in a loop.
            capturable = kind[0] not in KEYWORDS and (value or not self.looping)
            variables[name] = Variable(
                kind, assignable and value and not self.module, capturable, not self.module
            )
        return self._replace(variables=variables)

    def allows(self, rule):
        if self.looping and "$f($n - 1" in rule.text:
            return False  # a recursive function reads its own name from an inner scope
        if self.quoted and 'f"' in rule.text:
            return False
        return self.walrus or ":=" not in rule.text

    def keeping(self, wanted):
        return self._replace(variables={n: v for n, v in self.variables.items() if wanted(v)})

    def within(self, places):
        """The scope of a hole in those places; `grammar` lists them."""
        scope = self
        if "pure" in places:
            scope = scope.keeping(lambda variable: not variable.local)
        if "guarded" in places:  # the subset lets no iterator, nor a `yield`, cross a `try`
            scope = scope.keeping(lambda v: is_value(v.kind) or v.kind[0] in _MAY_BE_GUARDED)
        if places & {"each", "lambda"}:
            scope = scope.keeping(lambda variable: variable.capturable)
        if places & {"source", "lambda", "pure"}:
            scope = scope._replace(walrus=False)
        return scope._replace(quoted=True) if "text" in places else scope

    def function(self, nonlocals):
        variables = {
            name: variable._replace(assignable=name in nonlocals)
            for name, variable in self.variables.items()
            if variable.capturable
        }
        return Scope(variables, level=self.level + 1)
