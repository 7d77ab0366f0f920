"""The speed targets. Each names all of its cases, so that one that is missing is noticed."""
from itertools import product

from .run import PEER
from .verdict import (above, at_least, at_most, below, growth, margin, mean_speed, seconds,
                      speed, throughput, times, us, with_output)

ITEM_BYTES = {"U8": 1, "I16": 2, "F16": 2, "I32": 4, "F32": 4, "I64": 8, "F64": 8,
              "2xI32": 8, "2xF32": 8, "2xF64": 16}
TYPES = list(ITEM_BYTES)
KEYS = [10, 100, 1000, 10000]
HUGE_KEY = 2**20
CONSTANT = ["constant-start", "constant-inside", "constant-end"]
PERIODIC = ["periodic-2", "periodic-3", "periodic-17"]
DNA = ["DNA", "genome"]
SIZES = [4**power for power in range(6, 18)]
GRID_SPEED_BY_CARD = {"H100": 8, "H200": 11}
R, C = times("R", "R"), times("C", "C")


def names(*parts):
    """Every path with one choice from each part that is a list."""
    choices = [part if isinstance(part, list) else [part] for part in parts]
    return ["/".join(map(str, path)) for path in product(*choices)]


def short_random(calls):
    return names(calls, "absent", TYPES, [1, 2, 4]) + names(calls, "random", TYPES, [10, 30, 100])


def long_random(calls):
    return [name for type_, size in ITEM_BYTES.items()
            for name in names(calls, "random", type_, [m for m in KEYS if m * size >= 1000])]


def real_text(calls):
    kinds = ["text-any", "text-spaces", "text-the", "text-return"]
    return names(calls, kinds, "U8", [3, 6, 10, 20, 50, 100])


def sized(sizes):
    return names("search", [f"size-{size}" for size in sizes], ["U8", "I32"], [10, 1000])


def by_key_size(fits):
    """The hard families, where the key's bytes fit."""
    families = [(["roving", "near-miss"], KEYS), (["binary"], KEYS[1:]),
                (["runs", *CONSTANT, *PERIODIC], [*KEYS, HUGE_KEY]),
                (["sparse", "Thue-Morse"], [47, 257, 6007, 100000, HUGE_KEY])]
    return [name for kinds, keys in families for type_, size in ITEM_BYTES.items()
            for name in names("search", kinds, type_, [m for m in keys if fits(m * size)])]


def search(device):
    in_r = [
        ("Random input, keys of 1 to 100 items", short_random("search"), R, at_most(1.15)),
        ("Text; DNA with a key of 32", real_text("search") + names("search", DNA, "U8", 32),
         R, at_most(1.3)),
        ("Random and DNA, keys of 1000 bytes or more",
         long_random("search") + names("search", DNA, "U8", [1000, 10000]), R, at_most(0.2)),
        ("Near-miss and constant", names("search", ["near-miss", *CONSTANT], TYPES, KEYS),
         R, at_most(2)),
        ("Roving, periodic and binary", names("search", ["roving", *PERIODIC], TYPES, KEYS)
         + names("search/binary", TYPES, KEYS[1:]), R, at_most(5)),
        ("Constant and periodic, a key of 2^20",
         names("search", CONSTANT + PERIODIC, TYPES, HUGE_KEY), R, at_most(10)),
        ("Every hard family, a key of up to 8 KiB", by_key_size(lambda size: size <= 8192),
         R, at_most(2.5)),
        ("The same, a key of up to 2^20 items", by_key_size(lambda size: size > 8192),
         R, at_most(5)),
        ("Random I32 and F32 with GE and GT",
         names("search", ["random-GE", "random-GT"], ["I32", "F32"], [30, 1000]), R, at_most(2)),
        ("A match at position 1000", names("search/early", TYPES, [10, 1000]), R, at_most(0.1)),
        ("Input that starts at an odd item", names("search/odd-start", TYPES, [10, 1000]),
         times("aligned", "× the aligned time"), at_most(1.05)),
    ]
    every = [name for _, cases, _, _ in in_r for name in cases]
    every += names("search", DNA, "U8", 150)
    huge = [f"{kind}-1-in-{share}" for kind in ("random", "constant-inside")
            for share in (1, 2, 16, 128)]
    grid_speed = next((at_least(wanted) for card, wanted in GRID_SPEED_BY_CARD.items()
                       if card in device), None)
    return in_r + [
        ("A key of up to the whole input", names("search", huge, ["U8", "I32"]), R, at_most(10)),
        ("Every family, type and key", list(dict.fromkeys(every)), speed(PEER), above(1)),
        ("On rocPRIM's own grid, on average",
         [names("search", ["random", "near-miss"], TYPES, KEYS)], mean_speed(PEER), grid_speed),
        ("An input of 4 KiB", sized(SIZES[:1]), speed(PEER), at_least(1)),
        ("Every size from 4 KiB to 16 GiB", sized(SIZES), speed(PEER), at_least(1)),
        ("Linear time above 64 MiB: time per byte",
         list(zip(sized(SIZES[8:]), sized(SIZES[7:-1]))), growth(), at_most(1.1)),
    ]


