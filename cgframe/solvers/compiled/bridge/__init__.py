"""What both compiled solvers share: the rules as machine code, and the way to run a kernel."""
