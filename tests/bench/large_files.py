"""Large files for the benchmarks. It loads no Qt, whose pages would be shared with the tray."""

import random
import struct
import zlib

MB = 2**20


def repeated(piece: str, size: int) -> bytes:
    data = piece.encode()
    return data * (size // len(data))


def table(rows: int, columns: int) -> bytes:
    dice = random.Random(0)
    lines = [",".join(["node", *(f"cost{column}" for column in range(columns - 1))])]
    for row in range(rows):
        lines.append(
            ",".join([f"node-{row}", *(f"{dice.random():.6f}" for _ in range(columns - 1))])
        )
    return "\n".join(lines).encode()


def blank_png(side: int) -> bytes:
    def chunk(body: bytes) -> bytes:
        return struct.pack(">I", len(body) - 4) + body + struct.pack(">I", zlib.crc32(body))

    header = chunk(b"IHDR" + struct.pack(">IIBBBBB", side, side, 1, 0, 0, 0, 0))
    pixels = chunk(b"IDAT" + zlib.compress(bytes(((side + 7) // 8 + 1) * side)))
    return b"\x89PNG\r\n\x1a\n" + header + pixels + chunk(b"IEND")
