"""The plots, as SVG from gnuplot. A line is a geometric mean, and its band the whole range."""
import math
import subprocess
from statistics import geometric_mean

from .run import PEER

FAMILIES = {"random": "absent|random", "text": "text-.*", "DNA": "DNA|genome",
            "near-miss": "near-miss", "roving": "roving", "binary": "binary",
            "constant": "constant-.*", "periodic": "periodic-.*", "runs": "runs",
            "sparse": "sparse", "Thue-Morse": "Thue-Morse"}
HEADLINE_FAMILIES = ["text", "random", "near-miss"]
SERIES = [("rocPRIM", lambda case: case.others.get(PEER), "#d55e00", "lp pt 5 ps 0.5 lw 2"),
          ("cprim", lambda case: case.us, "#0072b2", "lp pt 7 ps 0.5 lw 2"),
          ("R, one read", lambda case: case.others.get("R"), "#444444", "lines dt 2")]
TIMES = [f"{10**power} {unit}" for unit in ("µs", "ms", "s") for power in range(3)]
WIDTH, PANEL_HEIGHT, LEGEND_HEIGHT = 900, 250, 30


def quoted(words):
    return "'" + " ".join(str(words).split()).replace("'", "''") + "'"


def tics(axis, labelled):
    return f"set {axis}tics (" + ", ".join(f"{quoted(label)} {at}" for at, label in labelled) + ")"


def key_items(case):
    return int(case.name.rsplit("/", 1)[1])


def panel(title, cases, x_of, series=SERIES):
    commands = [f"set title {quoted(title if cases else title + ': not measured')} offset 0,-0.7"]
    if not cases:
        return commands + ["set xrange [1:10]; set yrange [1:10]; plot NaN notitle"]
    layers, data, all_times = [], [], []
    for _, time_of, colour, style in series:
        by_x = {}
        for case in cases:
            if time_of(case):
                by_x.setdefault(x_of(case), []).append(time_of(case))
                all_times.append(time_of(case))
        if by_x:
            points = [f"{x} {geometric_mean(us)} {min(us)} {max(us)}"
                      for x, us in sorted(by_x.items())]
            layers += [f"'-' using 1:3:4 with filledcurves fc '{colour}' notitle",
                       f"'-' using 1:2 with {style} lc '{colour}' notitle"]
            data += 2 * [*points, "e"]
    xs = [x_of(case) for case in cases]
    low, high = math.floor(math.log10(min(all_times))), math.floor(math.log10(max(all_times))) + 1
    return commands + [f"set xrange [{min(xs) / 1.3}:{max(xs) * 1.3}]",
                       f"set yrange [0.99e{low}:1.01e{high}]",
                       "plot " + ", ".join(layers), *data]


def draw(panels, columns, x_label, x_tics, caption, series=SERIES):
    rows = math.ceil(len(panels) / columns)
    height = rows * PANEL_HEIGHT + LEGEND_HEIGHT
    legend = ", ".join(f"NaN with {style} lc '{colour}' title {quoted(name)}"
                       for name, _, colour, style in series)
    share = (height - LEGEND_HEIGHT) / height
    commands = [f"set terminal svg size {WIDTH},{height} font 'sans-serif,12' noenhanced "
                "background 'white'",
                "set encoding utf8; set multiplot",
                "unset border; unset tics",
                f"set key at screen 0.99, screen {1 - 8 / height} right top horizontal "
                "maxrows 1 reverse Left",
                f"set label 1 {quoted(caption)} at screen 0.02, screen {1 - 17 / height}",
                f"plot [0:1][0:1] {legend}",
                "unset label 1; unset key; set border 3; set logscale xy; set lmargin 9",
                "set style fill transparent solid 0.15 noborder; set grid lc '#dddddd' dt 1",
                tics("x", x_tics),
                tics("y", [(10**power, time) for power, time in enumerate(TIMES)]),
                f"set tics nomirror; set xlabel {quoted(x_label)} offset 0,0.5",
                f"set size {1 / columns},{share / rows}"]
    for i, one in enumerate(panels):
        row, column = divmod(i, columns)
        commands += [f"set origin {column / columns},{share * (1 - (row + 1) / rows)}", *one]
    try:
        return subprocess.run(["gnuplot"], input="\n".join([*commands, "unset multiplot\n"]),
                              stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    except FileNotFoundError:
        raise SystemExit("The plots need gnuplot; Debian's package is gnuplot-nox.") from None
    except subprocess.CalledProcessError:
        raise SystemExit("gnuplot failed.") from None


def by_key_length(run, families):
    panels = [panel(name, run.matching(rf"search/({FAMILIES[name]})/\w+/\d+"), key_items)
              for name in families]
    x_tics = [(10**power, label)
              for power, label in enumerate(["1", "10", "100", "1k", "10k", "100k", "1M"])]
    return draw(panels, 3, "key length, in items", x_tics, f"Time of a search on {run.device}")


def by_input_size(run):
    panels = [panel(f"a key of {m} items", run.matching(rf"search/size-\d+/\w+/{m}"),
                    lambda case: case.bytes) for m in (10, 1000)]
    x_tics = [(2**12, "4 KiB"), (2**16, "64 KiB"), (2**20, "1 MiB"), (2**24, "16 MiB"),
              (2**28, "256 MiB"), (2**32, "4 GiB")]
    return draw(panels, 2, "input size", x_tics, f"Time of a search on {run.device}")


def by_file(run):
    return {"headline.svg": by_key_length(run, HEADLINE_FAMILIES),
            "key-length.svg": by_key_length(run, FAMILIES), "input-size.svg": by_input_size(run)}
