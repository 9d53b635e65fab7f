"""Writes a command's output files: all of them whole, or none."""

import contextlib
import errno
import os
import secrets
import signal
import threading
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path

STANDARD_STREAMS = ("standard input", "standard output", "standard error")  # by descriptor
ENDING_SIGNALS = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM")


class _Interruptions:
    """Holds back the signals that end a process, so that it can first tidy up."""

    def __init__(self) -> None:
        self.received: list[int] = []
        self.is_allowed = False

    def _receive(self, number: int, _frame: object) -> None:
        self.received.append(number)
        self._stop_if_due()

    def _stop_if_due(self) -> None:
        if self.received and self.is_allowed:
            self.is_allowed = False
            raise SystemExit(128 + self.received[0])

    @contextlib.contextmanager
    def held(self) -> Iterator[None]:
        may_handle = threading.current_thread() is threading.main_thread()
        previous = {
            number: signal.signal(number, self._receive)
            for number in signal.Signals
            if may_handle
            and number.name in ENDING_SIGNALS
            and signal.getsignal(number) not in (signal.SIG_IGN, None)
        }
        try:
            yield
        finally:
            for number, handler in previous.items():
                signal.signal(number, handler)
            if self.received:
                signal.raise_signal(self.received[0])

    def allow_during(self, step: Callable[[], None]) -> None:
        """For a step that may wait without end, as for a pipe's reader."""
        try:
            self.is_allowed = True
            self._stop_if_due()
            step()
        finally:
            self.is_allowed = False


def _refusal(path: Path, cause: str) -> OSError:
    return FileExistsError(errno.EEXIST, cause, str(path))


def _is_open_as(path: Path, descriptor: int) -> bool:
    try:
        return os.path.samestat(path.stat(), os.fstat(descriptor))
    except OSError:
        return False


def refuse_unfit(path: Path, force: bool) -> None:
    if path.is_dir():
        raise IsADirectoryError(errno.EISDIR, "is a folder", str(path))
    if path.exists() and not path.is_file():
        raise _refusal(path, "is a device, a pipe or a socket, which is never replaced")
    for descriptor, stream in enumerate(STANDARD_STREAMS):
        if _is_open_as(path, descriptor):
            raise _refusal(path, f"is open as the {stream}, so it is never replaced")
    if not force and os.path.lexists(path):
        raise _refusal(path, "already exists; --force replaces it")


def _refuse_twins(targets: Mapping[Path, Path]) -> None:
    seen = set()
    for path, target in targets.items():
        if target in seen:
            raise _refusal(path, "is named for two outputs")
        seen.add(target)


def _beside(path: Path) -> Path:
    return path.with_name(f".ringmul-{secrets.token_hex(8)}")


def _discard(path: Path) -> None:
    with contextlib.suppress(OSError):
        path.unlink()


def _stage(draft: Path, data: bytes, private: bool) -> None:
    descriptor = os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600 if private else 0o666)
    with os.fdopen(descriptor, "wb") as file:
        file.write(data)
        file.flush()
        os.fsync(descriptor)


def _give_name(file: Path, name: Path) -> None:
    """Fails if the name is taken. The old name stays too, if the file system has hard links."""
    try:
        os.link(file, name)
    except FileExistsError:
        raise
    except OSError:
        name.touch(exist_ok=False)
        try:
            file.replace(name)
        except OSError:
            _discard(name)
            raise


def _restore(backup: Path, target: Path) -> None:
    backup.replace(target)
    _discard(backup)  # renaming does nothing if both are still names of one file


@contextlib.contextmanager
def naming(name: Path | str) -> Iterator[None]:
    """Let an OSError name the file as the user did."""
    try:
        yield
    except OSError as error:
        raise type(error)(error.errno, error.strerror, str(name)) from None


def _publish(drafts: Mapping[Path, Path], targets: Mapping[Path, Path], force: bool) -> None:
    """A target without a draft is removed. Each old file keeps a second name until all is done."""
    backups = []
    with contextlib.ExitStack() as undo:
        for path, target in targets.items():
            with naming(path):
                if force and target.exists():
                    backups.append(backup := _beside(target))
                    _give_name(target, backup)
                    undo.callback(_restore, backup, target)
                    if path in drafts:
                        drafts[path].replace(target)
                    else:
                        target.unlink(missing_ok=True)
                elif path in drafts:
                    _give_name(drafts[path], target)
                    undo.callback(_discard, target)
        undo.pop_all()
    for backup in backups:
        _discard(backup)


def write_files(
    contents: Mapping[Path, bytes],
    *,
    force: bool = False,
    private: Collection[Path] = (),
    remove: Collection[Path] = (),
    before_publishing: Callable[[], None] = lambda: None,
) -> None:
    """Create the files, those in `private` with mode 0600. An OSError names the file at fault.

    `before_publishing` runs once all is on disk, and can still call it off by raising."""
    for path in (*contents, *remove):
        refuse_unfit(path, force)
    # A link keeps pointing at the new file.
    targets = {path: Path(os.path.realpath(path)) for path in contents}
    _refuse_twins(targets)
    drafts = {path: _beside(target) for path, target in targets.items()}
    interruptions = _Interruptions()
    with interruptions.held(), contextlib.ExitStack() as tidying:
        for path, data in contents.items():
            tidying.callback(_discard, drafts[path])
            with naming(path):
                _stage(drafts[path], data, path in private)
        interruptions.allow_during(before_publishing)
        _publish(drafts, targets | {path: path for path in remove}, force)


def write_folder(
    folder: Path, texts: Mapping[str, str], *, force: bool = False, remove: Collection[Path] = ()
) -> None:
    """Create text files by name in a folder, which may be new or hold other files."""
    if folder.exists() and not folder.is_dir():
        raise NotADirectoryError(errno.ENOTDIR, "is not a folder", str(folder))
    folder.mkdir(parents=True, exist_ok=True)
    contents = {folder / name: text.encode() for name, text in texts.items()}
    write_files(contents, force=force, remove=remove)
