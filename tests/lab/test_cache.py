"""A damaged build cache mends itself."""

from ringmul.lab.build import Variant, build
from ringmul.lab.program import driver_for

VARIANT = Variant("host", "portable", family="saber", flags=("-O0",))


def test_damaged_files_are_made_again(tmp_path, monkeypatch):
    monkeypatch.setenv("RINGMUL_CACHE", str(tmp_path))
    library = build.__wrapped__(VARIANT)
    first, made = driver_for(library), library.archive.stat().st_mtime_ns
    assert build.__wrapped__(VARIANT).archive.stat().st_mtime_ns == made

    for damaged in ("*.o", "driver-*.elf"):  # make would take both for up to date
        path = next(library.directory.rglob(damaged))
        path.write_bytes(path.read_bytes()[:100])
        driver = driver_for(build.__wrapped__(VARIANT))
        assert (driver.functions, driver.run([])) == (first.functions, [])
        assert path.stat().st_size > 100
