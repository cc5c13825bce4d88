"""Correct servers that use HTTP's freedoms, private certificates and proxies."""

import base64

import pytest
from support import MCPRACE, ROOT, certify, free_port, rules, run, serving

SERVER = ["node", ROOT / "fixtures/real/network.js"]


def race(out, *mode, suites="mixed", timeout="1500ms", more=()):
    options = ["--suite", suites, "--revision", "2025-11-25", "--timeout", timeout, "--seed", 1, "--out", out, *more]
    return run(
        *MCPRACE, "run", *options, "--url", "http://127.0.0.1:{port}/mcp", "--", *SERVER, mode[0], "{port}", *mode[1:]
    )


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["retries 2500", "closes-get", "cuts-post", "redirects", "limits"])
def test_a_correct_server_passes(mode, tmp_path):
    result = race(tmp_path, *mode.split())
    assert (result.returncode, rules(tmp_path)) == (0, []), result.stdout


@pytest.mark.slow
@pytest.mark.parametrize("mode", ["retries 15000", "limits"])
def test_a_long_wait_is_no_fault_in_any_suite(mode, tmp_path):
    result = race(tmp_path, *mode.split(), suites="mixed,ids,cancel,isolation,disconnects", timeout="10s")
    # JSON.parse does round large ids.
    assert (result.returncode, rules(tmp_path)) == (0, ["reply/large-id"]), result.stdout


@pytest.mark.slow
def test_a_redirect_to_another_origin_is_not_followed(tmp_path):
    port, log = free_port(), tmp_path / "log"
    with serving(port, *SERVER, "proxy", port, log):
        result = race(tmp_path / "out", "redirects", f"http://127.0.0.1:{port}/mcp")
    assert (result.returncode, "redirect to" in result.stdout, log.exists()) == (2, True, False), result.stdout


@pytest.mark.slow
def test_a_private_ca_and_a_proxy(tmp_path):
    plain, secure, proxy, log = free_port(), free_port(), free_port(), tmp_path / "log"
    trust = ["--ca-file", certify(tmp_path)]
    through = ["--proxy", f"http://ada:pass-1234@127.0.0.1:{proxy}"]
    with (
        serving(plain, *SERVER, "plain", plain),
        serving(secure, *SERVER, "tls", secure, tmp_path),
        serving(proxy, *SERVER, "proxy", proxy, log),
    ):
        untrusted = run(*MCPRACE, "plan", "--url", f"https://127.0.0.1:{secure}/mcp")
        for url in (f"https://127.0.0.1:{secure}/mcp", f"http://127.0.0.1:{plain}/mcp"):
            result = run(*MCPRACE, "plan", *trust, *through, "--url", url)
            assert result.returncode == 0, result.stdout

    assert (untrusted.returncode, "--ca-file" in untrusted.stdout) == (2, True), untrusted.stdout
    login = "Basic " + base64.b64encode(b"ada:pass-1234").decode()
    assert {f"CONNECT {login}", f"POST {login}"} <= set(log.read_text().splitlines())


@pytest.mark.slow
def test_a_stream_that_keeps_closing_hides_no_lost_reply(tmp_path):
    result = race(tmp_path, "loses-replies", timeout="2s", more=["--fail-fast", "--time", "60s"])
    assert "liveness/lost-reply" in rules(tmp_path), result.stdout
