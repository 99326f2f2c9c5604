"""Write the rows of `values`, as they come: as CSV, as JSON or as Parquet."""

import json
import os
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeAlias

from cgframe.cli import output
from cgframe.display.notation import printable, written_state
from cgframe.errors import InputError, missing_extra
from cgframe.runtime.files import replacing
from cgframe.solving.all_values import in_order

Rows: TypeAlias = tuple[list[Any], list[list[Any]]]
"""Some states, and the columns that follow theirs."""

# What a spreadsheet keeps as it is: a number that it can hold, or text that starts as no formula,
# date or number does.
_SAFE_CELL = re.compile(r"-?(0|[1-9][0-9]{0,14})$|[A-Za-z_'\"\[{]|\((?![0-9.,]+\)$)")
_ROWS_A_GROUP = 1 << 18


def print_csv(names: list[str], batches: Iterable[Rows]) -> None:
    output.say(",".join(["state", *names]))
    for states, columns in batches:
        cells = [*map(_csv_cells, names, columns)]
        output.say("\n".join(map(",".join, zip(_state_cells(states), *cells, strict=True))))


def _state_cells(states: list[Any]) -> list[str]:
    texts, is_safe = _texts(states), _SAFE_CELL.match
    if not "".join(texts).isprintable():
        texts = [printable(text).replace("\n", "\\n").replace("\t", "\\t") for text in texts]
    texts = [text if is_safe(text) else f"'{text}" for text in texts]
    # Text is quoted even with no comma, since a ; may be taken as a separator.
    pairs = zip(states, texts, strict=True)
    return [text if type(state) is int else _quoted(text) for state, text in pairs]


def _csv_cells(name: str, column: list[Any]) -> Iterable[str]:
    if name == "moves":
        return map(_quoted, map(json.dumps, column))
    return map(
        {each: "" if each is None else str(each) for each in set(column)}.__getitem__, column
    )


def _quoted(text: str) -> str:
    return f""""{text.replace('"', '""')}\""""


def _texts(states: list[Any]) -> list[str]:
    texts = [*map(repr, states)]
    return [*map(written_state, states)] if " at 0x" in "".join(texts) else texts


def print_json(names: list[str], batches: Iterable[Rows]) -> None:
    for states, columns in batches:
        rows = zip(map(_as_data, states), *columns, strict=True)
        records = (dict(zip(["state", *names], row, strict=True)) for row in rows)
        output.say("\n".join(map(json.dumps, records)))


def _as_data(state: object) -> object:
    if isinstance(state, tuple | list):
        return [*map(_as_data, state)]
    if isinstance(state, frozenset | set):
        return [*map(_as_data, in_order(state))]
    return state if state is None or type(state) in (bool, int, str) else written_state(state)


def parquet_writer(path: Path) -> Callable[[list[str], Iterable[Rows]], None]:
    try:
        import pyarrow as pa
        import pyarrow.parquet as pq
    except ImportError:
        raise missing_extra("tables", "Parquet") from None
    if path.exists() and not path.is_file():
        raise InputError(f"{path}: Parquet must go to an ordinary file")
    types = {"state": pa.string(), "moves": pa.map_(pa.string(), pa.int64())}

    def write(names: list[str], batches: Iterable[Rows]) -> None:
        schema = pa.schema([(name, types.get(name, pa.int64())) for name in ("state", *names)])
        with (
            replacing(Path(os.path.realpath(path))) as draft,
            pq.ParquetWriter(draft, schema, compression="zstd") as writer,
        ):
            group = []
            for states, columns in batches:
                try:
                    group.append(pa.record_batch([_texts(states), *columns], schema=schema))
                except OverflowError:
                    raise InputError(
                        "a value is too large for Parquet; use CSV or --json"
                    ) from None
                if sum(map(len, group)) >= _ROWS_A_GROUP:
                    writer.write_table(pa.Table.from_batches(group))
                    group = []
            writer.write_table(pa.Table.from_batches(group, schema))

    return write
