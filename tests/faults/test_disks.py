"""Disks that are full or read-only."""

import os
import resource
import shutil
import subprocess
import sys

import pytest

from benchmarks.kills import is_sound
from benchmarks.revisions import killable_server, person, revisions_in, write_revision
from kgfusion.client import ServiceError
from kgfusion.errors import StoreError
from kgfusion.store.database import Database
from kgfusion.v1.errors_pb2 import ERROR_REASON_STORE

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="limits and mounts are set as Linux does")

PEOPLE = "name,city\nAnn Lee,Leeds\nBo Lund,Oslo\n"


def test_a_server_out_of_room_says_where_answers_on_and_recovers(tmp_path, write):
    with killable_server(tmp_path) as (client, server):
        client.add(write_revision(tmp_path, "north", 1, 20))
        _, most = resource.prlimit(server.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (400_000, most))
        for path, advice in [
            (write("large.csv", PEOPLE * 20_000), "TMPDIR"),
            (write_revision(tmp_path, "north", 2, 1000), "disk may be full"),
        ]:
            with pytest.raises(ServiceError, match=advice) as failure:
                client.add(path)
            assert failure.value.reason == ERROR_REASON_STORE
            assert revisions_in(client.ask(person(0), "revision")) == {"north": 1}
            assert not list(tmp_path.glob("tmp/*"))

        resource.prlimit(server.pid, resource.RLIMIT_FSIZE, (most, most))
        client.add(path)
        assert revisions_in(client.ask(person(0), "revision")) == {"north": 2}
    assert is_sound(tmp_path / "store")


def test_a_full_disk_gets_its_space_back_and_is_still_read_and_backed_up(program, tmp_path, write, kgfusion):
    """On a file system of the test's own, which only its own shell can see."""
    private = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mkdir -p disk && mount -t tmpfs -o size=600k tmpfs disk"
    if not shutil.which("unshare") or subprocess.run([*private, mount], cwd=tmp_path).returncode:
        pytest.skip("this user may not make a mount namespace")
    write("a.csv", PEOPLE), write_revision(tmp_path, "large", 1, 1500)
    script = f"""{mount} && "$0" add a.csv --store disk/store
        "$0" add large.csv --store disk/store
        test "$(du -sk disk | cut -f1)" -lt 300 && echo space is back
        cat /dev/zero > disk/filler
        "$0" ask 'Ann Lee' city --store disk/store
        "$0" backup copy --store disk/store
        "$0" backup disk/copy --store copy"""
    ran = subprocess.run([*private, script, program], cwd=tmp_path, capture_output=True, text=True)

    assert "Free some space" in ran.stderr
    assert "space is back" in ran.stdout
    assert "Leeds" in ran.stdout
    assert "Cannot write the backup to disk/copy: No space left" in ran.stderr
    assert "Traceback" not in ran.stderr
    assert "Oslo" in kgfusion("ask", "Bo Lund", "city", "--store", tmp_path / "copy").out


@pytest.mark.parametrize("in_use", [False, True], ids=["closed", "open elsewhere"])
def test_a_read_only_store_answers_and_refuses_changes(program, store, in_use):
    def run(*arguments):
        # Root writes anywhere, unless it gives up the right to.
        plain = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
        return subprocess.run(
            [*plain, program, *arguments, "--store", folder], capture_output=True, text=True
        )

    store.add({"a.csv": PEOPLE})
    if not in_use:
        store.close()
    folder = store.folder / "store"
    for path in folder.iterdir():
        path.chmod(0o400)
    folder.chmod(0o500)
    try:
        asked, removed = run("ask", "Ann Lee", "city"), run("remove", "a")
    finally:
        folder.chmod(0o700)

    assert (asked.returncode, asked.stderr) == (0, "")
    assert "Leeds" in asked.stdout
    assert removed.returncode == 1
    assert "that this user may write" in removed.stderr


def test_a_read_without_locks_notices_a_change_by_the_owner(store, monkeypatch):
    store.close()
    reading = Database(store.folder / "store")
    reading.close()
    monkeypatch.setattr(reading, "_pooled", lambda: None)  # As for a user who may not write the folder.
    with pytest.raises(StoreError, match="try again"), reading.read():
        store.add({"a.csv": PEOPLE})
        store.close()
