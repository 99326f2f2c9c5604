"""Write and read a proof's file, and check all of it. Each line is one JSON value."""

import json
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from cgframe.errors import DisagreementError, InputError, brief
from cgframe.game.cases import Case
from cgframe.game.rules import Rules
from cgframe.game.snapshots import hashable
from cgframe.loading.options import json_decoder
from cgframe.proofs.verify import Entry, FlawError, Position, check_strategy
from cgframe.runtime.files import write_whole
from cgframe.runtime.limits import Meter

FORMAT = 1
OWNERS = "mover", "opponent"
_LONGEST_LINE = 1 << 26  # characters


class BadProofError(DisagreementError):
    """A file does not prove what it says."""


class Proof(NamedTuple):
    """A position's value, with each owner's strategy.

    Attributes:
        about: The game and the position, in words. It is only for people to read.
    """

    value: int
    about: str
    strategies: dict[str, dict[int, Entry]]

    @property
    def size(self) -> int:
        return sum(map(len, self.strategies.values()))


def require_place_for_proof(path: Path) -> None:
    """Refuse to replace anything but a proof, such as a file of cases that was named too soon."""
    if not path.parent.is_dir() or (path.exists() and not path.is_file()):
        raise InputError(f"{path}: a proof must be a file in an existing folder")
    with suppress(FileNotFoundError), path.open("rb") as file:
        if (start := file.read(100)) and b'{"cgframe": "proof"' not in start:
            raise InputError(f"{path} is not a proof, so it is left as it is; choose a new name")


def write_proof(proof: Proof, path: Path) -> None:
    def values() -> Iterator[object]:
        yield {"cgframe": "proof", "format": FORMAT, "about": proof.about, "value": proof.value}
        for owner, entries in proof.strategies.items():
            yield {"strategy": owner}
            yield from ([number, *entry] for number, entry in entries.items())

    write_whole(path, "".join(f"{json.dumps(value)}\n" for value in values()).encode())


def read_proof(path: Path, meter: Meter) -> Proof:
    proof, entries = None, None
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for at, line in enumerate(iter(lambda: file.readline(_LONGEST_LINE), ""), 1):
            meter.tick(0)
            if not line.strip():
                continue
            match value := _decoded(line):
                case {"cgframe": "proof", "format": int(version)} if version > FORMAT:
                    raise InputError(
                        f"{path}: the proof has format {version}, and this cgframe reads up to "
                        f"{FORMAT}; upgrade cgframe"
                    )
                case {"cgframe": "proof", "format": 1, "value": int(claim)} if not proof:
                    about = str(value.get("about", ""))
                    proof = Proof(int(claim), about, {owner: {} for owner in OWNERS})
                case {"strategy": owner} if proof and owner in OWNERS:
                    entries = proof.strategies[owner]
                case [int(number), int(bound), dict(moves)] if (
                    entries is not None
                    and number not in entries
                    and all(type(each) is int or each is None for each in moves.values())
                ):
                    entries[number] = Entry(bound, moves)
                case _:
                    wanted = "a strategy's name or a new entry" if proof else "a proof's header"
                    raise BadProofError(f"{path}, line {at}: {brief(line.strip())} is not {wanted}")
    if proof is None:
        raise BadProofError(f"{path} is empty")
    return proof


def _decoded(line: str) -> Any:
    try:
        return json_decoder().decode(line)
    except (ValueError, RecursionError):
        return None


def check_proof(proof: Proof, case: Case, meter: Meter) -> None:
    """Raise `BadProofError` unless both strategies hold."""
    for owner, claim in zip(OWNERS, (proof.value, -proof.value), strict=True):
        start = Position(hashable(case.state), is_owners_turn=owner == "mover")
        try:
            for _ in check_strategy(Rules(case.game), start, claim, proof.strategies[owner]):
                meter.tick()
        except FlawError as flaw:
            raise BadProofError(
                f"the {owner}'s strategy fails at entry {flaw.number}: {flaw}.\n"
                f"Moves: {'; '.join(flaw.position.line()) or '(none)'}\n"
                f"State: {brief(flaw.position.state)}"
            ) from None
