"""Shows the generator's power: `python -m programs.faults` plants faults, and sees each found."""

import ast
import copy
import sys

import pytest

from cgframe.compiler.front import (
    assignments,
    attributes,
    containers,
    expressions,
    generators,
    numbers,
    operators,
    variables,
)
from cgframe.compiler.front.constants import constant
from cgframe.compiler.front.registry import FUNCTIONS, METHODS, is_library_method
from cgframe.compiler.ir.types import Container
from cgframe.compiler.library import copying
from cgframe.compiler.library.walks import Walk
from cgframe.compiler.objects.records import ABSENT

from .check import Failure, check_program

MOST_PROGRAMS = 3000


def operands_from_right_to_left(patch):
    def binary(t, node):
        right = t.evaluate(node.right)
        name = expressions.OPERATORS[type(node.op)]
        return operators.binary(t, name, t.evaluate(node.left), right)

    patch.setitem(expressions._EVALUATORS, ast.BinOp, binary)


def the_middle_of_a_chained_comparison_twice(patch):
    def comparison(t, node):
        lefts = [node.left, *node.comparators]
        links = zip(lefts, node.ops, node.comparators, strict=False)
        parts = [ast.copy_location(ast.Compare(a, [op], [b]), node) for a, op, b in links]
        if len(parts) == 1:
            return expressions._comparison(t, node)
        return t.evaluate(vars(node).setdefault("apart", ast.BoolOp(ast.And(), parts)))

    patch.setitem(expressions._EVALUATORS, ast.Compare, comparison)


def eager_generator_expressions(patch):
    def eager(t, node):
        generator = expressions._comprehension(t, node)
        return generator if t.scope.is_trusted else t.use(iter, t.use(list, generator))

    patch.setitem(expressions._EVALUATORS, ast.GeneratorExp, eager)


def snapshot(items):
    return iter(tuple(items))


def loops_over_a_copy_of_a_list(patch):
    patch.setitem(METHODS, (list, "__iter__"), snapshot)


def copied(t, value):
    is_list = (
        isinstance(value.type, Container) and value.type.cls is list and not t.scope.is_trusted
    )
    return containers.container_of(t, list, [value]) if is_list else value


def assignment_copies_a_list(patch):
    assign = assignments.assign
    patch.setattr(assignments, "assign", lambda t, to, value: assign(t, to, copied(t, value)))


def a_yielded_list_is_copied(patch):
    emit_yield = generators.emit_yield
    patch.setattr(generators, "emit_yield", lambda t, value: emit_yield(t, copied(t, value)))


def augmented_assignment_makes_a_new_list(patch):
    patch.delitem(METHODS, (list, "__iadd__"))
    find = attributes.find
    patch.setattr(
        operators, "find", lambda c, name: ABSENT if name == "__iadd__" else find(c, name)
    )


def true_is_1(patch):
    def literal(t, node):
        is_changed = node.value is True and not t.scope.is_trusted
        return constant(t, 1 if is_changed else node.value, written=True)

    patch.setitem(expressions._EVALUATORS, ast.Constant, literal)


def all_of_some(items):
    result = False
    for item in items:
        if not item:
            return False
        result = True
    return result


def all_of_an_empty_container_is_false(patch):
    patch.setitem(FUNCTIONS, all, all_of_some)


def a_subclass_does_not_override(patch):
    find = attributes.find

    def from_the_base(cls, name, after=None):
        inherited = ABSENT if after else find(cls, name, cls)
        is_ours = hasattr(inherited, "__code__") and not is_library_method(inherited)
        return inherited if is_ours else find(cls, name, after)

    patch.setattr(attributes, "find", from_the_base)


def closures_bind_early(patch):
    read = variables.read

    def early(t, name, scope, bindings):
        held = name in bindings and scope is not t.scope and not t.scope.is_trusted
        return (held and bindings[name].value) or read(t, name, scope, bindings)

    patch.setattr(variables, "read", early)


def division_rounds_towards_zero(patch):
    floored = numbers._floored

    def truncated(t, name, a, b, bits):
        is_changed = name == "floordiv" and bits == 64 and not t.scope.is_trusted
        return t.op("quotient", a, b) if is_changed else floored(t, name, a, b, bits)

    patch.setattr(numbers, "_floored", truncated)


def a_shallow_copy_is_deep(patch):
    patch.setitem(FUNCTIONS, copy.copy, copying.deep_copy)


def never_met(memo, identity):
    return 0


def deepcopy_makes_two_of_one_object(patch):
    patch.setattr(copying, "recall", never_met)


def a_kept_state_makes_two_of_one_object(patch):
    patch.setattr(Walk, "_recall", lambda walk, obj: 0)


FAULTS = (
    operands_from_right_to_left,
    the_middle_of_a_chained_comparison_twice,
    eager_generator_expressions,
    loops_over_a_copy_of_a_list,
    assignment_copies_a_list,
    a_yielded_list_is_copied,
    augmented_assignment_makes_a_new_list,
    true_is_1,
    all_of_an_empty_container_is_false,
    a_subclass_does_not_override,
    closures_bind_early,
    division_rounds_towards_zero,
    a_shallow_copy_is_deep,
    deepcopy_makes_two_of_one_object,
    a_kept_state_makes_two_of_one_object,
)


def first_to_show(plant):
    """The first seed whose program gives a wrong result. A refusal or a crash does not count."""
    with pytest.MonkeyPatch.context() as patch:
        plant(patch)
        for seed in range(MOST_PROGRAMS):
            try:
                check_program(seed)
            except Failure as failure:
                if failure.kind in ("wrong value", "wrong type"):
                    return seed
    return None


def main():
    missed = 0
    for plant in FAULTS:
        seed = first_to_show(plant)
        missed += seed is None
        print(f"{plant.__name__}: {'MISSED' if seed is None else f'seed {seed}'}", flush=True)
    return missed


if __name__ == "__main__":
    sys.exit(main())
