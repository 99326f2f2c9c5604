"""The typed form between the syntax tree and LLVM."""
