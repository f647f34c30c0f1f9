"""Waiting for a condition, which is the only waiting that tests do."""

import time

# Generous, because it only costs time when a test is failing anyway.
PATIENCE = 60


def wait_until(condition, what=None, timeout=PATIENCE):
    """Polls until condition() is true, and returns its value."""
    __tracebackhide__ = True
    deadline = time.monotonic() + timeout
    pause = 0.05
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"waited {timeout} s for {what or 'a condition'}")
        time.sleep(pause)
        # Most conditions cost a process to judge, and what has taken long will take longer.
        pause = min(pause * 1.5, 0.4)
    return value
