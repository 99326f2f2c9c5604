"""From names, options and files to games, solvers and cases."""
