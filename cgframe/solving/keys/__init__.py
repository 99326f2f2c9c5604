"""Keys that can be stored: each is a number from which its state can be made again.

`layouts` says which bits stand for what, `learning` fits a layout to some states, and `source`
writes it as Python that compiles. `codecs` puts a layout to use, or else numbers the states.
"""
