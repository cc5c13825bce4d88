"""Logins against a real authorization server, two users over real sockets, and the official clients' refreshes."""

import os

import pytest
from support import MCPRACE, ROOT, expand, free_port, program, rules, run, serving

ROBOT = ["--oauth", "client-credentials", "--oauth-client-id", "robot", "--oauth-secret-env", "SECRET"]


@pytest.fixture
def protected(tmp_path):
    """Gives a way to run mcprace against a server with 3 s tokens, a command that prints one, and a log of all."""
    port, issuer, log = free_port(), free_port(), tmp_path / "issued"
    browser = f"{program('curl')} --noproxy * -sL -c {tmp_path}/cookies"

    def race(*options, secret="robot-secret"):
        target = [
            "--url",
            f"http://127.0.0.1:{port}/mcp",
            "--suite",
            "mixed",
            "--revision",
            "2025-11-25",
            "--out",
            tmp_path / "out",
        ]
        return run(*MCPRACE, "run", *target, *options, env={**os.environ, "SECRET": secret, "BROWSER": browser})

    with log.open("w") as output, serving(port, "node", *expand("@real/protected.js"), port, issuer, 3, stdout=output):
        form = f"-d grant_type=client_credentials -d resource=http://127.0.0.1:{port}/mcp"
        yield race, f"curl --noproxy '*' -s -u robot:robot-secret {form} http://127.0.0.1:{issuer}/token", log


@pytest.mark.slow
@pytest.mark.parametrize("login", ["robot", "browser", "command"])
def test_a_run_outlasts_its_tokens_and_shows_none(protected, tmp_path, login):
    race, fetch, log = protected
    options = {"robot": ROBOT, "browser": ["--oauth", "browser"], "command": ["--token-command", fetch]}
    # The history that is kept has to be of the tool that shows the token.
    result = race(*options[login], "--tool", "whoami", "--seed", "1", "--time", "8s")
    grants = [line.split() for line in log.read_text().splitlines() if not line.startswith("oidc-provider")]

    assert result.returncode == 0, result.stdout
    assert len(grants) > 1
    assert [grant[0] for grant in grants[1:]] == ["refresh_token" if login == "browser" else "client_credentials"] * len(
        grants[1:]
    )
    written = result.stdout + "".join(file.read_text() for file in (tmp_path / "out").rglob("*.*"))
    assert "[withheld]" in written
    assert not [token for grant in grants for token in grant[1:] if token in written]


def test_a_wrong_secret_is_named_and_not_shown(protected):
    result = protected[0](*ROBOT, secret="not-the-secret")

    assert result.returncode == 2
    assert "invalid_client" in result.stdout
    assert "not-the-secret" not in result.stdout


@pytest.mark.slow
@pytest.mark.parametrize(("fix", "found"), [([], ["identity/crossed-reply"]), (["--fixed"], [])])
def test_a_global_user_crosses_replies(tmp_path, fix, found):
    options = [
        "--identity",
        "alice=ALICE",
        "--identity",
        "bob=BOB",
        "--url",
        "http://127.0.0.1:{port}/mcp",
        "--suite",
        "identity",
    ]
    server = ["node", ROOT / "examples/mail/server.js", "{port}", *fix]
    tokens = {**os.environ, "ALICE": "alice-token", "BOB": "bob-token"}
    result = run(*MCPRACE, "run", *options, "--fail-fast", "--out", tmp_path, "--", *server, env=tokens)

    assert rules(tmp_path) == found, result.stdout
    assert result.returncode == len(found)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("driver", "found"),
    [
        pytest.param(["node", "@drivers/typescript/client.js"], ["identity/double-refresh"], marks=pytest.mark.slow),
        (["@python:mcp==2.4.1", "@drivers/python/mcp2.py"], []),
    ],
)
def test_an_official_client_gets_a_verdict_on_parallel_refresh(tmp_path, driver, found):
    options = ["--transport", "http", "--suite", "identity", "--revision", "2025-11-25", "--fail-fast", "--out", tmp_path]
    result = run(*MCPRACE, "client", *options, "--", *(part for word in driver for part in expand(word)))

    assert rules(tmp_path) == found, result.stdout
    assert "not tested" not in result.stdout
