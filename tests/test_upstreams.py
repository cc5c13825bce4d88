"""A server that wraps a REST API, behind the relay."""

import pytest
from support import MCPRACE, ROOT, free_port, rules, run, serving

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
    assert "read /issues/" in result.stdout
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
