"""Numbers, names and tables as the page shows them."""
import math
import re


def number(value, digits=3):
    places = digits - 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:,.{min(max(places, 0), digits)}f}"


def text(words):
    """Words from the JSON, which must not become markup."""
    return re.sub(r"[\\`*_\[\]<>|&#]", r"\\\g<0>", " ".join(str(words).split()))


def code(name):
    return "`" + re.sub(r"[`|<>\r\n]", "?", name) + "`"


def table(header, rows):
    lines = [header, ["---"] * len(header), *rows]
    return "\n".join("| " + " | ".join(cells) + " |" for cells in lines)


def plain_table(header, rows):
    """The same for a terminal."""
    lines = [[re.sub(r"\*\*|`", "", cell) for cell in cells] for cells in [header, *rows]]
    widths = [max(map(len, column)) for column in zip(*lines)]
    return "\n".join("  ".join(map(str.ljust, cells, widths)).rstrip() for cells in lines)
