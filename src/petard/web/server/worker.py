"""What a worker process runs. It imports little, because it is loaded at normal priority."""

import os
import pickle
import sys
from typing import Any

_NICENESS = 10


def run_at_low_priority(pickled_work: bytes) -> Any:
    """Lower this process's priority, and return the result of a function that the server pickled.

    Unpickling imports the odds code. In a new worker that is slow enough to delay the screens.
    """
    if sys.platform == "win32":
        from ctypes import windll, wintypes
        from subprocess import BELOW_NORMAL_PRIORITY_CLASS

        process = wintypes.HANDLE(windll.kernel32.GetCurrentProcess())
        windll.kernel32.SetPriorityClass(process, BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(max(0, _NICENESS - os.nice(0)))
    return pickle.loads(pickled_work)()
