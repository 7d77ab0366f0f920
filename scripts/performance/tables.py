"""Every case of a run, in a row for each group of similar cases."""
import re

from .markdown import code, number, table, text
from .run import PEER

# By the first part of a case's name. What fits none is listed too.
SECTIONS = {"Search": ["search"],
            "Other searches": ["find_end", "count", "find_all", "locate", "rows", "streamed"],
            "Many keys": ["keys"], "Motifs and suffixes": ["motif", "suffix"],
            "Sorted search": ["sorted"], "Copies": ["copy"], "Shuffles": ["shuffle"],
            "Runtime": ["runtime"]}
# The first pattern that fits a name gives its group. Any other case has a row to itself.
GROUPS = [(r"search/([\w-]+)-1-in-.*", r"search/\1-1-in-*"),
          (r"(search|find_end|count)/(constant|periodic|text|size)-.*", r"\1/\2-*"),
          (r"(search|find_end|count|locate)/([^/]+)/[^/]+/\d+", r"\1/\2/*"),
          (r"streamed/\w+/(\d+)", r"streamed/*/\1"),
          (r"sorted/(random|ordered)/\w+/(\d+)", r"sorted/\1/*/\2"),
          (r"copy/(thread-\w+)/[^/]+/(64|256)", r"copy/\1/*/{64,256}"),
          (r"copy/(thread-\w+)/.*", r"copy/\1/*/{8..12}"),
          (r"copy/batch/.*|copy/2d/(12|100)-.*", r"\g<0>"),
          (r"copy/2d/.*", r"copy/2d/{256..65536}-*"),
          (r"(copy/[^/]+|shuffle/[^/]+|sorted/[^/]+)/.*", r"\1/*")]
LIMITS = ("R", "C", "F")
# The hunt among searches. What follows its number is named as the other cases are.
HUNTED = r"hunt/\d+/"
# The first pattern that fits the start of a name gives its call, or its mode.
CALLS = [(r"rows/", "search_rows"), (r"(?:locate|scaling)/(\w+)", r"\1"),
         (r"suffix/", "longest_suffix"), (r"motif[_-]sets?\b", "motif_set_*"),
         (r"motif[/-]", "motif_find_all"),
         (r"keys/(count|find_all|search_rows)\b", r"keys_\1"), (r"keys\b", "keys_count"),
         (r"\w*", r"\g<0>")]
MODES = [(r".*(-apart|non-overlapping)\b", "without overlap"),
         (r".*\b(NE|LT|LE|GT|GE|predicate)\b", "other comparisons"), (r"", "default")]


def group_of(name):
    for pattern, group in GROUPS:
        if match := re.fullmatch(pattern, name):
            return match.expand(group)
    return name


def spread(values):
    least, most = number(min(values)), number(max(values))
    return least if least == most else f"{least} – {most}"


def row(group, cases):
    in_limits, speeds = [], []
    for other in dict.fromkeys(other for case in cases for other in case.others
                               if other != "output"):
        timed = [case for case in cases if other in case.others]
        if other in LIMITS:
            in_limits.append(f"{spread([case.us / case.others[other] for case in timed])} {other}")
        else:
            name = timed[0].peer_name if other == PEER else text(other)
            mark = " †" if other == PEER and any(case.peer_is_scaled for case in timed) else ""
            ratios = spread([case.others[other] / case.us for case in timed])
            speeds.append(f"{ratios} × {name}{mark}")
    return [code(group), spread([case.us for case in cases]),
            ", ".join(in_limits), ", ".join(speeds)]


def call_and_mode(name):
    name = re.sub(f"^{HUNTED}", "", name)
    return tuple(next(match.expand(label) for pattern, label in labels
                      if (match := re.match(pattern, name))) for labels in (CALLS, MODES))


def worst_cases(cases):
    """The slowest case in R of each call in each mode. Every case that has an R takes part."""
    worst = {}
    for case in cases:
        if "R" in case.others:
            found, kind = (case.us / case.others["R"], case.name), call_and_mode(case.name)
            worst[kind] = max(worst.get(kind, found), found)
    return table(["Call", "Mode", "Slowest", "Case"],
                 [[code(f"cprim_{call}"), mode, f"{number(times)} R", code(name)]
                  for (call, mode), (times, name) in sorted(worst.items())])


def suites(run):
    sections = {title: {} for title in [*SECTIONS, "Other cases"]}
    for name, case in run.cases.items():
        title = next((title for title, firsts in SECTIONS.items() if name.split("/")[0] in firsts),
                     "Other cases")
        sections[title].setdefault(group_of(name), []).append(case)
    parts = []
    for title, groups in sections.items():
        if groups:
            header = ["Cases", "µs", "Time", "Speed"]
            rows = [row(group, cases) for group, cases in groups.items()]
            used = [any(column) for column in zip(*rows)]
            header, *rows = [[cell for cell, keep in zip(cells, used) if keep]
                             for cells in [header, *rows]]
            parts.append(f"### {title}\n\n{table(header, rows)}")
        elif title in SECTIONS:
            parts.append(f"### {title}\n\nNot measured.")
    return "\n\n".join(parts)
