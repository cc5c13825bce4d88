"""Gateways, between mcprace and a backend of its own."""

import pytest
from support import MCPRACE, ROOT, expand, rules, run

GATEWAY = ["--", "node", ROOT / "examples/gateway/gateway.js", "{backend:command}"]
LOOK_UPS = ["--tool", "look_up", "--tool", "look_up_slowly"]
slow = pytest.mark.slow


def race(out, *words):
    return run(*MCPRACE, "run", "--seed", 1, "--out", out, *words)


@pytest.mark.parametrize(
    ("fault", "suite", "rule", "said"),
    [
        pytest.param("crosses", "mixed", "reply/wrong-caller", "The gateway crossed two messages", marks=slow),
        pytest.param("drops", "mixed", "liveness/lost-reply", "The gateway dropped the reply", marks=slow),
        pytest.param("reorders", "isolation", "session/progress-order", "The gateway reordered", marks=slow),
        ("repeats", "mixed", "gateway/repeated-call", "the gateway passed it on 2 times"),
        ("loses-cancel", "cancel", "gateway/lost-cancellation", "the gateway never passed that on"),
    ],
)
def test_a_finding_says_what_the_gateway_did(tmp_path, fault, suite, rule, said):
    result = race(tmp_path, "--suite", suite, *LOOK_UPS, "--timeout", "3s", *GATEWAY, fault)

    assert rule in rules(tmp_path), result.stdout
    assert said in " ".join(result.stdout.split())


@pytest.mark.parametrize("scope", [["--suite", "mixed,cancel", *LOOK_UPS], pytest.param(["--allow-writes"], marks=slow)])
def test_the_twin_passes(tmp_path, scope):
    result = race(tmp_path, *scope, *GATEWAY)

    assert result.returncode == 0, result.stdout
    assert set(rules(tmp_path)) <= {"reply/large-id", "liveness/dropped-at-end-of-input", "liveness/untidy-exit"}


@slow
@pytest.mark.parametrize(("sdk", "said"), [("1.25.3", "to every client"), ("1.32.3", "Already connected")])
def test_a_published_gateway_mixes_up_its_clients_or_dies_of_the_second(tmp_path, sdk, said):
    program = expand(f"@node:supergateway@2.1.0,@modelcontextprotocol/sdk@{sdk}:supergateway")
    gateway = [*program, "--stdio", "{backend:command}", "--port", "{port}"]
    result = race(tmp_path, "--fail-fast", "--url", "http://127.0.0.1:{port}/sse", "--", *gateway)

    assert result.returncode == 1, result.stdout
    assert said in " ".join(result.stdout.split())
