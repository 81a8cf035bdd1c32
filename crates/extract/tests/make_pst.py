#!/usr/bin/env python3
"""Writes ansi.pst, unicode.pst and cached.ost into fixtures/, following [MS-PST].

Each holds the same three messages. To check them against another reader, run libpff's `pffexport FILE`.
It prints the offsets at which the tests damage unicode.pst.
"""

import re
import struct
import zlib
from dataclasses import dataclass
from pathlib import Path

HERE = Path(__file__).parent
CIPHER_SOURCE = (HERE / "../src/formats/pst/cipher.rs").read_text()

NUMBER, OBJECT, NARROW_TEXT, WIDE_TEXT, TIME, BINARY = 0x03, 0x0D, 0x1E, 0x1F, 0x40, 0x102
MESSAGE_CLASS, SUBJECT, SUBMIT_TIME, RECIPIENT_TYPE = 0x001A, 0x0037, 0x0039, 0x0C15
SENDER_NAME, SENDER_ADDRESS, BODY, HTML_BODY, RECORD_KEY = 0x0C1A, 0x0C1F, 0x1000, 0x1013, 0x0FF9
DISPLAY_NAME, ADDRESS, ATTACHED_DATA, ATTACHMENT_METHOD, FILE_NAME = 0x3001, 0x3003, 0x3701, 0x3705, 0x3707
COMPANY, MOBILE_NUMBER, CODE_PAGE, ROW_ID = 0x3A16, 0x3A1C, 0x3FFD, 0x67F2
STORE, ROOT_FOLDER, ATTACHMENT_TABLE, RECIPIENT_TABLE = 0x21, 0x122, 0x671, 0x692
# The types, in a node's low five bits, of the tables that list a folder's folders and its messages.
HIERARCHY_TABLE, CONTENTS_TABLE = 0x0D, 0x0E

BLOCK_DATA_BYTES = 8168
# A longer value is the data of a subnode, not an item of the heap.
HEAP_ITEM_BYTES = 3580
METER = "".join(f"Reading {day:03} was taken at noon.\n" for day in range(272)) + "\nThe last reading is 4420.\n"


@dataclass
class Layout:
    version: int
    word: str
    cipher: int
    large_pages: bool = False


@dataclass
class Value:
    """A property whose type does not follow from its Python type."""

    type: int
    data: bytes


def cipher_table(name: str) -> list[int]:
    numbers = re.search(rf"const {name}: [^=]*= \[(.*?)\];", CIPHER_SOURCE, re.S)[1]
    return [int(number) for number in re.findall(r"\d+", numbers)]


FORWARD, MIRROR = cipher_table("FORWARD"), cipher_table("MIRROR")


def encrypted(cipher: int, data: bytes, block_id: int) -> bytes:
    def cyclic(index: int, byte: int) -> int:
        high, low = divmod((block_id + index) & 0xFFFF, 256)
        mirrored = MIRROR[(FORWARD[(byte + low) % 256] + high) % 256]
        return (FORWARD.index((mirrored - high) % 256) - low) % 256

    if cipher == 1:
        return bytes(FORWARD[byte] for byte in data)
    if cipher == 2:
        return bytes(cyclic(index, byte) for index, byte in enumerate(data))
    return data


def crc(data: bytes) -> int:
    return zlib.crc32(data, 0xFFFFFFFF) ^ 0xFFFFFFFF


def signature(offset: int, block_id: int) -> int:
    mixed = offset ^ block_id
    return (mixed >> 16 ^ mixed) & 0xFFFF


