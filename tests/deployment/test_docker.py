import os
import re
import shutil
import subprocess
import sys
import zipfile

import pytest

from tests.deployment import manifests
from tests.deployment.manifests import DOCKER, DOT_ENV, compose, compose_config, instructions, run
from tests.harness.suite import REPOSITORY, free_port

pytestmark = pytest.mark.deployment


def test_hadolint_passes_the_dockerfile_and_not_a_worse_one():
    text = (DOCKER / "Dockerfile").read_text()
    assert manifests.output("hadolint", "-", input=text) == ""
    assert "DL3002" in run("hadolint", "-", input=text.replace("USER 10001:10001", "USER root")).stdout


def test_the_image_has_the_versions_that_are_tested_and_all_extras():
    def pins(path):
        return set(re.findall(r"(?m)^([\w.-]+)==(\S+)", path.read_text()))

    image = pins(DOCKER / "requirements.lock")
    assert pins(REPOSITORY / "requirements.lock") <= image <= pins(REPOSITORY / "requirements-dev.lock"), (
        "make lock"
    )
    assert {"psycopg", "obstore", "onnxruntime"} <= dict(image).keys()


def test_what_the_dockerfile_copies_builds_the_whole_package(tmp_path):
    allowed = re.findall(r"(?m)^!(.*)", (REPOSITORY / ".dockerignore").read_text())
    for keyword, rest in instructions(0):
        for source in rest.split()[:-1] if keyword == "COPY" else ():
            assert source in allowed
            copy = shutil.copytree if (REPOSITORY / source).is_dir() else shutil.copy
            copy(REPOSITORY / source, tmp_path / source.rpartition("/")[2])
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel"], cwd=tmp_path, check=True)
    (wheel,) = tmp_path.glob("dist/*.whl")
    files = [path for path in tmp_path.glob("s*/**/*") if path.is_file() and "__pycache__" not in path.parts]
    wanted = {"/".join(path.relative_to(tmp_path).parts[1:]) for path in files}
    assert "pressmark_console/static/index.html" in wanted
    assert wanted <= set(zipfile.ZipFile(wheel).namelist())


@pytest.mark.parametrize("secret", DOT_ENV)
def test_the_compose_file_has_no_default_for_a_secret(secret):
    refusal = compose_config({**DOT_ENV, secret: ""})
    assert refusal.returncode != 0
    assert secret in refusal.stderr


def test_only_the_gateway_is_published_and_only_on_loopback():
    ((name, port),) = ((name, port) for name, each in compose().items() for port in each.get("ports", ()))
    assert port["host_ip"] == "127.0.0.1"
    assert manifests.behind("compose", name, port["target"]) == "gateway"
    assert all(each["read_only"] and each["cap_drop"] == ["ALL"] for each in compose().values())


@pytest.mark.parametrize("deployment", ["compose", *manifests.OVERLAYS])
def test_a_recent_nginx_takes_the_upstreams_as_they_are_written(deployment, tmp_path):
    files = {**manifests.gateway_files(deployment), "listen.conf": f"listen 127.0.0.1:{free_port()};"}
    for name, text in files.items():
        (tmp_path / name).write_text(re.sub(r"server \w+:8000 (?!resolve)", "server 127.0.0.1:8000 ", text))
    nginx = REPOSITORY / ".cache" / "tools" / "nginx" / "sbin" / "nginx"
    as_root = ["-g", "user root root;"] if os.getuid() == 0 else []
    subprocess.run(
        [nginx, "-t", "-p", tmp_path, "-e", "stderr", "-c", tmp_path / "nginx.conf", *as_root], check=True
    )
