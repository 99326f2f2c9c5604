"""Each gives Python's value, unless it is listed as one that is refused or that stops."""

import inspect

import fine_points
import object_samples
import own_operators
import pytest

from cgframe.compiler.functions import StoppedError, compile_function
from cgframe.compiler.translation import NotCompiledError

REFUSED = """
    typed_cache a_constant_object_is_changed a_cached_object a_copy_by_pickling_methods
    recursive_generator_reads_ahead_by_helper recursive_generator_reads_ahead_by_default
    int_in_constant_float_set nan_constant wrong_arity bounded_deque
    dataclass_with_setattr dataclass_with_descriptor metaclass_call namedtuple_field_overridden
    replace_with_own_iter reversed_with_own_getitem
    flag_as_index flag_as_text flag_bit_length
    library_on_own_operators bool_or_int_plus_a_subclass nan_in_a_list few_least own_floor
    integer_with_own_index tuple_with_own_hash number_with_own_truth direction_with_own_truth
""".split()  # noqa: SIM905
STOPPING = {
    "a_list_that_may_be_a_constant_is_changed": "change a copy",
    "cached_list_identity": "not compiled for a cached list",
    "a_message_that_is_written": "a log that is switched on",
    "printing": "the rules print",
    "enum_with_missing": "_missing_ is not compiled",
    "endless_recursive_generator": "RecursionError",
    "stop_iteration_in_map": "StopIteration",
    "sort_by_a_circular_order": "in one order",
    "item_that_equals_nothing": "not equal to itself",
}
FUNCTIONS = {
    name: function
    for module in (fine_points, object_samples, own_operators)
    for name, function in inspect.getmembers(module, inspect.isfunction)
    if function.__code__.co_varnames[:2] == ("a", "b")
}


@pytest.mark.slow
@pytest.mark.parametrize("name", FUNCTIONS)
def test_a_fine_point(name):
    function = FUNCTIONS[name]

    def run():
        bits = 128 if name.endswith("128") else 64
        return compile_function(function, (0, 0), bits=bits, optimize=False)(3, 4)

    if name in REFUSED:
        with pytest.raises(NotCompiledError):
            run()
    elif name in STOPPING:
        with pytest.raises(StoppedError, match=STOPPING[name]):
            run()
    else:
        assert repr(run()) == repr(function(3, 4))
