"""The solvers. Each loose file is a plain one, and each other solver has a folder."""