class Heap:
    """A heap of one block."""

    def __init__(self) -> None:
        self.items: list[bytes] = []

    def add(self, item: bytes) -> int:
        self.items.append(item)
        return len(self.items) << 5

    def add_tree(self, key_bytes: int, value_bytes: int, records: list[bytes]) -> int:
        return self.add(struct.pack("<BBBBI", 0xB5, key_bytes, value_bytes, 0, self.add(b"".join(records))))

    def block(self, client: int, root: int) -> bytes:
        ends = [12]
        for item in self.items:
            ends.append(ends[-1] + len(item))
        padding = bytes(ends[-1] % 2)
        header = struct.pack("<HBBII", ends[-1] + len(padding), 0xEC, client, root, 0)
        return header + b"".join(self.items) + padding + struct.pack(f"<HH{len(ends)}H", len(self.items), 0, *ends)


class DataFile:
    def __init__(self, layout: Layout) -> None:
        self.layout = layout
        self.is_ansi = layout.word == "I"
        self.page_bytes = 4096 if layout.large_pages else 512
        self.bytes = bytearray(4096 if layout.large_pages else 1024)
        self.last_id = 0
        self.block_entries: list[tuple[int, bytes]] = []
        self.node_entries: list[tuple[int, bytes]] = []
        self.data_at: list[tuple[int, bytes]] = []

    def words(self, *numbers: int) -> bytes:
        return struct.pack(f"<{len(numbers)}{self.layout.word}", *numbers)

    def new_id(self) -> int:
        self.last_id += 4
        return self.last_id

    def checksum_and_id(self, data: bytes, block_id: int) -> bytes:
        checksum = struct.pack("<I", crc(data))
        return self.words(block_id) + checksum if self.is_ansi else checksum + self.words(block_id)

    def block(self, data: bytes, internal: bool = False) -> int:
        block_id = self.new_id() | (2 if internal else 0)
        offset = len(self.bytes)
        stored = data if internal else encrypted(self.layout.cipher, data, block_id)
        if self.layout.large_pages and not internal:
            stored = min(stored, zlib.compress(stored), key=len)
        trailer = struct.pack("<HH", len(stored), signature(offset, block_id)) + self.checksum_and_id(stored, block_id)
        if self.layout.large_pages:
            trailer += struct.pack("<HHI", 2, len(data), 0)
            sizes = struct.pack("<HHI", len(stored), len(data), 2)
        else:
            sizes = struct.pack("<HH" if self.is_ansi else "<HH4x", len(stored), 2)
        alignment = 512 if self.layout.large_pages else 64
        self.bytes += stored + bytes(-(len(stored) + len(trailer)) % alignment) + trailer
        self.block_entries.append((block_id, self.words(block_id, offset) + sizes))
        self.data_at.append((offset, data))
        return block_id

    def data(self, data: bytes) -> int:
        ids = [self.block(data[at : at + BLOCK_DATA_BYTES]) for at in range(0, len(data), BLOCK_DATA_BYTES)]
        if len(ids) == 1:
            return ids[0]
        return self.block(struct.pack("<BBHI", 1, 1, len(ids), len(data)) + self.words(*ids), internal=True)

    def subnodes(self, children: dict[int, tuple[int, int]]) -> int:
        if not children:
            return 0
        header = struct.pack("<BBH" if self.is_ansi else "<BBH4x", 2, 0, len(children))
        entries = [self.words(node, *blocks) for node, blocks in sorted(children.items())]
        return self.block(header + b"".join(entries), internal=True)

    def cell(self, value: int | str | bytes | Value, heap: Heap, children: dict) -> tuple[int, int]:
        """A value's type, and the four bytes that hold it or say where it is."""
        if isinstance(value, int):
            return NUMBER, value
        if isinstance(value, bytes):
            value = Value(BINARY, value)
        elif isinstance(value, str) and self.is_ansi:
            value = Value(NARROW_TEXT, value.encode("cp1252"))
        elif isinstance(value, str):
            value = Value(WIDE_TEXT, value.encode("utf-16-le"))
        if len(value.data) <= HEAP_ITEM_BYTES:
            return value.type, heap.add(value.data)
        node = (0x400 + len(children)) << 5 | 0x1F
        children[node] = (self.data(value.data), 0)
        return value.type, node

    def properties(self, values: dict, children: dict | None = None) -> tuple[int, int]:
        """A property context, as the ids of its data and of its subnodes."""
        heap = Heap()
        children = dict(children or {})
        records = [struct.pack("<HHI", key, *self.cell(values[key], heap, children)) for key in sorted(values)]
        return self.block(heap.block(0xBC, heap.add_tree(2, 6, records))), self.subnodes(children)

    def table(self, rows: list[dict]) -> tuple[int, int]:
        """A table context. Each row has every column, the row's id first, and every cell has four bytes."""
        heap = Heap()
        cells = [[self.cell(value, heap, {}) for value in row.values()] for row in rows]
        count = len(rows[0])
        columns = [(key, cells[0][at][0], at) for at, key in enumerate(rows[0])]
        present = bytes([0xFF00 >> count & 0xFF])
        matrix = b"".join(struct.pack(f"<{count}I", *(number for _, number in row)) + present for row in cells)
        index_format = "<IH" if self.is_ansi else "<II"
        records = [struct.pack(index_format, row[ROW_ID], at) for at, row in enumerate(rows)]
        index = heap.add_tree(4, struct.calcsize(index_format) - 4, records)
        end = 4 * count
        info = struct.pack("<BB4HIII", 0x7C, count, end, end, end, end + 1, index, heap.add(matrix), 0)
        info += b"".join(struct.pack("<HHHBB", kind, key, 4 * at, 4, at) for key, kind, at in sorted(columns))
        return self.block(heap.block(0x7C, heap.add(info))), 0

    def node(self, node: int, parent: int, blocks: tuple[int, int]) -> None:
        self.node_entries.append((node, self.words(node, *blocks, parent)))

    def page(self, kind: int, level: int, entries: list[bytes]) -> bytes:
        """Returns the page's id and offset."""
        self.bytes += bytes(-len(self.bytes) % self.page_bytes)
        page_id = self.new_id()
        offset = len(self.bytes)
        room = 4056 if self.layout.large_pages else 496 if self.is_ansi else 488
        counts = "<HHBB10x" if self.layout.large_pages else "<BBBB" if self.is_ansi else "<BBBB4x"
        size = len(entries[0])
        body = b"".join(entries).ljust(room, b"\0") + struct.pack(counts, len(entries), room // size, size, level)
        trailer = struct.pack("<BBH", kind, kind, signature(offset, page_id)) + self.checksum_and_id(body, page_id)
        self.bytes += (body + trailer).ljust(self.page_bytes, b"\0")
        return self.words(page_id, offset)

    def tree(self, kind: int, entries: list[tuple[int, bytes]]) -> bytes:
        """A B-tree of two levels."""
        entries = sorted(entries)
        step = len(entries) // 2 + 1
        leaves = [entries[at : at + step] for at in range(0, len(entries), step)]
        pages = [self.words(leaf[0][0]) + self.page(kind, 0, [entry for _, entry in leaf]) for leaf in leaves]
        return self.page(kind, 1, pages)

    def finish(self) -> bytes:
        roots = self.tree(0x81, self.node_entries) + self.tree(0x80, self.block_entries)
        client = b"SO" if self.layout.large_pages else b"SM"
        struct.pack_into("<4s4x2sHHBB", self.bytes, 0, b"!BDN", client, self.layout.version, 19, 1, 1)
        root = self.words(len(self.bytes), 0, 0, 0) + roots
        root_at, cipher_at = (168, 460) if self.is_ansi else (184, 512)
        self.bytes[root_at : root_at + len(root)] = root
        self.bytes[cipher_at : cipher_at + 2] = [0x80, self.layout.cipher]
        struct.pack_into("<I", self.bytes, 4, crc(self.bytes[8:479]))
        if not self.is_ansi:
            struct.pack_into("<I", self.bytes, 524, crc(self.bytes[8:524]))
        return bytes(self.bytes)


def fill(file: DataFile) -> None:
    top, inbox, flat, contacts = 0x8022, 0x8042, 0x8062, 0x8082
    file.node(STORE, 0, file.properties({RECORD_KEY: bytes(16), DISPLAY_NAME: "Store"}))
    folders = [(ROOT_FOLDER, ROOT_FOLDER, "Root"), (top, ROOT_FOLDER, "Top of the store")]
    folders += [(inbox, top, "Inbox"), (flat, inbox, "Flat"), (contacts, top, "Contacts")]
    for folder, parent, name in folders:
        file.node(folder, parent, file.properties({DISPLAY_NAME: name}))
        if below := [{ROW_ID: child} for child, above, _ in folders if above == folder != child]:
            file.node(folder & ~0x1F | HIERARCHY_TABLE, 0, file.table(below))

    mail = {MESSAGE_CLASS: "IPM.Note", CODE_PAGE: 1252}
    meter = file.properties({ATTACHMENT_METHOD: 1, FILE_NAME: "meter.txt", ATTACHED_DATA: METER.encode()})
    inner = 0x10004 << 5 | 4
    boiler = file.properties(
        {ATTACHMENT_METHOD: 5, DISPLAY_NAME: "Boiler", ATTACHED_DATA: Value(OBJECT, struct.pack("<II", inner, 0))},
        {inner: file.properties(mail | {SUBJECT: "Boiler", BODY: "The boiler was serviced."})},
    )
    recipients = [
        {ROW_ID: role, RECIPIENT_TYPE: role, DISPLAY_NAME: name, ADDRESS: f"{name.lower()}@example.org"}
        for role, name in [(1, "Jonas"), (2, "Ines")]
    ]
    attachments = {0x8025: meter, 0x8045: boiler}
    children = attachments | {
        ATTACHMENT_TABLE: file.table([{ROW_ID: node} for node in attachments]),
        RECIPIENT_TABLE: file.table(recipients),
    }
    seconds_since_1601 = 1709285400 + 11644473600
    keys = {
        # A mark, and the length of the prefix.
        SUBJECT: "\x01\x05Re: Keys",
        SUBMIT_TIME: Value(TIME, struct.pack("<Q", seconds_since_1601 * 10**7)),
        SENDER_NAME: "Marta Okafor",
        SENDER_ADDRESS: "marta@example.org",
        BODY: "The keys are with the café.",
    }
    plumber = {SUBJECT: "Tom Reyes", COMPANY: "Reyes Plumbing", MOBILE_NUMBER: "07700 900123"}
    messages = [
        (flat, file.properties(mail | keys, children)),
        (inbox, file.properties(mail | {SUBJECT: "Rent", HTML_BODY: b"<p>The rent stays as it is.</p>"})),
        (contacts, file.properties(mail | plumber | {MESSAGE_CLASS: "IPM.Contact"})),
    ]
    for number, (folder, blocks) in enumerate(messages, 0x10001):
        file.node(number << 5 | 4, folder, blocks)
        file.node(folder & ~0x1F | CONTENTS_TABLE, 0, file.table([{ROW_ID: number << 5 | 4}]))


def main() -> None:
    layouts = {
        "ansi.pst": Layout(version=14, word="I", cipher=2),
        "unicode.pst": Layout(version=23, word="Q", cipher=1),
        "cached.ost": Layout(version=36, word="Q", cipher=0, large_pages=True),
    }
    for name, layout in layouts.items():
        file = DataFile(layout)
        fill(file)
        (HERE / "fixtures" / name).write_bytes(file.finish())
        if name == "unicode.pst":
            for what, sought in [("attachment", b"Reading 100"), ("second message", b"stays")]:
                print(what, *(offset + data.index(sought) for offset, data in file.data_at if sought in data))


if __name__ == "__main__":
    main()
