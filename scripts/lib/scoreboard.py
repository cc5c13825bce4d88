"""Turns one run of each server of fixtures/scoreboard.toml into reports/scoreboard.md, with a finding for each mark."""

import json
import re
import shutil
import sys
from pathlib import Path
from typing import Any

from lib.packages import ROOT

FOLDER = ROOT / "reports/scoreboard"
HEAD = """# Scoreboard

<!-- Written by scripts/corpus --scoreboard -->

One `mcprace run {time}--seed {seed}` of each server, {jobs} at a time on 2 cores. Each SDK serves one tool that
waits and echoes ([sources](../fixtures/real)); the Go ones are built with `-race`. A row covers the
revisions that it lists. An empty cell means that this run found nothing, not that nothing is there.

Each mark links to its finding. Once `scripts/corpus --scoreboard` has installed the servers, replay it from the checkout's
root with `scripts/mcprace replay --trust FILE`. `mcprace rules ID` explains a rule. Servers that store things have
[their own table](field.md), with how much of each was raced.

| Server | Transport | Revisions | Calls | Errors | Warnings |
|---|---|---|---|---|---|
"""
FIELD_HEAD = """# Published stateful servers

<!-- Written by scripts/corpus --field -->

Each is run with `--allow-writes`, no hints and no `--time`, several at a time on 2 shared cores, and with no network
([rows](../fixtures/field.toml)). What is expected is model-labelled, and so are the write tools, from their
source. Withheld tools count among them. A tool counts as raced only once it has met itself in every way that it owes.

| Server | Seed | Verdict | Seconds | Write tools | Worked | Raced | Pairs | Errors | Expected | Problem |
|---|---|---|---|---|---|---|---|---|---|---|
"""
FAULTS_HEAD = """
## The errors

A line is named where a hook held the call, so not for a crash or for a compiled server. An exit is expected by its rule
alone, so the SDK's crash on a cancellation can stand in for another.

| Server | Rule | Tools | Line |
|---|---|---|---|
"""


def slug(name: str, transport: str) -> str:
    return re.sub(r"[^a-z0-9.]+", "-", f"{name} {transport}".lower()).strip("-")


def keep(source: Path, name: str) -> str:
    """A copy with this machine's folders taken out."""
    text = source.read_text().replace(f"{ROOT}/", "./").replace(sys.base_prefix, "(python)").replace(str(Path.home()), "~")
    finding = {key: value for key, value in json.loads(text).items() if key not in ("seal", "history")}
    (FOLDER / name).mkdir(parents=True, exist_ok=True)
    (FOLDER / name / source.name).write_text(json.dumps(finding, separators=(",", ":")) + "\n")
    return f"[{finding['rule']}](scoreboard/{name}/{source.name})"


def row(name: str, transport: str, out: Path) -> str:
    if not (out / "report.json").exists():
        return f"| {name} | {transport} | | | could not be tested | |\n"
    report = json.loads((out / "report.json").read_text())

    def marks(severity: str) -> str:
        findings: list[dict[str, Any]] = [found for found in report["findings"] if found["severity"] == severity]
        return ", ".join(keep(out / found["file"], slug(name, transport)) for found in findings)

    errors = marks("error") or ("inconclusive" if report["verdict"] == "inconclusive" else "")
    revisions = ", ".join(report["revisions"])
    return f"| {name} | {transport} | {revisions} | {report['stats']['calls']} | {errors} | {marks('warning')} |\n"


def errors_in_words(name: str, transport: str, out: Path) -> str:
    report = out / "report.json"
    findings: list[dict[str, Any]] = json.loads(report.read_text())["findings"] if report.exists() else []
    return "".join(f"- {name}, {transport}: {found['summary']}\n" for found in findings if found["severity"] == "error")


def write(runs: list[tuple[str, str, Path]], time: str | None, seed: int, jobs: int) -> None:
    shutil.rmtree(FOLDER, ignore_errors=True)
    table = HEAD.format(time=f"--time {time} " if time else "", seed=seed, jobs=jobs)
    table += "".join(row(*run) for run in runs)
    FOLDER.with_suffix(".md").write_text(f"{table}\n## The errors\n\n" + "".join(errors_in_words(*run) for run in runs))


def write_tools(server: dict[str, Any], report: dict[str, Any]) -> tuple[int, int, int]:
    """All, worked and raced: of those that the row lists, or else by mcprace's own count."""
    if "writes" not in server:
        done = report["coverage"]
        return done["writeTools"], done["writeToolsWorked"], done["writeToolsRaced"]
    closed = [duty for duty in report["duties"] if 0 < duty["needed"] <= duty["done"]]
    worked = {duty["names"][0] for duty in closed if duty["kind"] == "WRITE"}
    raced = {tool for tool in worked if any(duty["names"] == [tool, tool] for duty in closed)}
    listed = set(server["writes"].split())

    def count(labels: set[str]) -> int:
        return len(listed & {label.partition(" (")[0] for label in labels})

    return len(listed), count(worked), count(raced)


def faults(server: dict[str, Any], out: Path) -> str:
    """A row for each error, with the line to fix where a hook has named one."""
    if not (out / "report.json").exists():
        return ""
    findings = json.loads((out / "report.json").read_text())["findings"]
    results = json.loads((out / "report.sarif").read_text())["runs"][0]["results"]
    rows = ""
    for found, result in zip(findings, results, strict=True):
        place = result["locations"][0]["physicalLocation"]
        file = re.split(r"(?:node_modules|site-packages)/", place["artifactLocation"]["uri"])
        line = f"`{file[-1]}:{place['region']['startLine']}`" if "message" in result["locations"][0] else ""
        cells = [server["server"], found["rule"], ", ".join(found["shrunkTools"]), line]
        rows += f"| {' | '.join(cells)} |\n" if found["severity"] == "error" else ""
    return rows


def write_field(runs: list[tuple[dict[str, Any], int, Path]]) -> None:
    lines = []
    totals: dict[bool, tuple[int, int]] = {}
    for server, seed, out in runs:
        cells = ["not tested", "", "", "", "", "", ""]
        if (out / "report.json").exists():
            report = json.loads((out / "report.json").read_text())
            done = report["coverage"]
            counts = write_tools(server, report)
            raced, writes = totals.get(server["expect"] == "unknown", (0, 0))
            totals[server["expect"] == "unknown"] = (raced + counts[2], writes + counts[0])
            cells = [
                report["verdict"],
                str(report["stats"]["millis"] // 1000),
                *map(str, counts),
                f"{done['pairsJudged']} of {done['pairsDue']}",
                ", ".join(sorted({found["rule"] for found in report["findings"] if found["severity"] == "error"})),
            ]
        problem = (out / "problem").read_text() if (out / "problem").exists() else ""
        lines.append(
            f"| {' | '.join([server['server'], str(seed), *cells, server['expect'].replace('|', ' or '), problem])} |\n"
        )
    total = "".join(
        f"\nWhere {'nothing' if unknown else 'something'} is expected, {raced} of {writes} write tools were raced: "
        f"{raced / max(1, writes):.0%}.\n"
        for unknown, (raced, writes) in totals.items()
    )
    errors = "".join(faults(server, out) for server, _, out in runs)
    (ROOT / "reports/field.md").write_text(FIELD_HEAD + "".join(lines) + total + FAULTS_HEAD + errors)
