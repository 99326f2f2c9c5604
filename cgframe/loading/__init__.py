"""Turn names, options and files into games, solvers and cases."""
