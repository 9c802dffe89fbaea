"""Seeded mutation of the fixtures: `python -m tools.fuzz --minutes 10`.

Each mutant is read, printed, verified, optimised and written. Any exception but a `BcioError` is a
failure, and so is output that bcio cannot read back. `--kind K --seed N --once` repeats one case.
"""

from __future__ import annotations

import argparse
import random
import re
import time
import traceback
from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import count
from pathlib import Path

import bcio
from bcio.bitstream import Block, Record, Stream
from bcio.bitstream.abbreviations import UNABBREVIATED_ID

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures"
_LARGEST_SEED_FILE = 40_000
_SLOW_SECONDS = 5
_EDGES = [0, 1, 2, 3, 7, 31, 32, 255, 256, 2**24, 2**31, 2**32 - 1, 2**32, 2**63, 2**64 - 1]
_TOKEN = re.compile(rb'"[^"\n]*"|[\w.%@!#$-]+|\S')


@cache
def _files(*patterns: str) -> list[bytes]:
    paths = sorted(path for pattern in patterns for path in FIXTURES.glob(pattern))
    return [path.read_bytes() for path in paths if path.stat().st_size < _LARGEST_SEED_FILE]


def _damage_bytes(chance: random.Random, original: bytes) -> bytes:
    data = bytearray(original)
    for _ in range(chance.randint(1, 4)):
        at = chance.randrange(len(data))
        if chance.random() < 0.8:
            data[at] ^= 1 << chance.randrange(8)
        else:
            data[at & ~3 : (at & ~3) + 4] = (chance.choice(_EDGES) % 2**32).to_bytes(4, "little")
    return bytes(data[: chance.randrange(len(data))] if chance.random() < 0.05 else data)


def _bits(chance: random.Random) -> bytes:
    return _damage_bytes(chance, chance.choice(_files("releases/*.bc", "compiled/*.bc")))


def _containers(chance: random.Random) -> bytes:
    return _damage_bytes(chance, chance.choice(_files("containers/*", "dxil/*.dxil")))


def _record_places(block: Block) -> list[tuple[Block, Record]]:
    places = []
    for item in block.items:
        if isinstance(item, Block):
            places += _record_places(item)
        elif isinstance(item, Record) and item.blob is None and block.id != 0:
            places.append((block, item))
    return places


def _records(chance: random.Random) -> bytes:
    """A well-formed bitstream of wrong records, which gets much further than flipped bits do."""
    stream = Stream.from_bytes(chance.choice(_files("releases/*.bc", "compiled/*.bc")))
    places = [place for block in stream.blocks for place in _record_places(block)]
    for block, record in chance.sample(places, chance.choice([1, 1, 2, 3])):
        record.abbreviation = UNABBREVIATED_ID
        operands, action = record.operands, chance.random()
        at = chance.randrange(len(operands) + 1)
        if action < 0.7 and at < len(operands):
            nearby = max(operands[at] + chance.randint(-3, 3), 0) % 2**64
            operands[at] = chance.choice(
                [nearby, nearby, chance.randrange(80), chance.choice(_EDGES)]
            )
        elif action < 0.8:
            del operands[at:]
        elif action < 0.88:
            operands.insert(at, chance.choice(_EDGES))
        elif action < 0.95:
            record.code = chance.randrange(1, 67)
        else:
            block.items.insert(chance.randrange(len(block.items)), record)
    return stream.to_bytes()


def _text(chance: random.Random) -> bytes:
    text = chance.choice(_files("releases/*.ll", "compiled/*.ll"))
    tokens = list(_TOKEN.finditer(text))
    for token in sorted(chance.sample(tokens, chance.randint(1, 2)), key=lambda t: -t.start()):
        alike = [other[0] for other in chance.sample(tokens, 40) if other[0][:1] == token[0][:1]]
        choices = [b"", chance.choice(tokens)[0], b"%d" % chance.choice(_EDGES), *alike[:3]]
        text = text[: token.start()] + chance.choice(choices) + text[token.end() :]
    return text


MUTATORS: dict[str, Callable[[random.Random], bytes]] = {
    "bits": _bits,
    "records": _records,
    "containers": _containers,
    "text": _text,
}


def _quiet() -> bcio.Context:
    return bcio.Context(diagnostic_handler=lambda diagnostic: None)


def _exercise(data: bytes, chance: random.Random) -> None:
    for module in bcio.load_all(data, context=_quiet()):
        str(module)
        try:
            bcio.verify(module)
        except bcio.VerificationError:
            module.to_bytes()
            raise
        bcio.run_passes(module, "strip-pointer-casts,objc-arc")
        target = chance.choice(bcio.RELEASES) if chance.random() < 0.3 else None
        written = module.to_bytes(target=target)
        try:
            bcio.load(written, context=_quiet()).materialize()
        except bcio.BcioError as error:
            raise AssertionError(f"bcio cannot read what it wrote: {error}") from None


def run_case(kind: str, seed: int) -> str:
    """The word "accepted" or "refused", or else a traceback."""
    chance = random.Random(f"{kind} {seed}")
    data = MUTATORS[kind](chance)
    try:
        _exercise(data, chance)
    except bcio.BcioError:
        return "refused"
    except Exception:
        return f"{kind} {seed}: {traceback.format_exc()}"
    return "accepted"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--minutes", type=float, default=1, help="of CPU time")
    parser.add_argument("--kind", choices=MUTATORS, action="append")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--once", action="store_true")
    options = parser.parse_args()
    counts: Counter[str] = Counter()
    failures: set[str] = set()
    for seed in count(options.seed):
        for kind in options.kind or MUTATORS:
            start = time.process_time()
            outcome = run_case(kind, seed)
            if time.process_time() - start > _SLOW_SECONDS:
                outcome = f"{kind} {seed}: too slow"
            counts[outcome if outcome.isalpha() else "failed"] += 1
            # The line that raised tells one kind of failure from another.
            place = "".join(re.findall(r"File .*", outcome)[-1:]) + outcome.splitlines()[-1][:40]
            if not outcome.isalpha() and place not in failures:
                failures.add(place)
                print(outcome, flush=True)
        if options.once or time.process_time() > options.minutes * 60:
            break
    print(f"{dict(counts)} in {time.process_time() / 60:.1f} minutes, up to seed {seed}")
    raise SystemExit(1 if failures else 0)


if __name__ == "__main__":
    main()
