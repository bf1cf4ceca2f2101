"""Talks to bench/sweep/main.cpp, which runs the cases."""

import argparse
import subprocess
import sys
import tempfile
from contextlib import suppress

from tools import drivers


class CaseError(Exception):
    pass


class Player:
    """A process that runs cases on one driver, and is replaced if it crashes."""

    def __init__(self, driver: drivers.Driver, arguments: argparse.Namespace, variables: dict[str, str]) -> None:
        self.driver = driver
        self.arguments = arguments
        self.environment = driver.environment() | variables
        self.title = driver.name
        self.messages = tempfile.TemporaryFile("w+", errors="replace")
        self.start()

    def start(self) -> None:
        command = [drivers.BUILD / f"bin/tessera-sweep-{self.arguments.interface}", self.arguments.profile]
        self.process = subprocess.Popen(
            command,
            env=self.environment,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self.messages,
            text=True,
        )
        self.ask(f"budget {self.arguments.milliseconds}")
        self.ask(f"clock {'cpu' if self.arguments.cpu else 'wall'}")

    def ask(self, command: str) -> list[tuple[str, str]]:
        """Returns the words of the answer, each with its value."""
        assert self.process.stdout
        with suppress(BrokenPipeError):
            print(command, file=self.process.stdin, flush=True)
        answer: list[tuple[str, str]] = []
        for line in self.process.stdout:
            word, _, value = line.strip().partition(" ")
            if word == "done":
                if error := dict(answer).get("error"):
                    raise CaseError(error)
                return answer
            answer.append((word, value))
        status = self.process.wait()
        if not command.startswith("time "):
            sys.exit(f"{self.take_messages()}the sweep on {self.driver.name} ended with status {status}")
        self.start()
        raise CaseError(f"crashed with status {status}")

    def time(self, case: str) -> float:
        answer = dict(self.ask(f"time {case}"))
        self.driver.check_renderer(answer["renderer"])
        self.title = f"{answer['renderer']}: {answer['version']}"
        milliseconds = float(answer["milliseconds"])
        if self.arguments.save:
            self.ask(f"png {self.arguments.save / case.replace('/', '-')}-{self.driver.name.lower()}.png")
        return milliseconds

    def take_messages(self) -> str:
        self.messages.seek(0)
        text = self.messages.read()
        self.messages.seek(0)
        self.messages.truncate()
        return text

    def __enter__(self) -> "Player":
        return self

    def __exit__(self, *_: object) -> None:
        self.process.communicate()
        messages = self.take_messages()
        drivers.check_exit(f"the sweep on {self.driver.name}", self.process.returncode, messages)
        sys.stderr.write(messages)