def other_searches():
    calls = ["find_end", "count"]
    sets = [f"{type_}/{16 // size}" for type_, size in ITEM_BYTES.items()]
    zeros = names("count", ["zeros", "zeros-apart", "zero-runs", "zero-runs-apart"],
                  ["U8", "I16", "I32", "F64"])
    dense = names("count", ["dense-NE/U8", "dense-GE/F32", "dense-predicate/F32"],
                  [4, 32, 33, 100, 1000])
    return [
        ("find_end and count: random, keys of 1 to 100", short_random(calls), R, at_most(1.15)),
        ("The same, keys of 1000 bytes or more", long_random(calls), R, at_most(0.2)),
        ("The same, text", real_text(calls), R, at_most(1.3)),
        ("The same, near-miss", names(calls, "near-miss", TYPES, KEYS), R, at_most(2)),
        ("Count where most starts match, keys of 2 to 1000", names(zeros, [2, 16, 64, 257, 1000]),
         R, at_most(4)),
        ("The same, a key of 100,000", names(zeros, 100000), R, at_most(4)),
        ("Count of `return ` in text", ["count/text/return"], R, at_most(1.4)),
        ("Count of indentation", names("count/text", ["8-spaces", "indented-return"]),
         R, at_most(2)),
        ("Dense NE, GE and predicates", dense, times("plain", "× a plain kernel's time"),
         at_most(1.5)),
        ("find_all in text, beyond two reads of its output",
         names("find_all/text", ["rare-word", "newline", "space"]), with_output(), at_most(1.6)),
        ("find_all of a rare word", names("find_all/text", ["rare-word", "short-rare-word"]), R,
         at_most(1.4)),
        ("find_all of every newline", ["find_all/text/newline"], R, at_most(3)),
        ("`aa` in `aaa…`, without overlap", names(["count", "find_all"], "non-overlapping/2"),
         R, at_most(10)),
        ("search_n", names("locate", ["search_n-random", "search_n-near-miss"], TYPES,
                           [10, 1000, HUGE_KEY]), R, at_most(1.3)),
        ("adjacent_find of equal items", names("locate/adjacent_find", TYPES, 2), R, at_most(1.3)),
        ("find_first_of, a set of 16 bytes", names("locate/find_first_of", sets), R, at_most(1.3)),
        ("find_first_of, a set of 100,000", ["locate/find_first_of/I32/100000"], R, at_most(12)),
        ("Rows of 256 bytes and more, a key for each",
         names("rows/random-key-each", [256, 300, 5000, 70001])
         + names("rows", ["short-key-each", "one-huge-key-each"]), R, at_most(3)),
        ("Rows of 32 bytes, a key for each", ["rows/random-key-each/32"], R, at_most(6)),
        ("Short rows, or one that holds half the bytes", names("rows", ["short", "one-huge"]),
         R, at_most(2.5)),
        ("256 rows of tokens, a key for each", ["rows/tokens"], us(), at_most(40)),
        ("A user's predicate", names("search/predicate/I32", KEYS), speed(PEER), above(1)),
        ("Input in pageable host memory",
         names("streamed", ["search", "find_end", "count", "find_all"], [2**24, 2**27, 2**30]),
         times("pageable copy", "× its upload's time"), below(1)),
    ]


def many_keys():
    def count(*lists):
        return names("keys/count", list(lists))

    def of_either(call, keys):
        return names("keys", call, ["made-up-11", "13-grams"], keys)

    return [
        ("10,000 made-up keys from 11 bytes, or 13-grams", of_either("count", 10**4),
         R, at_most(2)),
        ("1 million of either", of_either("count", 10**6), R, at_most(8)),
        ("10,000 URLs that share their ends", count("URLs/10000"), R, at_most(3)),
        ("10,000 made-up keys from 4 bytes, or with one of 1 byte",
         count("made-up-4/10000", "one-short/10001"), R, at_most(6)),
        ("10,000 of the text's own words, from 11 bytes", count("own-words-11/10000"),
         R, at_most(5)),
        ("The same, from 4 bytes", count("own-words-4/10000"), R, at_most(40)),
        ("find_all where matches are rare", of_either("find_all", [10**4, 10**6]),
         times("count", "× the count's time"), at_most(1.3)),
        ("Making a set of 1 million keys", of_either("create", 10**6), seconds(), at_most(0.5)),
    ]


