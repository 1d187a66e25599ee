"""The entry point: finds the command, and turns every expected failure into one line."""

import gc
import logging
import os
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import click

from storyseg import __version__
from storyseg.cli import live, models, segment, stories
from storyseg.errors import StorysegError
from storyseg.llm.usage import llm_usage
from storyseg.threads import use_one_blas_thread

# Each imports what it needs only when it runs.
_COMMANDS = (
    segment.segment,
    stories.title,
    stories.convert,
    stories.embed,
    stories.split,
    live.live,
    models.train,
    models.evaluate,
    models.reproduce,
)
COMMANDS = {str(command.name): command for command in _COMMANDS}
INTERRUPTED, BROKEN_PIPE = 130, 141


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """List the commands in the order of a user's work, not of the alphabet."""
        return list(self.commands)


@click.group(
    cls=_Commands,
    commands=COMMANDS,
    context_settings={"help_option_names": ["--help", "-h"], "max_content_width": 100},
)
@click.version_option(__version__, message="storyseg %(version)s")
def _storyseg() -> None:
    """Split a news programme, podcast or meeting into titled stories."""


@contextmanager
def _reporting_usage(log: logging.Logger) -> Iterator[None]:
    """Say what a language model was asked for, even by a command that failed."""
    with llm_usage() as usage:
        try:
            yield
        finally:
            if usage:
                log.info("language model: %s", usage)


def run(arguments: Sequence[str]) -> int:
    """Run one command line, and return its exit status."""
    log, handler = logging.getLogger("storyseg"), logging.StreamHandler(sys.stderr)
    handler.setFormatter(logging.Formatter("storyseg: %(message)s"))
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    use_one_blas_thread()
    try:
        with _reporting_usage(log):
            return _storyseg.main(list(arguments) or ["--help"], "storyseg", standalone_mode=False) or 0
    except SystemExit as stop:
        return int(stop.code or 0)
    except click.ClickException as error:
        log.error("%s See --help.", error.format_message())
        return error.exit_code
    except StorysegError as error:
        log.error("%s", " ".join(str(error).splitlines()))
        return 1
    except MemoryError:
        log.error("out of memory")
        return 1
    except (KeyboardInterrupt, click.Abort):
        return INTERRUPTED
    finally:
        log.removeHandler(handler)


def main() -> None:
    gc.set_threshold(50_000)  # imports and sentences make many objects, and next to no cycles
    bytes(2**24)  # once so large a block is freed, glibc keeps freed arrays' memory for the next ones
    status = run(sys.argv[1:])
    try:
        if sys.stdout:
            sys.stdout.flush()
    except OSError:  # the reader has gone: keep Python's own last flush from complaining
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = status or BROKEN_PIPE
    gc.freeze()  # spares the exit a last collection
    sys.exit(status)
