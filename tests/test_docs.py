"""The manual's examples run as they are written, in a folder that holds a copy of examples/."""

import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
FENCE = re.compile(r"^```(\w*)\n(.*?)^```", re.MULTILINE | re.DOTALL)
QUICK_COMMAND = re.compile(r"(?:echo .*\| )?(?:\S*/)?(causemine (?:extract|detect|graph|report|corpus) .*)")


def blocks(page, *languages):
    return [code for language, code in FENCE.findall(page.read_text(encoding="utf-8")) if language in languages]


def commands(page):
    """A page's commands on examples/, on piped text, and on what those wrote. The rest need the reader's own files."""
    at_hand = {"-"}
    for line in "".join(blocks(page, "", "console", "sh", "bash")).replace("\\\n", "").splitlines():
        if match := QUICK_COMMAND.fullmatch(line.removeprefix("$ ")):
            words = shlex.split(match[1], comments=True)
            if words[2].startswith("examples/") or words[2] in at_hand:
                at_hand.update(words[place + 1] for place, word in enumerate(words) if word == "-o")
                yield re.sub(r"\S*/causemine ", "causemine ", match[0], count=1)


def pages_with(examples):
    return pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=lambda page: page.name)


@pytest.fixture
def run(tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")

    def run(*line):
        environment = os.environ | {"PYTHON": sys.executable}
        result = subprocess.run(line, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
        assert result.returncode == 0, f"{line[-1]}\n{result.stderr}"
        return result

    return run


@pages_with(lambda page: blocks(page, "python"))
def test_python_examples(page, run, tmp_path):
    (tmp_path / "corpus").mkdir()  # the input of the datatrove pipeline
    (tmp_path / "corpus/texts.jsonl").write_text('{"text": "Sales fell because the port closed."}\n')
    (tmp_path / "example.py").write_text("\n".join(blocks(page, "python")), encoding="utf-8")
    run(sys.executable, "example.py")


@pages_with(lambda page: list(commands(page)))
def test_shell_examples(page, run):
    for line in commands(page):
        result = run("bash", "-o", "pipefail", "-c", f'causemine() {{ "$PYTHON" -m causemine "$@"; }}; {line}')
        assert not re.search(r"(?m)(?:^|; )0 (?:findings|of|kept)", result.stderr), f"{line} finds nothing"


@pytest.mark.parametrize("name", ["analyst", "researcher", "engineer", "graph"])
def test_a_walk_through_is_run_to_its_end(name):
    page = ROOT / f"docs/{name}.md"
    assert list(commands(page)) == re.findall(r"(?m)^(?:\$ )?(causemine .*)", "".join(blocks(page, "", "console")))


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for name, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8")):
        target = page.parent / name if name else page
        assert target.exists(), name
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text(encoding="utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", heading).replace(" ", "-") for heading in headings], name
