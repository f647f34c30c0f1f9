"""sermoctl as a person sees it."""

import os
import re
import select
import subprocess
import termios

from waiting import PATIENCE

COLOUR = re.compile(r"\x1b\[[0-9;]*m")


class Terminal:
    """sermoctl in the host, with a pseudo-terminal as its controlling terminal."""

    def __init__(self, host, *arguments, user=None, columns=100, **environment):
        self.master, slave = os.openpty()
        termios.tcsetwinsize(slave, (24, columns))
        variables = [f"{name}={value}" for name, value in {"TERM": "xterm", **environment}.items()]
        argv = host.command_line("setsid", "-cw", "env", *variables, "sermoctl", *arguments, user=user)
        self.process = subprocess.Popen(argv, stdin=slave, stdout=slave, stderr=slave)
        os.close(slave)
        self.received = b""

    @property
    def text(self):
        return self.received.decode(errors="replace").replace("\r\n", "\n")

    @property
    def screen(self):
        """What is left to see, without colours and overwritten lines."""
        return re.sub(r".*\r\x1b\[K", "", COLOUR.sub("", self.text))

    @property
    def echoes(self):
        local_modes = termios.tcgetattr(self.master)[3]
        return bool(local_modes & termios.ECHO)

    def _read(self):
        assert select.select([self.master], [], [], PATIENCE)[0], f"stuck after: {self.text}"
        try:
            self.received += os.read(self.master, 4096)
        except OSError:
            return False
        return True

    def wait_for(self, pattern):
        while not re.search(pattern, self.screen):
            assert self._read(), f"{pattern!r} is missing from: {self.text}"

    def type(self, keys):
        os.write(self.master, keys.encode())

    def finish(self, status=0):
        while self._read():
            pass
        os.close(self.master)
        assert self.process.wait(PATIENCE) == status or status is None, self.text
        return self
