"""The search for calls that work."""

import json

import pytest
from support import MCPRACE, ROOT, expand, rules, run


def test_each_write_gets_the_text_the_keys_or_the_choice_that_it_wants(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/pages.js", stderr=None)

    tools = json.loads(result.stdout)["tools"]
    assert [(tool["status"], tool["writes"]) for tool in tools] == [("done", True)] * 6, result.stdout


def race_ordered_tasks(out, *fault):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--fail-fast", "--seed", 1, "--out", out]
    return run(*MCPRACE, "run", *options, "--", "node", ROOT / "fixtures/real/ordered-tasks.js", *fault)


def test_a_task_that_is_started_twice_is_found(tmp_path):
    result = race_ordered_tasks(tmp_path, "twice")

    assert [rule.split("/")[0] for rule in rules(tmp_path)] == ["state"], result.stdout
    assert "start_task" in result.stdout


def test_writes_that_earlier_records_stand_in_the_way_of_are_raced(tmp_path):
    result = race_ordered_tasks(tmp_path)

    assert result.returncode == 0, result.stdout
    assert "raced 3 of 3 write tools" in " ".join(result.stdout.split())


@pytest.mark.parametrize(("lock", "code"), [("locked", 0), ("unlocked", 1)])
def test_a_write_that_says_how_long_it_was_held_has_worked(tmp_path, lock, code):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--fail-fast", "--seed", 2, "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", ROOT / "fixtures/real/timed.js", lock)

    assert result.returncode == code, result.stdout
    assert ("state/lost-update" in rules(tmp_path)) == (lock == "unlocked")


def test_the_call_to_mend_is_not_one_that_was_padded(tmp_path):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", ROOT / "fixtures/real/keeps-nothing.js")

    assert "{tool: save_note, arguments:" in result.stdout
    assert "w" * 100 not in result.stdout


def test_a_write_that_only_needs_another_first_takes_no_word_of_its_reply(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/board.js", stderr=None)

    example = next(tool["example"] for tool in json.loads(result.stdout)["tools"] if tool["tool"] == "add_task")
    assert [(call["tool"], call["arguments"]) for call in example] == [
        ("open_board", {}),
        ("add_task", {"title": "{marker:m1}"}),
    ]


def test_a_write_that_politely_does_nothing_alone_gets_the_call_that_it_needs(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/workspace.js", stderr=None)

    example = next(tool["example"] for tool in json.loads(result.stdout)["tools"] if tool["tool"] == "add_note")
    assert [call["tool"] for call in example] == ["open_workspace", "add_note"]


def test_many_tools_get_only_the_calls_that_they_need_and_a_read_that_opens_is_not_looked_through(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/decks.js", stderr=None)

    examples = {tool["tool"]: tool["example"] for tool in json.loads(result.stdout)["tools"]}
    assert [call["tool"] for call in examples["add_video"]] == ["create_deck", "switch_deck", "add_video"]
    assert examples["add_video"][-1]["arguments"]["caption"].startswith("{marker:")
    assert "add_video" in [call["tool"] for call in examples["update_video"]]
    readers = json.loads((tmp_path / "mcprace-model.json").read_text())["model"]["readers"]
    assert {reader["params"].get("name") for reader in readers} - {None} == {"get_deck", "list_decks", "list_shapes"}


def test_a_quota_is_learned_though_refusals_are_slow(tmp_path):
    options = ["--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/seats.js")

    writers = json.loads((tmp_path / "mcprace-model.json").read_text())["model"]["writers"]
    assert any("SCARCE" in writer["traits"] for writer in writers)


def test_the_first_races_have_an_unmarked_read_to_show_a_lost_write(tmp_path):
    options = ["--allow-writes", "--env", "MEMORY_FILE_PATH={dir}/memory.jsonl", "--fail-fast", "--seed", 1]
    server = ["node", *expand("@npm/memory-2025.4.25/dist/index.js")]
    result = run(*MCPRACE, "run", *options, "--suite", "state", "--out", tmp_path, "--", *server)

    assert rules(tmp_path) == ["state/lost-update"], result.stdout


@pytest.mark.parametrize("server", [["node", "@real/quiet-refusals.js"], ["@python:mcp==2.4.1", "@real/quiet-refusals.py"]])
def test_the_hook_tells_what_a_refusal_does_not_and_no_secret(tmp_path, server):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--env", "SEAL=walrus", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", *(part for word in server for part in expand(word)), stderr=None)

    gaps = [tool["tool"] for tool in json.loads(result.stdout)["tools"] if tool["status"] != "done"]
    assert gaps == ["add_signature"], result.stdout


def test_a_nested_field_a_longer_list_and_a_chain_of_two_calls_are_found(tmp_path):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", ROOT / "fixtures/real/slides.js")

    assert result.returncode == 0, result.stdout
    assert "raced 4 of 4 write tools" in " ".join(result.stdout.split())


def test_names_are_passed_down_a_chain_and_a_validator_gives_the_fields(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/shelves.js", stderr=None)

    writes = [tool["tool"] for tool in json.loads(result.stdout)["tools"] if tool["status"] == "done" and tool["writes"]]
    assert writes == ["add_book", "add_sign", "create_room", "create_shelf"], result.stdout


@pytest.mark.parametrize(("code", "gaps"), [("WINTER-7Q4X", []), ("a slip", ["seal"])])
def test_an_example_follows_those_before_it_and_closes_no_gap_by_being_refused(code, gaps, tmp_path):
    examples = [
        {"tool": "unlock"},
        {"tool": "add_item", "arguments": {"name": "{marker:a}", "code": code}},
        {"tool": "seal", "arguments": {"name": "{marker:a}"}},
    ]
    (tmp_path / "mcprace.yaml").write_text(json.dumps({"examples": examples}))
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/vault.js", stderr=None, cwd=tmp_path)

    learned = json.loads(result.stdout)
    assert [gap["tool"] for gap in learned["gaps"]] == gaps, result.stdout
    assert next(tool["writes"] for tool in learned["tools"] if tool["tool"] == "seal"), result.stdout


@pytest.mark.parametrize("seed", [1, 2])
def test_no_call_is_kept_that_worked_by_accident(seed, tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", seed, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/layouts.js", stderr=None)

    learned = json.loads(result.stdout)
    examples = {tool["tool"]: tool["example"] for tool in learned["tools"]}
    assert [(gap["tool"], gap["reply"].split()[0]) for gap in learned["gaps"]] == [("swap_text", "error")], result.stdout
    assert [[call["tool"] for call in examples[tool]] for tool in ("insert_line", "fill_table", "finish_card")] == [
        ["insert_line"],
        ["add_table", "fill_table"],
        ["add_card", "finish_card"],
    ]


def test_an_update_an_unlinking_and_values_that_only_reads_name_are_found_among_many_tools(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/backlog.js", stderr=None)

    tools = json.loads(result.stdout)["tools"]
    assert [tool["status"] for tool in tools] == ["done"] * 21, result.stdout


def test_one_optional_key_is_linked_and_a_move_gets_two_places(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/settings.js", stderr=None)

    tools = json.loads(result.stdout)["tools"]
    assert [tool["tool"] for tool in tools if tool["status"] != "done"] == ["restore_backup"], result.stdout


@pytest.mark.parametrize(("mode", "expected"), [("racy", ["state/lost-update"]), ("correct", [])])
def test_a_kind_from_the_description_is_raced_and_a_log_of_calls_is_no_finding(mode, expected, tmp_path):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "run", *options, "--", "node", ROOT / "fixtures/real/cards.js", mode)

    findings = json.loads((tmp_path / "report.json").read_text())["findings"]
    assert [finding["rule"] for finding in findings if "crash/" not in finding["rule"]] == expected, result.stdout
    assert "raced 2 of 2 write tools" in " ".join(result.stdout.split())


def test_a_write_that_is_learned_again_still_gets_the_records_that_it_needs(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1]
    learn = ["learn", *options, "--", "node", ROOT / "fixtures/real/inbox.js"]
    assert run(*MCPRACE, *learn, cwd=tmp_path).returncode == 0
    (tmp_path / "mcprace.yaml").write_text("examples: [{tool: clear_notes, arguments: {}}]")
    again = json.loads(run(*MCPRACE, *learn, cwd=tmp_path, stderr=None).stdout)

    assert "learned again: clear_notes." in again["notes"][0]
    assert again["gaps"] == []


def test_a_write_that_is_refused_in_its_races_has_its_attempt_and_the_whole_reply(tmp_path):
    options = ["--allow-writes", "--cwd", "{dir}", "--suite", "state", "--skip-tool", "clear_notes", "--seed", 1]
    result = run(*MCPRACE, "run", *options, "--out", tmp_path, "--", "node", ROOT / "fixtures/real/inbox.js", "shy")

    assert result.returncode == 3, result.stdout
    [gap] = json.loads((tmp_path / "report.json").read_text())["coverage"]["gaps"]
    assert (gap["id"], gap["attempt"][-1]["tool"]) == ("pairs save_note", "save_note")
    assert "Save one note at a time." in gap["reply"]


def test_an_example_may_name_what_the_second_of_two_like_examples_made(tmp_path):
    rooms = [{"tool": "create_room", "arguments": {"name": name}} for name in ("{marker:a}", "{marker:b}")]
    shelf = {"tool": "create_shelf", "arguments": {"room": "{marker:b}", "name": "top"}}
    (tmp_path / "mcprace.yaml").write_text(json.dumps({"examples": [*rooms, shelf]}))
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--skip-tool", "add_book", "--seed", 1]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/shelves.js", stderr=None, cwd=tmp_path)

    assert result.returncode == 0, result.stdout
    assert "was not used as an example" not in result.stdout


def test_a_sample_that_a_call_names_is_not_among_its_changes():
    call = ["call", "--json", "save_note", '{"note":"{dir}/mcprace-sample.txt"}', "--allow-writes", "--cwd", "{dir}"]
    result = run(*MCPRACE, *call, "--", "node", ROOT / "fixtures/real/inbox.js", stderr=None)

    assert [change["what"] for change in json.loads(result.stdout)["changes"]] == ["list_notes"]


@pytest.mark.parametrize(("mode", "gaps"), [("refuses", ["tool resolve_conflict"]), ("works", [])])
def test_a_refusal_that_sets_up_a_store_is_no_write(mode, gaps, tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--seed", 1]
    server = ["node", ROOT / "fixtures/real/lazy-store.js", mode]
    result = run(*MCPRACE, "learn", *options, "--", *server, stderr=None, cwd=tmp_path)

    assert [gap["id"] for gap in json.loads(result.stdout)["gaps"]] == gaps


def test_a_named_tool_an_address_another_kind_of_file_an_example_and_a_glob_are_found(tmp_path):
    options = ["--json", "--allow-writes", "--cwd", "{dir}", "--allow-tool", "add_source", "--seed", 1, "--out", tmp_path]
    result = run(*MCPRACE, "learn", *options, "--", "node", ROOT / "fixtures/real/imports.js", stderr=None)

    tools = json.loads(result.stdout)["tools"]
    assert [(tool["status"], tool["writes"]) for tool in tools] == [("done", True)] * 4 + [("done", False), ("done", True)]
