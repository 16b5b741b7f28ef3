"""The child process that runs one reader: a pickled call on stdin, its result on stdout."""

import faulthandler
import gc
import pickle
import sys

from sayso.desktop.evidence.readers import Unreadable

_MEMORY_BYTES = 2 * 2**30


def main(seconds: float) -> None:
    # This watchdog needs neither the GIL nor a living parent.
    faulthandler.dump_traceback_later(seconds, exit=True)
    _limit_memory()
    gc.disable()  # this process is short-lived, and may make millions of objects
    function, arguments = pickle.load(sys.stdin.buffer)
    try:
        result = function(*arguments)
    except Unreadable as error:
        result = error
    except MemoryError:
        result = Unreadable("This file needs too much memory to read.")
    except Exception as error:  # not every exception survives pickling
        result = RuntimeError(f"{type(error).__name__}: {error}")
    pickle.dump(result, sys.stdout.buffer)


def _limit_memory() -> None:
    if sys.platform == "linux":
        import resource

        if resource.getrlimit(resource.RLIMIT_DATA)[1] == resource.RLIM_INFINITY:
            resource.setrlimit(resource.RLIMIT_DATA, (_MEMORY_BYTES, _MEMORY_BYTES))


if __name__ == "__main__":
    main(float(sys.argv[1]))
