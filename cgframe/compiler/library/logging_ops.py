"""Implement the questions that rules ask of `logging`. `front/output.py` has its messages."""

import logging

from cgframe.compiler.front import output
from cgframe.compiler.front.constants import object_in
from cgframe.compiler.front.context import NONE_VALUE, Context, Value
from cgframe.compiler.front.registry import stands_for
from cgframe.compiler.front.values import boolean
from cgframe.compiler.library.classes import constant_in
from cgframe.compiler.library.intrinsics import intrinsic


@stands_for(logging.getLogger)
@intrinsic
def logger_named(t: Context, name: Value = NONE_VALUE) -> Value:
    return t.known(logging.getLogger(constant_in(name, "a logger's name")))


@stands_for(logging.Logger.isEnabledFor)
@intrinsic
def is_enabled_for(t: Context, logger: Value, level: Value) -> Value:
    return boolean(output.is_enabled(t, object_in(logger), object_in(level)))
