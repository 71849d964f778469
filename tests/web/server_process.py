"""The petard command as the tests' server runs it. Its first argument is a file's path."""

import random
import secrets  # noqa: F401 (Imported before the patch below, so that tokens stay random.)
import signal
import sys
import threading
import time
from pathlib import Path


def stop_when_told(flag):
    """Stop as if sent SIGTERM, which Windows cannot send, once the file exists."""
    while not flag.exists():
        time.sleep(0.05)
    signal.raise_signal(signal.SIGTERM)


if __name__ == "__main__":
    # Every new table gets the same seed, so that no test depends on luck.
    random.SystemRandom = lambda: random.Random(1)
    flag = Path(sys.argv.pop(1))
    if sys.platform == "win32":
        threading.Thread(target=stop_when_told, args=[flag], daemon=True).start()
    from petard.cli import main

    main()
