"""The manual's length, its links, and its snippets for the shell and for CMake."""

import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import pytest

ROOT = Path(__file__).resolve().parents[2]
DOCS = ROOT / "docs"
README = ROOT / "README.md"
USER_PAGES = [README, *sorted(set(DOCS.glob("*.md")) - {DOCS / "design.md"})]
MOST_WORDS = 12_000
# python/tests has the snippets of these.
PYTHON_PAGES = {DOCS / "python.md", DOCS / "dask.md"}
# They install software, or are this suite.
NOT_RUN = [
    "scripts/demo",
    "scripts/test",
    "cmake -B build -DCPRIM_BUILD_TESTS=OFF -DCPRIM_BUILD_BENCH=OFF",
    "cmake --build build -j && sudo cmake --install build && sudo ldconfig",
]
FENCED = re.compile(r"^```(.*)\n((?:.*\n)*?)```$", re.MULTILINE)


class Snippet(NamedTuple):
    page: Path
    fence: str
    text: str


def read(path: Path) -> str:
    return path.read_text(encoding="utf-8")


def snippets(fence: str) -> list[Snippet]:
    """Those whose fence fits a regular expression. There must be some."""
    found = [
        Snippet(page, *block)
        for page in USER_PAGES
        if page not in PYTHON_PAGES
        for block in FENCED.findall(read(page))
        if re.fullmatch(fence, block[0])
    ]
    assert found, f"No snippet is fenced as {fence}."
    return found


def anchors(page: Path) -> set[str]:
    """As GitHub makes them from the headings."""
    headings = re.findall(r"^#+ (.*)", FENCED.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def relative_links(page: Path) -> Iterator[str]:
    prose = re.sub(r"`[^`\n]*`", "", FENCED.sub("", read(page)))
    return (link for link in re.findall(r"\]\(([^)]*)\)", prose) if "://" not in link)


def resolves(page: Path, link: str) -> bool:
    path, _, anchor = link.partition("#")
    target = page.parent / path if path else page
    return target.exists() and (not anchor or anchor in anchors(target))


def shell(command: str) -> str:
    """What it prints, on both streams."""
    ended = subprocess.run(
        ["bash", "-c", command],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        check=False,
    )
    assert ended.returncode in (0, 1), ended.stdout  # 1 is an answer: no match, or an ill device
    return ended.stdout


def run_console(snippet: Snippet) -> None:
    before, *steps = re.split(r"^\$ ", snippet.text, flags=re.MULTILINE)
    assert before == ""
    for step in steps:
        command, _, shown = step.partition("\n")
        printed = shell(command)
        pattern = ".*".join(map(re.escape, shown.split("...")))
        assert re.fullmatch(pattern, printed), f"{snippet.page.name}: {command}\n{printed}"


@pytest.fixture(autouse=True)
def _in_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


class TestPages:
    def test_a_user_needs_few_words(self) -> None:
        words = {page.name: len(read(page).split()) for page in USER_PAGES}
        assert sum(words.values()) <= MOST_WORDS, str(words)

    def test_every_link_resolves(self) -> None:
        pages = [*ROOT.glob("*.md"), *DOCS.rglob("*.md")]
        links = [(page, link) for page in pages for link in relative_links(page)]
        assert links
        assert [f"{page}: {link}" for page, link in links if not resolves(page, link)] == []

    def test_the_guide_lists_every_primitive(self) -> None:
        headers = "".join(map(read, ROOT.glob("include/cprim/*.h")))
        calls = re.findall(r"^cprim_status (\w+)\([^;]*\*options\b", headers, re.MULTILINE)
        assert "cprim_sort" in calls
        guide = read(DOCS / "guide.md")
        assert [call for call in calls if f"`{call}`" not in guide] == []

    def test_every_snippet_of_c_is_in_a_test(self) -> None:
        tests = "".join(map(read, Path(__file__).parent.glob("snippets.*")))
        names = [snippet.fence.split()[1] for snippet in snippets(r"(c|cpp) \w+")]
        assert sorted(names) == sorted(set(re.findall(r'#include "(\w+)\.inc"', tests)))

    def test_the_readme_shows_the_first_pipeline(self) -> None:
        shown = [(snippet.page, snippet.text) for snippet in snippets("c")]
        assert shown == [(README, read(ROOT / "examples/first_pipeline.c"))]

    def test_every_other_snippet_is_run_or_known(self) -> None:
        not_run = []
        for page, fence, text in snippets(r"(?!(c|c \w+|cpp \w+|console|cmake|text)$).*"):
            if fence == "sh":
                not_run += [line.partition("#")[0].strip() for line in text.splitlines()]
            else:
                assert (page, fence) == (README, "pycon")
        assert not_run == NOT_RUN


class TestCommands:
    @pytest.fixture(autouse=True)
    def _program_on_path(self, monkeypatch: pytest.MonkeyPatch) -> None:
        monkeypatch.setenv("PATH", str(Path(os.environ["CPRIM_PROGRAM"]).parent), prepend=":")

    def test_each_prints_what_the_manual_shows(self) -> None:
        on_host = os.environ["CPRIM_PLATFORM"] == "host"
        for snippet in snippets("console"):
            if snippet.page != README and (on_host or "CPRIM_HOST_" not in snippet.text):
                run_console(snippet)

    def test_each_synopsis_is_the_programs_own(self) -> None:
        for snippet in snippets("text"):
            usage = shell(f"cprim {snippet.page.stem} --help")
            for line in snippet.text.splitlines():
                assert f" {line}\n" in usage

    def test_the_manual_names_every_option(self) -> None:
        for command, page in ("find", "find.md"), ("grep", "grep.md"), ("check", "health.md"):
            options = set(re.findall(r" (--\w[\w-]*)", shell(f"cprim {command} --help")))
            assert "--device" in options
            assert options <= set(re.findall(r"--\w[\w-]*", read(DOCS / page)))


class TestLinking:
    @pytest.fixture(autouse=True)
    def _installed(self, tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
        prefix = tmp_path / "prefix"
        install = ["cmake", "--install", os.environ["CPRIM_BUILD"], "--prefix", str(prefix)]
        subprocess.run(install, check=True)
        libraries = next(prefix.rglob("libcprim.so")).parent
        monkeypatch.setenv("CMAKE_PREFIX_PATH", str(prefix))
        monkeypatch.setenv("PKG_CONFIG_PATH", str(libraries / "pkgconfig"))
        monkeypatch.setenv("LD_LIBRARY_PATH", str(libraries))

    def test_with_pkg_config(self) -> None:
        Path("examples").symlink_to(ROOT / "examples")
        (in_readme,) = [snippet for snippet in snippets("console") if snippet.page == README]
        run_console(in_readme)

    def test_with_cmake(self) -> None:
        (project,) = snippets("cmake")
        opening = "cmake_minimum_required(VERSION 3.22)\nproject(app C)\n"
        Path("CMakeLists.txt").write_text(opening + project.text, encoding="utf-8")
        shutil.copy(ROOT / "examples/first_pipeline.c", "app.c")
        assert "7, then 3" in shell("cmake -G Ninja -B build && cmake --build build && build/app")
