"""The block orders that a program is to run with, as native/cupti/orders.cpp reads them."""

from __future__ import annotations

from array import array
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from math import prod
from pathlib import Path

from .options import RecordError

Grid = tuple[int, int, int]
# In place of the code of the kernel before: the launch is the first of its stream or graph.
NO_KERNEL_BEFORE = 1
TABLE_FILE = "order{}.table"


@dataclass(frozen=True, eq=False)
class Rule:
    """Reorders the launches of one kernel with one grid. The recorder still refuses any that may not be safe."""

    # Kernel.code
    code: int
    grid: Grid
    # Only where this is the code of the kernel before it, in its stream or graph. With None, wherever no other rule is.
    after: int | None = None
    # For each axis, whether it runs from its far end. This costs a block a few cycles.
    mirrored: tuple[bool, bool, bool] = (False, False, False)
    # Or else: for each block as the hardware numbers it, the linear index that it works on. This costs a block a load.
    sequence: Sequence[int] | None = None

    def __post_init__(self) -> None:
        if (self.sequence is None) != any(self.mirrored):
            raise ValueError("A rule has either mirrored axes or a sequence.")
        if self.sequence is not None and sorted(self.sequence) != list(range(prod(self.grid))):
            raise RecordError(f"an order must name each of the grid's {prod(self.grid):,} blocks exactly once.")

    def seen_indices(self) -> array[int]:
        if self.sequence is not None:
            return array("I", self.sequence)
        xs, ys, zs = (range(length)[:: -1 if back else 1] for length, back in zip(self.grid, self.mirrored))
        width, height, _ = self.grid
        return array("I", (x + width * (y + height * z) for z in zs for y in ys for x in xs))


@dataclass(frozen=True)
class Schedule:
    # Gpu.name. Launches on another model are left alone.
    gpu: str
    variants: Sequence[Sequence[Rule]]
    # The variant of each turn. Turns count from 1, and only they are timed. With none, variant 0 runs throughout.
    turns: Sequence[int] = ()
    # A turn begins at the first of every `anchors_per_step` calls with this Call.site. With None, at `next_turn()`.
    anchor: int | None = None
    anchors_per_step: int = 1

    @property
    def rules(self) -> list[Rule]:
        """Launch.rule is an index into these."""
        return list(chain.from_iterable(self.variants))

    def settings(self, folder: Path) -> Iterator[tuple[str, object]]:
        """Writes the tables into the folder."""
        yield "plan_gpu", self.gpu
        if self.anchor is not None:
            yield from (("anchor", self.anchor), ("anchors_per_step", self.anchors_per_step))
        yield from (("turn", variant) for variant in self.turns)
        tables: dict[Rule, Path] = {}
        for variant, rules in enumerate(self.variants):
            for rule in rules:
                if rule.sequence is not None and rule not in tables:
                    tables[rule] = folder / TABLE_FILE.format(len(tables))
                    tables[rule].write_bytes(_table(rule.sequence, rule.grid))
                axes = sum(back << axis for axis, back in enumerate(rule.mirrored))
                words = (variant, rule.code, rule.after or 0, *rule.grid, axes, tables.get(rule, ""))
                yield "rule", " ".join(map(str, words))


def _table(sequence: Sequence[int], grid: Grid) -> bytes:
    width, height, _ = grid
    entries = ((index % width, index // width % height, index // width // height, 0) for index in sequence)
    return array("I", chain.from_iterable(entries)).tobytes()
