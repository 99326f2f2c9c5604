"""Translate a syntax tree into the IR.

Order of evaluation, scopes, closures and laziness are settled here, once. A function is
translated afresh where it is called, for the types that it is given there, unless it is recursive.
"""
