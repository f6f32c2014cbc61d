"""nginx with a deployment's own files, on loopback."""

import json
import os
import re

from pressmark import SERVICES
from tests.deployment.manifests import behind, containers, gateway_files
from tests.harness.stores import Daemon, program
from tests.harness.suite import REPOSITORY


class Gateway(Daemon):
    """`replicas` has the ports of each container, by its name."""

    def __init__(self, folder, deployment, replicas):
        super().__init__(folder)
        self.url = f"http://127.0.0.1:{self.port}"
        self._command = containers(deployment)["gateway"].command
        files = {**gateway_files(deployment), "listen.conf": f"listen 127.0.0.1:{self.port};"}

        def upstream(found):
            ((host, port),) = set(re.findall(r"server (\S+):(\d+)", found[2]))
            ports = replicas[behind(deployment, host, int(port))]
            servers = "".join(f"server 127.0.0.1:{port} max_fails=0;" for port in ports)
            return f"upstream {found[1]} {{ {servers} keepalive 32; }}\n"

        blocks = re.finditer(r"(?s)upstream (\w+) \{(.*?)\}", files["upstreams.conf"])
        files["upstreams.conf"] = "".join(map(upstream, blocks))
        for name, text in files.items():
            (folder / name).write_text(text)

    def command(self):
        name, *arguments = (
            re.sub("^(/tmp|/etc/pressmark)", str(self.folder), word) for word in self._command
        )
        # Root's workers would become another user, who cannot enter the test's folder.
        return [program(name), *arguments, *(["-g", "user root;"] if os.getuid() == 0 else [])]

    @property
    def log(self):
        return self._log.read_text()


def kept(service):
    return json.loads((REPOSITORY / "openapi" / "v1" / f"{service}.json").read_bytes())


def calls():
    """The service, method and an address of every operation in openapi/."""
    for service in SERVICES:
        for path, operations in kept(service)["paths"].items():
            address = re.sub(r"\{\w+\}", "7", path.replace("/v1/jobs/{job}", f"/v1/jobs/{service}-7"))
            yield from ((service, method.upper(), address) for method in operations.keys() - {"parameters"})
