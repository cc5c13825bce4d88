"""A server that wraps a REST API, behind the relay."""

import pytest
from hook_driver import line_with
from support import MCPRACE, ROOT, free_port, rules, run, serving

CONTACTS = ROOT / "examples/contacts"
TRACKER = ROOT / "examples/tracker"


@pytest.fixture
def race(tmp_path):
    port = free_port()
    options = [
        "--allow-writes",
        "--upstream",
        f"api=http://127.0.0.1:{port}",
        "--env",
        "API_URL={upstream:api}",
        "--fail-fast",
    ]
    with serving(port, "node", TRACKER / "api.js", port):
        yield lambda suite, *fixes: run(
            *MCPRACE,
            "run",
            *options,
            "--suite",
            suite,
            "--seed",
            1,
            "--out",
            tmp_path,
            "--",
            "node",
            TRACKER / "server.js",
            *fixes,
        )


def test_a_get_and_a_put_lose_an_update(race, tmp_path):
    result = race("state")

    assert rules(tmp_path)[0].startswith("state/"), result.stdout
    assert "Source: " in result.stdout
    assert run(*MCPRACE, "replay", tmp_path, "--times", 3).returncode == 1


def test_a_refresh_token_is_spent_twice(race, tmp_path):
    result = race("identity")

    assert rules(tmp_path) == ["identity/double-refresh"], result.stdout
    assert result.returncode == 1


def test_the_twin_is_clean(race, tmp_path):
    result = race("state,identity", "--lock-issues", "--share-refresh")

    assert result.returncode == 0, result.stdout
    assert rules(tmp_path) == []
    assert "no refresh token was seen" not in " ".join(result.stdout.split())


def test_a_double_that_is_not_running_is_named(tmp_path):
    options = ["--upstream", f"api=http://127.0.0.1:{free_port()}", "--env", "API_URL={upstream:api}", "--out", tmp_path]

    assert "Start your test double" in run(*MCPRACE, "run", *options, "--", "true").stdout


def contacts(out, *words, limits=()):
    options = ["--upstream", f"api={CONTACTS / 'openapi.yaml'}", "--env", "API_URL={upstream:api}", "--out", out]
    race = ["run", "--allow-writes", "--suite", "state", "--seed", 1, *limits]
    return run(*MCPRACE, *race, *options, "--", "node", CONTACTS / "server.js", *words)


def test_a_description_alone_shows_a_search_that_creates_twice(tmp_path):
    result = contacts(tmp_path, limits=["--fail-fast", "--skip-tool", "add_tag"])

    assert rules(tmp_path) == ["state/duplicate"], result.stdout
    assert f"server.js:{line_with(CONTACTS / 'server.js', '// creates')}" in result.stdout


@pytest.mark.slow
def test_a_description_alone_shows_both_races(tmp_path):
    result = contacts(tmp_path)

    assert sorted(rules(tmp_path)) == ["state/duplicate", "state/lost-update"], result.stdout
    assert all(f"server.js:{line_with(CONTACTS / 'server.js', end)}" in result.stdout for end in ("// gets", "// creates"))


@pytest.mark.slow
def test_the_twin_of_a_description_passes(tmp_path):
    result = contacts(tmp_path, "if-match", "lock")

    assert (result.returncode, rules(tmp_path)) == (0, []), result.stdout


@pytest.mark.slow
def test_an_operation_that_is_not_modelled_is_a_gap_and_no_finding(tmp_path):
    result = contacts(tmp_path, "lock", "verify")

    assert (result.returncode, rules(tmp_path)) == (3, []), result.stdout
    assert "operation POST /contacts/{contactId}/verification" in result.stdout
