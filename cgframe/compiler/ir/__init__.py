"""Define the typed intermediate representation (IR), which lies between Python and LLVM."""
