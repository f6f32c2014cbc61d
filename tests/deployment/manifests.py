"""The Dockerfile, the compose file and the overlays, as their own tools read them."""

import json
import os
import re
import shlex
import subprocess
from dataclasses import dataclass
from functools import cache

import yaml

from tests.harness.stores import program
from tests.harness.suite import REPOSITORY

DOCKER = REPOSITORY / "docker"
OVERLAYS = sorted(path.name for path in (REPOSITORY / "k8s" / "overlays").iterdir())
PASSWORD = "0f" * 32
DOT_ENV = dict.fromkeys(("POSTGRES_PASSWORD", "REDIS_PASSWORD", "SERVICE_KEY", "S3_SECRET"), PASSWORD)
SECRET = {
    "database-url": f"postgresql://pressmark:{PASSWORD}@postgresql:5432/pressmark",
    "broker-url": f"redis://:{PASSWORD}@redis:6379/0",
    "service-key": PASSWORD,
    "llm-key": PASSWORD,
    "s3-key-id": "pressmark",
    "s3-secret": PASSWORD,
    "store-password": PASSWORD,
}


@dataclass
class Container:
    command: list
    environment: dict
    probes: list
    """Each is a command, or a path to get."""

    @property
    def role(self):
        return self.command[1] if self.command[0] == "pressmark" else None


def run(name, *arguments, **options):
    return subprocess.run([program(name), *map(str, arguments)], capture_output=True, text=True, **options)


def output(name, *arguments, **options):
    done = run(name, *arguments, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def instructions(stage):
    """Of one stage of the Dockerfile, as pairs of a keyword and the rest."""
    text = re.sub(r"(?m)^#.*\n|\\\n", "", (DOCKER / "Dockerfile").read_text())
    lines = re.split(r"(?m)^(?=FROM )", text.strip())[1:][stage].splitlines()
    return [tuple(line.split(None, 1)) for line in lines if line]


def _image():
    last = dict(instructions(-1))
    environment = dict(pair.split("=", 1) for pair in shlex.split(last["ENV"]))
    del environment["PATH"]
    probe = json.loads(last["HEALTHCHECK"].partition("CMD")[2])
    return Container(json.loads(last["ENTRYPOINT"]), environment, [probe])


def compose_config(dot_env):
    arguments = ("--env-file", os.devnull, "-f", DOCKER / "compose.yaml", "config", "--format", "json")
    return run("docker-compose", *arguments, env=dot_env)


@cache
def compose():
    done = compose_config(DOT_ENV)
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout.replace("$$", "$"))["services"]


@cache
def rendered(overlay):
    return list(yaml.safe_load_all(output("kustomize", "build", REPOSITORY / "k8s" / "overlays" / overlay)))


def of_kind(overlay, *kinds):
    return {each["metadata"]["name"]: each for each in rendered(overlay) if each["kind"] in kinds}


def pods(overlay):
    workloads = of_kind(overlay, "Deployment", "StatefulSet", "Job")
    return {name: each["spec"]["template"] for name, each in workloads.items()}


def containers(deployment):
    """By name, with what they take from the image. `deployment` is "compose" or an overlay."""
    if deployment == "compose":
        return {name: _of_compose(service) for name, service in compose().items()}
    return {name: _of_pod(deployment, pod) for name, pod in pods(deployment).items()}


def _defaults(image):
    return _image() if re.search(r"(^|/)pressmark:", image) else Container([], {}, [])


def _of_compose(service):
    image = _defaults(service["image"])
    check = service.get("healthcheck", {})
    probes = [] if check.get("disable") else image.probes
    if test := check.get("test"):
        probes = [["sh", "-c", *test[1:]] if test[0] == "CMD-SHELL" else test[1:]]
    command = [*(service["entrypoint"] or image.command), *(service["command"] or ())]
    return Container(command, image.environment | service.get("environment", {}), probes)


def _of_pod(overlay, pod):
    (container,) = pod["spec"]["containers"]
    image = _defaults(container["image"])
    environment = image.environment
    for source in container.get("envFrom", ()):
        environment |= of_kind(overlay, "ConfigMap")[source["configMapRef"]["name"]]["data"]
    for each in container.get("env", ()):
        environment[each["name"]] = each.get("value") or SECRET[each["valueFrom"]["secretKeyRef"]["key"]]
    command = [*container.get("command", image.command), *container.get("args", ())]
    command = [re.sub(r"\$\((\w+)\)", lambda name: environment[name[1]], word) for word in command]
    probes = [probe for name, probe in container.items() if name.endswith("Probe")]
    paths = [probe["httpGet"]["path"] for probe in probes if "httpGet" in probe]
    return Container(
        command, environment, paths + [each["exec"]["command"] for each in probes if "exec" in each]
    )


def gateway_files(deployment):
    """What nginx finds in the folder of its configuration."""
    if deployment == "compose":
        mounts = compose()["gateway"]["volumes"]
        return {each["target"].rpartition("/")[2]: (DOCKER / each["source"]).read_text() for each in mounts}
    (name,) = (
        each["configMap"]["name"]
        for each in pods(deployment)["gateway"]["spec"]["volumes"]
        if "configMap" in each
    )
    return of_kind(deployment, "ConfigMap")[name]["data"]


def behind(deployment, host, port):
    """The name of the one container that answers at an address."""
    if deployment == "compose":
        name, listens = host, port
    else:
        service = of_kind(deployment, "Service")[host]["spec"]
        (name,) = (
            name
            for name, pod in pods(deployment).items()
            if selects({"matchLabels": service["selector"]}, pod)
        )
        (target,) = (
            each.get("targetPort", each["port"])
            for each in service["ports"]
            if port in (each["port"], each.get("name"))
        )
        named = {
            each["name"]: each["containerPort"]
            for each in pods(deployment)[name]["spec"]["containers"][0].get("ports", ())
        }
        listens = named.get(target, target)
    stores = {"postgresql": 5432, "redis": 6379, "s3": 8333}
    if name == "gateway":
        assert gateway_files(deployment)["listen.conf"] == f"listen {listens};\n"
    else:
        assert listens == (
            stores.get(name) or int(containers(deployment)[name].environment["PRESSMARK_PORT"])
        )
    return name


def selects(selector, pod):
    labels = pod["metadata"]["labels"]
    assert all(each["operator"] == "In" for each in selector.get("matchExpressions", ()))
    return selector.get("matchLabels", {}).items() <= labels.items() and all(
        labels.get(each["key"]) in each["values"] for each in selector.get("matchExpressions", ())
    )


def queues_of(container):
    """The queues that a worker serves, each with whether it holds jobs."""
    from pressmark import SERVICES
    from pressmark_cli.hosting.assembly import service_named

    every = {}
    for service in map(service_named, SERVICES):
        every |= {chore.queue.name: False for chore in service.chores}
        every |= {kind.queue.name: True for kind in service.jobs}
    wanted = set(container.command[2:])
    return {
        name: jobs for name, jobs in every.items() if not wanted or {name, name.partition(".")[0]} & wanted
    }
