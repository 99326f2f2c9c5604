"""What Python objects are to the compiler: their source, their fields, their types and words."""
