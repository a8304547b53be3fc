"""Keeps child processes running, and makes sure that none outlives its parent."""

import logging
import multiprocessing
import os
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess
from types import FrameType
from typing import NoReturn, Self

logger = logging.getLogger(__name__)

STOP_SECONDS = 7
# A child that cannot start is tried again at this pace, not in a tight loop.
RESTART_SECONDS = 2


def end_with_parent() -> None:
    """Have this process exit when its parent does, even if that one is killed outright."""
    parent = multiprocessing.parent_process()
    assert parent is not None

    def watch() -> None:
        parent.join()
        os._exit(1)

    threading.Thread(target=watch, name="parent watch", daemon=True).start()


def _enter(target: Callable[..., None], arguments: tuple[object, ...]) -> None:
    end_with_parent()
    target(*arguments)


@dataclass
class Child:
    name: str
    target: Callable[..., None]
    arguments: tuple[object, ...]
    process: BaseProcess = field(init=False)
    started: float = field(init=False)

    def start(self) -> None:
        context = multiprocessing.get_context("spawn")
        self.process = context.Process(target=_enter, args=(self.target, self.arguments))
        # Ctrl-C reaches every process of the terminal. A child inherits this, and so prints no
        # traceback while it loads.
        handler = signal.signal(signal.SIGINT, signal.SIG_IGN)
        self.process.start()
        signal.signal(signal.SIGINT, handler)
        self.started = time.monotonic()


class Supervisor:
    """A context in which SIGTERM and Ctrl-C end the block, stop the children, and raise nothing."""

    def __init__(self) -> None:
        self._children: list[Child] = []

    def __enter__(self) -> Self:
        self._on_stop_signals(self._interrupt)
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> bool:
        self._on_stop_signals(signal.SIG_IGN)
        deadline = time.monotonic() + STOP_SECONDS
        for process in multiprocessing.active_children():
            process.terminate()
        for process in multiprocessing.active_children():
            process.join(max(0, deadline - time.monotonic()))
            process.kill()
            process.join()
        return kind is KeyboardInterrupt

    def run(self, name: str, target: Callable[..., None], *arguments: object) -> bool:
        """Run a child to its end, and say whether it succeeded."""
        child = Child(name, target, arguments)
        child.start()
        child.process.join()
        return child.process.exitcode == 0

    def keep(self, name: str, target: Callable[..., None], *arguments: object) -> None:
        """Start a child, which `watch` starts again whenever it ends."""
        self._children.append(Child(name, target, arguments))
        self._children[-1].start()

    def wait_for(self, condition: Callable[[], bool]) -> bool:
        """Wait until the condition holds, and return True. Return False if a child ends first."""
        while not condition():
            if not all(child.process.is_alive() for child in self._children):
                return False
            time.sleep(0.05)
        return True

    def watch(self) -> NoReturn:
        while True:
            time.sleep(0.5)
            for child in self._children:
                rested = time.monotonic() - child.started > RESTART_SECONDS
                if rested and not child.process.is_alive():
                    code = child.process.exitcode
                    logger.warning("The %s ended with %s. Starting it again.", child.name, code)
                    child.start()

    @staticmethod
    def _on_stop_signals(
        handler: Callable[[int, FrameType | None], None] | signal.Handlers,
    ) -> None:
        signal.signal(signal.SIGINT, handler)
        signal.signal(signal.SIGTERM, handler)

    def _interrupt(self, number: int, frame: FrameType | None) -> None:
        self._on_stop_signals(signal.SIG_IGN)  # a second one must not cut the stopping short
        raise KeyboardInterrupt
