"""Describe Python objects for the compiler: their source, fields, types and words in memory."""
