"""A server for tests/test_python_hook.py, with a check and an act on either side of each kind of wait."""

import asyncio
import collections
import json
import os
import sys
from concurrent.futures import ThreadPoolExecutor

claimed, log, background, owed, shared = set(), [], set(), collections.deque(), {}
lone_thread = ThreadPoolExecutor(1)


async def round_trip():
    writer = shared["writer"]
    owed.append(asyncio.get_running_loop().create_future())
    writer.write(b"a")
    await owed[-1]


async def own_connection():
    reader, writer = await asyncio.open_connection("127.0.0.1", shared["port"])
    writer.write(b"a")
    await reader.read(1)
    writer.close()


async def child():
    cat = await asyncio.create_subprocess_exec("cat", stdin=asyncio.subprocess.PIPE, stdout=asyncio.subprocess.PIPE)
    cat.stdin.write(b"a")
    await cat.stdout.read(1)
    await cat.communicate(b"b")


class Replies(asyncio.Protocol):
    def data_received(self, data):
        for _ in data:
            owed.popleft().set_result(None)


WAITS = {
    "tick": lambda: asyncio.sleep(0),
    "timer": lambda: asyncio.sleep(0.001),
    "thread": lambda: asyncio.to_thread(os.getpid),
    "lone_thread": lambda: asyncio.get_running_loop().run_in_executor(lone_thread, os.getpid),
    "gather": lambda: asyncio.gather(asyncio.sleep(0.001), asyncio.sleep(0)),
    "timeout": lambda: asyncio.wait_for(asyncio.sleep(0.001), 600),
    "socket": own_connection,
    "shared_socket": round_trip,
    "child": child,
}


async def pause(kind):
    await WAITS[kind]()  # helps


async def ping():
    pass


async def prepare(port):
    shared["port"] = port
    shared["writer"], _ = await asyncio.get_running_loop().create_connection(Replies, "127.0.0.1", port)
    shared["lock"] = asyncio.Lock()


async def claim(kind, key):
    if key in claimed:
        return False
    if kind:
        await pause(kind)  # waits
    claimed.add(key)  # goes on
    return True


async def claim_locked(kind, key):
    async with shared["lock"]:
        return await claim(kind, key)


async def claim_after_lock(kind, key):
    async with shared["lock"]:
        await round_trip()
    return await claim(kind, key)


async def claim_through_pool(key):
    """As a pool of connections does, it takes a lock before each round trip."""
    async with shared["lock"]:
        await round_trip()
    await own_connection()
    free = key not in claimed
    async with shared["lock"]:
        await round_trip()
    claimed.add(key)
    log.append(free)
    return len(log)


async def signal_after_lock(sets):
    async with shared["lock"]:
        await round_trip()
    if sets:
        return shared.pop("event", asyncio.Event()).set()
    return await shared.setdefault("event", asyncio.Event()).wait()


async def append(kind, entry):
    await (pause(kind) if isinstance(kind, str) else asyncio.sleep(kind / 1000))
    log.append(entry)


async def append_later(entry, millis):
    background.add(asyncio.create_task(append(millis, entry)))


async def take_log():
    return [log.pop(0) for _ in list(log)]


async def on_thread():
    return await asyncio.to_thread(lambda: len(log))


async def handed_back():
    return await (await asyncio.to_thread(lambda: on_loop(log)))


async def on_loop(items):
    return len(items)


async def answer(request):
    result = await globals()[request["name"]](*request["args"])
    print(json.dumps({"id": request["id"], "result": result}), flush=True)


async def main():
    reader = asyncio.StreamReader()
    await asyncio.get_running_loop().connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), sys.stdin)
    async for line in reader:
        background.add(asyncio.create_task(answer(json.loads(line))))


if __name__ == "__main__":
    asyncio.run(main())
