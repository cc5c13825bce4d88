"""Loaded into a Python server by PYTHONPATH. While mcprace has a plan, the hook traces each call's steps, and holds the
first call at the point that the plan names. See docs/reference/hooks.md.
"""

import atexit
import os
import sys

from mcprace_hook import channel, files, loops, source, threads
from mcprace_hook.plan import connect

HERE = os.path.dirname(os.path.abspath(__file__))


def load_the_users_own() -> None:
    sys.path[:] = [entry for entry in sys.path if os.path.abspath(entry) != HERE]
    ours = sys.modules.pop(__name__)
    try:
        __import__(__name__)
    except ModuleNotFoundError as missing:
        if missing.name != __name__:
            raise
    finally:
        sys.modules.setdefault(__name__, ours)


connect()
# Under -W error, a socket that is left open would be reported on stderr.
atexit.register(channel.disconnect)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=connect)
if "MCPRACE_GUARD" in os.environ:
    __import__("mcprace_guard")
files.install()
threads.install()
loops.install()
if os.path.exists(os.path.join(HERE, "reset")):
    __import__("mcprace_fork").install(source.is_own)
load_the_users_own()
