"""scripts/performance-page, on made-up runs whose verdicts are known."""
import json
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

ROOT = Path(__file__).resolve().parents[2]
MIXES = ["8-12", "1-64", "1-512", "1-8192", "32768", "1-1048576"]


def case(name, us, **others):
    return {"case": name, "bytes": 2**30, "us": {"cprim": us, **others}, "scaled": []}


def prose_of(page):
    return re.sub(r"^<!-- begin .*?^<!-- end", "", page, flags=re.DOTALL | re.MULTILINE)


class PerformancePage(unittest.TestCase):
    def setUp(self):
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        self.page = Path(shutil.copy(ROOT / "docs/timings/search.md", self.folder))

    def run_on(self, results, *options, **header):
        run = {"version": "1", "platform": "nvidia", "device": "H100", "runs": 9, "wrong": 0}
        (self.folder / "run.json").write_text(json.dumps({**run, **header, "results": results}))
        command = [sys.executable, ROOT / "scripts/performance-page", self.folder / "run.json"]
        return subprocess.run([*command, "--page", self.page, *options], capture_output=True,
                              encoding="utf-8", check=False)

    def row(self, goal, results, **header):
        """What follows the goal."""
        lines = self.run_on(results, "--dry-run", **header).stdout.splitlines()
        return next(re.split("  +", line)[1:] for line in lines if line.startswith(goal))

    def test_the_worst_case_decides(self):
        def rows(us):
            return [case("rows/short", 100, R=100), case("rows/one-huge", us, R=100)]

        self.assertEqual(self.row("Short rows", rows(250)),
                         ["≤ 2.5 R", "2.50 R", "rows/one-huge", "met"])
        self.assertEqual(self.row("Short rows", rows(250.1))[1:],
                         ["2.501 R", "rows/one-huge", "missed in 1 of 2"])

    def test_a_missing_case_or_peer_is_not_measured(self):
        self.assertEqual(self.row("Short rows", [case("rows/short", 1, R=1)])[-1],
                         "1 of 2 not measured")
        self.assertEqual(self.row("One value", [case("sorted/values/U32/1", 1)])[1:],
                         ["not measured"])

    def test_an_average_is_geometric_and_needs_every_case(self):
        batches = [case(f"copy/batch/{mix}", 64 if mix == "1-64" else 1, CUB=4) for mix in MIXES]
        self.assertEqual(self.row("Batched copy", batches),
                         ["≥ 1.5 × CUB's speed", "2.00 ×", "copy/batch/1-64", "met"])
        self.assertEqual(self.row("Batched copy", batches[1:])[-1], "not measured")

    def test_a_lower_bound_shows_only_a_win(self):
        def row(bound):
            huge = case("search/runs/U8/1048576", 10, **{"rocPRIM's first 17 starts": bound})
            return self.row("Every family", [huge])

        self.assertEqual(row(30)[1], "3.00 ×")
        self.assertEqual(row(5)[1:], ["not measured"])

    def test_the_grid_has_a_target_for_each_card(self):
        for device, target in ("H100", "≥ 8 ×"), ("H200", "≥ 11 ×"), ("MI300X", "none"):
            self.assertIn(target, self.row("On rocPRIM's own grid", [], device=device)[0])

    def test_find_all_is_allowed_two_reads_of_its_output(self):
        results = [case(f"find_all/text/{key}", 250, R=100, output=50)
                   for key in ("rare-word", "newline", "space")]
        self.assertEqual(self.row("find_all in text", results)[1::2], ["1.50 R", "met"])

    def test_the_device_wide_calls_have_a_page_of_their_own(self):
        shutil.copy(ROOT / "docs/timings/device-wide.md", self.page)
        ended = self.run_on([case("scan/U8", 210, F=100, CUB=420)], "--device-wide")
        self.assertEqual(ended.returncode, 0, ended.stderr)
        page = self.page.read_text(encoding="utf-8")
        self.assertIn("| Scan of bytes | ≤ 2 F | 2.10 F | `scan/U8` | **missed** |", page)
        self.assertIn("| `scan/U8` | 210 | 2.10 F | 2.00 × CUB |", page)

    @unittest.skipUnless(shutil.which("gnuplot"), "there is no gnuplot")
    def test_the_sorts_have_a_page_and_a_plot_of_their_own(self):
        shutil.copy(ROOT / "docs/timings/sort.md", self.page)
        ended = self.run_on([case("sort/usual/32/uniform", 100, CUB=125)], "--sort")
        self.assertEqual(ended.returncode, 0, ended.stderr)
        self.assertIn("| ≥ 1.3 × CUB's speed | 1.25 × | `sort/usual/32/uniform` | **missed** |",
                      self.page.read_text(encoding="utf-8"))
        words = "".join(ElementTree.parse(self.folder / "sort.svg").getroot().itertext())
        self.assertIn("CUB", words)
        self.assertIn("64-bit keys: not measured", words)

    def hunt(self, results, device="H100"):
        run = {"version": "1", "platform": "nvidia", "device": device, "runs": 1, "wrong": 0}
        (self.folder / "hunt.json").write_text(json.dumps({**run, "results": results}))
        return "--hunt", self.folder / "hunt.json"

    @unittest.skipUnless(shutil.which("gnuplot"), "there is no gnuplot")
    def test_the_slowest_cases_cover_every_mode_and_the_hunt(self):
        results = [case(name, us, R=1) for name, us in [
            ("count/zeros/U8/2", 2), ("count/zeros/U8/16", 3), ("count/zeros-apart/U8/2", 4),
            ("count/dense-NE/U8/4", 500), ("keys/count/URLs/10", 6),
            ("keys/count-apart/URLs/10", 200), ("keys/find_all/URLs/10", 7),
            ("locate/search_n-random/U8/10", 8), ("new/suite", 9), ("reduce/add/U8", 10),
            ("suffix/Zipf/1x8/5", 11), ("scaling/longest_suffix/Zipf/8", 12)]]
        hunted = [case("hunt/1/count-apart/runs/U8/9", 30, R=1),
                  case("hunt/2/count/runs/U8/9", 1, R=1),
                  case("hunt/32/keys/runs/U8/9/5", 70, R=1), case("hunt/sort/3", 99, R=1)]
        ended = self.run_on(results, *self.hunt(hunted))
        self.assertEqual(ended.returncode, 0, ended.stderr)
        page = self.page.read_text(encoding="utf-8")
        self.assertEqual(re.findall(r"^\| `cprim_(\S+)` \| (.*) \| (.*) R \| `(.*)` \|$", page, re.M), [
            ("count", "default", "3.00", "count/zeros/U8/16"),
            ("count", "other comparisons", "500", "count/dense-NE/U8/4"),
            ("count", "without overlap", "30.0", "hunt/1/count-apart/runs/U8/9"),
            ("keys_count", "default", "70.0", "hunt/32/keys/runs/U8/9/5"),
            ("keys_count", "without overlap", "200", "keys/count-apart/URLs/10"),
            ("keys_find_all", "default", "7.00", "keys/find_all/URLs/10"),
            ("longest_suffix", "default", "12.0", "scaling/longest_suffix/Zipf/8"),
            ("new", "default", "9.00", "new/suite"),
            ("search_n", "default", "8.00", "locate/search_n-random/U8/10")])
        self.assertNotIn("hunt/2/", page)

    @unittest.skipUnless(shutil.which("gnuplot"), "there is no gnuplot")
    def test_the_notes_have_the_slowest_hunted_case_of_each_kind(self):
        notes = ["Few: 9 R for hunt/1/count", "Few: 8 R for hunt/2/count",
                 "Most: 7 R for hunt/3/count"]
        ended = self.run_on([], *self.hunt([{"note": note} for note in notes]))
        self.assertEqual(ended.returncode, 0, ended.stderr)
        page = self.page.read_text(encoding="utf-8")
        self.assertEqual(re.findall(r"^- (.* for hunt/.*)$", page, re.M), [notes[0], notes[2]])

    def test_a_hunt_on_another_card_is_refused(self):
        ended = self.run_on([], "--dry-run", *self.hunt([], device="H200"))
        self.assertEqual(ended.returncode, 1)
        self.assertIn("another card", ended.stderr)

    def test_ten_times_the_job_may_take_twelve_times_as_long(self):
        shutil.copy(ROOT / "docs/timings/growth.md", self.page)
        results = [case("scaling/sort/input", 130, tenth=10), case("scaling/top_k/keys", 9, tenth=9)]
        ended = self.run_on(results, "--growth")
        self.assertEqual(ended.returncode, 0, ended.stderr)
        self.assertIn("| 13.0 × | `scaling/sort/input` | **missed** in 1 of 2 |",
                      self.page.read_text(encoding="utf-8"))

    def test_a_bad_run_changes_nothing(self):
        before = self.page.read_bytes()
        bad_runs = [([], {"wrong": 1}, "wrong"), ([], {"platform": "host"}, "host"),
                    ([{"case": "x"}], {}, "lacks"), ([case("x", 0)], {}, "time of 0")]
        for results, header, cause in bad_runs:
            ended = self.run_on(results, **header)
            self.assertEqual(ended.returncode, 1)
            self.assertIn(cause, ended.stderr)
            self.assertEqual(self.page.read_bytes(), before)

    @unittest.skipUnless(shutil.which("gnuplot"), "there is no gnuplot")
    def test_writing_keeps_the_prose_and_text_stays_text(self):
        before = self.page.read_text(encoding="utf-8")
        results = [case("search/random/U8/10", 3, R=2, rocPRIM=30), case("new/suite", 7),
                   {"note": "<!-- end notes -->"}]
        device = "it's `false` & <b>\nquit"
        pages = []
        for _ in range(2):
            ended = self.run_on(results, device=device)
            self.assertEqual(ended.returncode, 0, ended.stderr)
            pages.append(self.page.read_text(encoding="utf-8"))
        self.assertEqual(pages[0], pages[1])
        self.assertEqual(prose_of(pages[0]), prose_of(before))
        self.assertIn("| `search/random/*` | 3.00 | 1.50 R | 10.0 × rocPRIM |", pages[0])
        self.assertIn("| `new/suite` | 7.00 |", pages[0])
        self.assertIn("| `cprim_search` | default | 1.50 R | `search/random/U8/10` |", pages[0])
        for plot in "headline", "key-length", "input-size":
            svg = ElementTree.parse(self.folder / f"plots/{plot}.svg")
            words = "".join(svg.getroot().itertext())
            self.assertIn(device.replace("\n", " "), words)
            self.assertIn("not measured", words)


if __name__ == "__main__":
    unittest.main()
