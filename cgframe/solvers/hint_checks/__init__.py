"""Tests of a game's hints on the case at hand, shared by the solvers and by `cgframe check`."""
