"""The server's process: its streams, its end, and all that it starts."""

import json
import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack
from pathlib import Path

import pytest
from mcp_wire import PATIENCE, STOCK, End, call, line_of, notice, refusal, request

# Answers `tools/list`, and then does with each call what the test adds.
SERVER = f"""
import json, os, signal, sys, time
for line in sys.stdin:
    message = json.loads(line)
    def answer(result):
        print(json.dumps({{"id": message["id"], "result": result}}), flush=True)
    if message["method"] == "tools/list":
        answer({{"tools": [{STOCK}]}})
    else:
"""
ANSWER = "answer({'structuredContent': {'left': 1}})"


def server_that(action):
    return [sys.executable, "-c", f"{SERVER}        {action}"]


@pytest.fixture
def spawn(program):
    with ExitStack() as stack:

        def run(*arguments, **streams):
            streams = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE} | streams
            process = stack.enter_context(subprocess.Popen([program, "mcp", *arguments], **streams))
            stack.callback(process.kill)
            return process, End(process.stdout, process.stdin)

        yield run


def ends_soon(process_id):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        try:
            if Path(f"/proc/{process_id}/stat").read_text().rpartition(") ")[2][0] == "Z":
                return True
        except OSError:
            return True
        time.sleep(0.01)
    return False


def test_the_servers_arguments_standard_error_and_status_are_passed_on(formfit):
    run = formfit("mcp", "--", "sh", "-c", 'echo "$1" >&2; exit 42', "sh", "--warn $HOME")
    assert (run.code, run.out, run.err) == (42, "", "--warn $HOME\n")


def test_a_server_that_cannot_be_run_is_named(formfit):
    run = formfit("mcp", "--", "no-such-server")
    assert (run.code, "cannot run no-such-server" in run.err) == (2, True)


def test_an_events_file_that_cannot_be_written_stops_the_start(formfit):
    run = formfit("mcp", "--events", "gone/events", "--", "echo", "started")
    assert (run.code, run.out, "gone/events" in run.err) == (2, "", True)


def test_a_crash_in_mid_call_looks_as_it_would_without_the_guard(spawn):
    crash = """os.write(1, b'{"id":1,"result":{"conte'); os.kill(os.getpid(), signal.SIGKILL)"""
    process, client = spawn(*server_that(crash))
    client.send(call(1, {"bin": 1}))
    assert client.line() == b'{"id":1,"result":{"conte'
    assert process.wait(PATIENCE) == -signal.SIGKILL


def test_a_crash_while_a_call_is_held_refuses_it(spawn):
    process, client = spawn("sh", "-c", "read line; exit 3")
    client.send(call(1, {"bin": 1}))
    assert "the server has stopped" in refusal(client.get())
    assert process.wait(PATIENCE) == 3


@pytest.mark.parametrize("name", ["TERM", "INT", "HUP", "USR1"])
def test_signals_reach_the_server(spawn, name):
    script = (
        f"import signal, sys; signal.signal(signal.SIG{name}, lambda *_: sys.exit(9));"
        "print(flush=True); input()"
    )
    number = signal.Signals[f"SIG{name}"]
    # Under nohup, or in the background of a script, the tests start with some ignored.
    process, client = spawn(
        sys.executable, "-c", script, preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)
    )
    client.line()
    process.send_signal(number)
    assert process.wait(PATIENCE) == 9


def test_a_slow_call_is_answered_after_the_clients_end_of_file(formfit):
    server = server_that(f"time.sleep(0.3); {ANSWER}; time.sleep(60)")
    run = formfit("mcp", "--grace", "0.05", *server, stdin=line_of(call(1, {"bin": 1})))
    assert run.record["result"] == {"structuredContent": {"left": 1}}
    assert run.code == -signal.SIGTERM


STUBBORN = "trap '' TERM; sleep 60 & echo $$ $!; wait"


@pytest.mark.parametrize("ending", ["end of file", "gone in mid-call", "SIGTERM", "SIGKILL"])
def test_no_child_is_left_behind(spawn, ending):
    process, client = spawn("--grace", "0.05", "sh", "-c", STUBBORN)
    children = client.line().split()
    if ending.startswith("SIG"):
        process.send_signal(signal.Signals[ending])
    elif ending == "end of file":
        process.stdin.close()
    else:
        client.send(request(1, "ping"))
        process.stdin.close()
        process.stdout.close()
    assert process.wait(PATIENCE) == -signal.SIGKILL
    assert [ends_soon(int(child)) for child in children] == [True, True]


def test_what_a_server_leaves_running_is_ended(formfit):
    run = formfit("mcp", "sh", "-c", "sleep 60 & echo $!; exit 5")
    assert run.code == 5
    assert ends_soon(run.record)


def test_the_end_of_the_servers_output_is_passed_on(spawn):
    process, client = spawn("sh", "-c", "exec >&-; cat >/dev/null")
    assert client.line() == b""
    process.stdin.close()
    assert process.wait(PATIENCE) == 0


def test_a_client_can_write_megabytes_before_it_reads(spawn):
    process, client = spawn("cat")
    sizes = [3_000_000, *[1000] * 2000, 3_000_000]
    sent = client.send(*(notice("x", n=n, text="x" * size) for n, size in enumerate(sizes)))
    assert process.communicate(timeout=PATIENCE)[0] == sent


def test_a_server_can_write_megabytes_before_it_reads(formfit, write):
    lines = line_of(notice("x", text="x" * 1000)) * 5000
    run = formfit("mcp", "sh", "-c", f"cat {write('lines', lines)}; wc -c", stdin=lines)
    assert run.out.encode() == lines + b"%d\n" % len(lines)


def test_one_socket_can_be_both_streams(spawn):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        process, _ = spawn("cat", stdin=theirs, stdout=theirs)
        ours.settimeout(PATIENCE)
        ours.sendall(b"{}\n")
        ours.shutdown(socket.SHUT_WR)
        assert (ours.recv(9), process.wait(PATIENCE)) == (b"{}\n", 0)
        assert os.get_blocking(theirs.fileno())


def test_an_unread_log_stops_no_call(spawn):
    process, client = spawn(*server_that(ANSWER), stderr=subprocess.PIPE)
    client.send(*(call(id, {}) for id in range(3000)))
    process.stdin.close()
    assert len(process.stdout.readlines()) == 3000


def test_memory_stays_flat(spawn, program):
    if b"__asan_init" in program.read_bytes():
        pytest.skip("the sanitizer keeps freed memory")
    process, client = spawn(*server_that(ANSWER), stderr=subprocess.DEVNULL)
    peaks = []
    for round in range(100):
        kinds = [{"bin": 1}, {"bin": "1"}, {}, {"bin": 2}]
        client.send(*(call(round * 1000 + n, kinds[n % 4]) for n in range(1000)))
        assert all("result" in json.loads(process.stdout.readline()) for _ in range(1000))
        status = Path(f"/proc/{process.pid}/status").read_text()
        peaks.append(int(status.partition("VmHWM:")[2].split()[0]))
    assert peaks[-1] - peaks[9] < 1024
