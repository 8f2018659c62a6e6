import subprocess
import sys
import tarfile
import tomllib
import venv
import zipfile
from importlib import metadata
from pathlib import Path

ROOT = Path(__file__).parents[2]

APPLICATION = """
import asyncio, importlib.util, sys
from kgfusion.client import AsyncClient, Client

assert not any(map(importlib.util.find_spec, ["numpy", "kgfusion.service", "kgfusion.cli"]))
question = "Winter Ferry", "year"
print(Client(sys.argv[1]).ask(*question).answers[0].value)
print(asyncio.run(AsyncClient(sys.argv[1]).ask(*question)).answers[0].value)
"""


def run(*command, cwd):
    ran = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert ran.returncode == 0, ran.stderr
    return ran.stdout


def build(kind, project, folder):
    run(sys.executable, "-m", "hatchling", "build", "--target", kind, "--directory", folder, cwd=project)
    return next(folder.glob("kgfusion_client-*"))


def test_the_two_distributions_keep_in_step():
    full, small = (
        tomllib.loads((folder / "pyproject.toml").read_text())["project"]
        for folder in (ROOT, ROOT / "clients")
    )
    assert (small["version"], small["requires-python"]) == (full["version"], full["requires-python"])
    assert [each.partition(">=")[0] for each in small["dependencies"]] == ["grpcio", "protobuf"]
    assert set(small["dependencies"]) < set(full["dependencies"])


def test_the_client_installs_alone_and_asks_a_server(films, tmp_path):
    wheel = build("wheel", ROOT / "clients", tmp_path / "direct")
    with tarfile.open(build("sdist", ROOT / "clients", tmp_path / "sdist")) as archive:
        archive.extractall(tmp_path / "source", filter="data")
    from_source = build("wheel", next((tmp_path / "source").iterdir()), tmp_path / "indirect")
    names = set(zipfile.ZipFile(wheel).namelist())
    assert names == set(zipfile.ZipFile(from_source).namelist())
    assert {name.split("/")[1] for name in names if ".dist-info/" not in name} == {"client", "v1"}
    assert {"kgfusion/client/py.typed", "kgfusion/client/aio.pyi", "kgfusion/v1/query.proto"} <= names

    # An empty environment, given grpcio and protobuf from this one, so that pip needs no network.
    venv.create(tmp_path / "env", symlinks=True)
    site, python = next(tmp_path.glob("env/lib/*/site-packages")), tmp_path / "env/bin/python"
    for needed in ("grpcio", "protobuf", "typing_extensions"):
        for file in metadata.files(needed):
            (site / file).parent.mkdir(parents=True, exist_ok=True)
            (site / file).symlink_to(file.locate())
    run(sys.executable, "-m", "pip", "--python", python, "install", "--no-index", wheel, cwd=tmp_path)

    assert run(python, "-I", "-c", APPLICATION, films.address, cwd=tmp_path).split() == ["2011", "2011"]
