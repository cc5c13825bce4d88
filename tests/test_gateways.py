"""Gateways, between mcprace and a backend of its own."""

import pytest
from support import MCPRACE, ROOT, expand, rules, run

GATEWAY = ["--", "node", ROOT / "examples/gateway/gateway.js", "{backend:command}"]
slow = pytest.mark.slow


def race(out, *words):
    return run(*MCPRACE, "run", "--seed", 1, "--out", out, *words)


@pytest.mark.parametrize(
    ("fault", "suite", "rule", "said"),
    [
        pytest.param("crosses", "mixed", "reply/wrong-caller", "The gateway crossed two messages", marks=slow),
        pytest.param("drops", "mixed", "liveness/lost-reply", "The gateway dropped the reply", marks=slow),
        pytest.param("reorders", "mixed", "session/progress-order", "The gateway reordered", marks=slow),
        ("repeats", "mixed", "gateway/repeated-call", "the gateway passed it on 2 times"),
        ("loses-cancel", "cancel", "gateway/lost-cancellation", "the gateway never passed that on"),
    ],
)
def test_a_finding_says_what_the_gateway_did(tmp_path, fault, suite, rule, said):
    result = race(tmp_path, "--suite", suite, "--tool", "look_up*", "--timeout", "3s", *GATEWAY, fault)

    assert rule in rules(tmp_path), result.stdout
    assert said in " ".join(result.stdout.split())


@pytest.mark.parametrize("scope", [["--suite", "mixed,cancel", "--tool", "look_up*"], pytest.param(["--allow-writes"], marks=slow)])
def test_the_twin_passes(tmp_path, scope):
    result = race(tmp_path, *scope, *GATEWAY)

    assert result.returncode == 0, result.stdout
    assert set(rules(tmp_path)) <= {"reply/large-id", "liveness/dropped-at-end-of-input", "liveness/untidy-exit"}


@slow
def test_a_published_gateway_sends_a_reply_to_every_client(tmp_path):
    gateway = [*expand("@node:supergateway@2.1.0:supergateway"), "--stdio", "{backend:command}", "--port", "{port}"]
    result = race(tmp_path, "--fail-fast", "--url", "http://127.0.0.1:{port}/sse", "--", *gateway)

    assert result.returncode == 1, result.stdout
    assert "to every client" in " ".join(result.stdout.split())
