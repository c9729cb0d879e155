"""Assets and content joined into one page whose policy lets nothing else load or run."""

from base64 import b64encode
from hashlib import sha256
from importlib.resources import files
from typing import Any

from causemine.writers.jsonl import to_json


def asset(package: str, name: str) -> str:
    return (files(package) / "assets" / name).read_text(encoding="utf-8")


def report_page(content: dict[str, Any]) -> str:
    # With no "<" in it, no text can end the script element or open a comment inside it.
    data = to_json(content).decode().replace("<", "\\u003c")
    return page(
        "What causes what",
        body=f'<main id="report"></main>\n<script type="application/json" id="content">{data}</script>',
        script='showReport(byId("report"), JSON.parse(byId("content").textContent));',
    )


def page(title: str, *, body: str, script: str, style: str = "", connect: str = "'none'") -> str:
    """A page that can show a report: `script` may call showReport. The arguments are trusted markup and code."""
    style = asset(__package__, "report.css") + style
    script = "".join(asset(__package__, f"{name}.js") for name in ("report", "picture", "table")) + script
    policy = (
        f"default-src 'none'; script-src {_digest(script)}; style-src {_digest(style)}; connect-src {connect}; "
        "img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'"
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<link rel="icon" href="data:,">
<title>{title}</title>
<style>{style}</style>
</head>
<body>
<noscript>This page needs JavaScript. It loads nothing from elsewhere.</noscript>
{body}
{asset(__package__, "report.html")}
<script>{script}</script>
</body>
</html>
"""


def _digest(code: str) -> str:
    return f"'sha256-{b64encode(sha256(code.encode()).digest()).decode()}'"
