"""What building and verifying a table report."""

import attrs


@attrs.frozen
class Built:
    """The outcome of building a table.

    Attributes:
        solved: How many blocks it solved.
        kept: How many it found already sound.
        bytes_on_disk: The table's size.
    """

    solved: int
    kept: int
    bytes_on_disk: int


@attrs.frozen
class Verification:
    """The findings of `verify_table`.

    Attributes:
        blocks: How many blocks the table has.
        states: How many values were compared with the rules.
        bad_blocks: What is wrong with each bad block, by its number.
        is_mendable: Whether building again will do. It will not if sound blocks disagree with
            the rules, which have then changed.
    """

    blocks: int
    states: int
    bad_blocks: dict[int, str]
    is_mendable: bool