def motifs_and_suffixes():
    inputs = ["random", "near-miss"]
    tokens = ["random", "Zipf"]
    return [
        ("A guide of 20 bases and `{NGG}`, up to 4 mismatches", names("motif/guide", inputs),
         R, at_most(5)),
        ("A hexadecimal motif of 16 bytes with wildcards", names("motif/hex", inputs),
         R, at_most(1.5)),
        ("Longest suffix of 2 to 5 tokens, 256 rows of 32,768 and more",
         names("suffix", tokens, ["256x32768", "256x131072"], 5) + ["suffix/Zipf/1024x32768/5"],
         R, at_most(1.6)),
        ("The same, 32 rows of 8,192", names("suffix", tokens, "32x8192/5"), us(), at_most(10)),
        ("Rows of one repeated token, up to 4,096 tokens",
         names("suffix/constant", ["256x32768", "256x131072"], 4096), R, at_most(6)),
    ]


def sorted_searches():
    types = ["U32", "U64", "F32"]
    by_type = [names("sorted", ["random", "ordered"], type_, [2**9, 2**15, 2**21, 2**27])
               for type_ in types]
    return [
        ("lower_bound, on average for each type", by_type, mean_speed(PEER), at_least(2)),
        ("Its every case", sum(by_type, []), speed(PEER), at_least(1)),
        ("Random values in 2^27 items", names("sorted/random", types, 2**27),
         speed(PEER), at_least(3)),
        ("One value in 2^27 items", ["sorted/values/U32/1"], speed(PEER), above(1)),
    ]


def copies():
    def by_thread(sizes):
        return names("copy", ["thread-memcpy", "thread-memset"], ["fixed", "run-time"], sizes)

    offsets = [(0, 0), (0, 1), (1, 0), (3, 3), (5, 14), (16, 4)]
    wide_rows = [(256, 512), (400, 533), (600, 800), (1000, 1333), (1024, 2048), (4096, 8192),
                 (10000, 13333), (65536, 131072)]
    batches = names("copy/batch", ["8-12", "1-64", "1-512", "1-8192", "32768", "1-1048576"])
    small = by_thread([8, 9, 10, 11, 12])
    vendor = times("vendor", "× the vendor's time")
    return [
        ("memcpy at any alignment", [f"copy/memcpy/to+{to},from+{from_}" for to, from_ in offsets],
         C, at_most(1.05)),
        ("memset, and fills of 1 to 64 bytes", names("copy/memset", ["to+0", "to+3"])
         + names("copy/fill", [1, 2, 3, 4, 7, 12, 16, 33, 63, 64]), vendor, at_most(1.1)),
        ("2-D copy, rows of 12 and 100 bytes", names("copy/2d", ["12-of-16", "100-of-133"]),
         C, at_most(2)),
        ("Wider rows", [f"copy/2d/{row}-of-{pitch}" for row, pitch in wide_rows],
         vendor, at_most(1)),
        ("Batched copy, on average", [batches], mean_speed(PEER), at_least(1.5)),
        ("Its every mix of sizes", batches, speed(PEER), at_least(0.95)),
        ("8 to 12 bytes a thread, on average", [small], mean_speed("builtin"), at_least(1.5)),
        ("Its every case", small, speed("builtin"), at_least(1)),
        ("64 and 256 bytes a thread", by_thread([64, 256]), C, at_most(3)),
        ("A block's misaligned copy",
         names("copy/block-memcpy", ["16001,to+3,from+10", "100001,to+3,from+10"]),
         C, at_most(1.2)),
    ]


def shuffles():
    kinds = ["offset", "rotate", "up"]
    calls = (names("offset", ["32x1", "256x1", "1024x1"])
             + names("rotate", ["32x1", "129x1", "256x1"])
             + names("up", ["256x1", "256x4", "256x128"])
             + names("down", ["255x2", "256x4", "256x128"]))
    return [
        ("Shuffles in a row", names("shuffle/1000-in-a-row", kinds), speed(PEER), at_least(1.35)),
        ("A single shuffle", names("shuffle/single", kinds), speed(PEER), at_least(1)),
        ("The calls from C", names("shuffle/call", calls), C, at_most(1.15)),
    ]


def runtime():
    searches = ["ordinary-key", "out-of-order", "wrapped", "wrapped-each-time"]
    return [
        ("The host's cost of a call, beyond its launches",
         names("runtime/host-cost", ["memcpy", "search", *names("search", searches)]),
         margin("launches"), at_most(2)),
        ("64 searches out of order",
         names("runtime/out-of-order", ["64-searches", "64-searches-queued-ahead"]),
         times("in order", "× the time in order"), below(1)),
        ("The health check of a GPU", ["cprim check"], seconds(), below(2)),
        ("Random bytes on `host`, with two cores", ["host: search/random/U8/10"],
         throughput(), at_least(300)),
    ]


def by_section(device):
    """Each target is its goal in words, its cases, what is measured on them, and the limit."""
    return {"Search": search(device), "Other searches": other_searches(),
            "Many keys": many_keys(), "Motifs and suffixes": motifs_and_suffixes(),
            "Sorted search": sorted_searches(), "Copies": copies(), "Shuffles": shuffles(),
            "Runtime": runtime()}
