"""A real kube-apiserver and its etcd, on loopback. It has no node, so it admits pods but runs none."""

import json
import secrets
from contextlib import contextmanager

import yaml

from tests.deployment.manifests import output, run
from tests.harness.stores import Daemon, program
from tests.harness.suite import free_port


class Etcd(Daemon):
    def command(self):
        clients, peers = f"http://127.0.0.1:{self.port}", f"http://127.0.0.1:{free_port()}"
        options = {
            "data-dir": self.folder / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
        }
        return [program("etcd"), *(f"--{name}={value}" for name, value in options.items())]


class ApiServer(Daemon):
    def __init__(self, folder, etcd):
        super().__init__(folder)
        self._etcd = etcd
        token = secrets.token_hex()
        (folder / "tokens").write_text(f"{token},test,1,system:masters\n")
        output("openssl", "genrsa", "-out", folder / "accounts.key", 2048)
        cluster = {"server": f"https://127.0.0.1:{self.port}", "certificate-authority": "apiserver.crt"}
        configuration = {
            "clusters": [{"name": "test", "cluster": cluster}],
            "users": [{"name": "test", "user": {"token": token}}],
            "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
            "current-context": "test",
        }
        (folder / "kubeconfig").write_text(json.dumps(configuration))

    def command(self):
        options = {
            "etcd-servers": f"http://127.0.0.1:{self._etcd.port}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "endpoint-reconciler-type": "none",
            "secure-port": self.port,
            "cert-dir": self.folder,
            "token-auth-file": self.folder / "tokens",
            "authorization-mode": "RBAC",
            "service-account-issuer": "test",
            "service-account-key-file": self.folder / "accounts.key",
            "service-account-signing-key-file": self.folder / "accounts.key",
            "service-cluster-ip-range": "10.0.0.0/24",
        }
        return [program("kube-apiserver"), *(f"--{name}={value}" for name, value in options.items())]

    def is_ready(self):
        return super().is_ready() and self._kubectl("get", "--raw", "/readyz").returncode == 0

    def apply(self, objects, *options):
        strictly = ("--server-side", "--validate=strict", "--warnings-as-errors")
        return self._kubectl("apply", *strictly, *options, "-f", "-", input=yaml.safe_dump_all(objects))

    def _kubectl(self, *arguments, **options):
        own = ("--kubeconfig", self.folder / "kubeconfig", "--cache-dir", self.folder / "cache")
        return run("kubectl", *own, *arguments, env={}, **options)


@contextmanager
def api_server(folder):
    with Etcd(folder) as etcd, ApiServer(folder, etcd) as server:
        yield server
