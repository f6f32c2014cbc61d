from copy import deepcopy

import pytest

from tests.deployment.cluster import api_server
from tests.deployment.manifests import OVERLAYS, containers, of_kind, pods, queues_of, rendered, selects

pytestmark = pytest.mark.deployment


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with api_server(tmp_path_factory.mktemp("cluster")) as server:
        # A dry run stores nothing, so what the other objects refer to is made in earnest.
        for kind in ("Namespace", "ServiceAccount"):
            made = server.apply(of_kind("production", kind).values())
            assert made.returncode == 0, made.stderr
        yield server


def as_pod(overlay, name):
    """The Pod Security level refuses only pods. Of their templates it merely warns."""
    pod = deepcopy(pods(overlay)[name])
    pod["metadata"] |= {"name": name, "namespace": "pressmark"}
    pod["spec"]["serviceAccountName"] = "pressmark"
    for claim in (
        of_kind(overlay, "StatefulSet").get(name, {}).get("spec", {}).get("volumeClaimTemplates", ())
    ):
        volume = claim["metadata"]["name"]
        pod["spec"]["volumes"].append({"name": volume, "persistentVolumeClaim": {"claimName": volume}})
    return {"apiVersion": "v1", "kind": "Pod", **pod}


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_api_server_admits_every_object_and_every_pod(cluster, overlay):
    objects = [*rendered(overlay), *(as_pod(overlay, name) for name in pods(overlay))]
    done = cluster.apply(objects, "--dry-run=server")
    assert (done.returncode, done.stderr) == (0, "")
    assert done.stdout.count("(server dry run)") == len(objects)


def test_it_refuses_a_pod_that_only_the_restricted_level_forbids(cluster):
    pod = as_pod("production", "corpus")
    del pod["spec"]["containers"][0]["securityContext"]["capabilities"]
    done = cluster.apply([pod], "--dry-run=server")
    assert done.returncode != 0
    assert 'forbidden: violates PodSecurity "restricted' in done.stderr.replace("Forbidden", "forbidden")


def test_it_refuses_a_misspelt_field(cluster):
    deployment = deepcopy(of_kind("production", "Deployment")["corpus"])
    deployment["spec"]["replica"] = 2
    done = cluster.apply([deployment], "--dry-run=server")
    assert done.returncode != 0
    assert ".spec.replica" in done.stderr


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_every_pod_is_bounded_probed_and_read_only_and_no_secret_is_written_down(overlay):
    assert not of_kind(overlay, "Secret")
    for name, pod in pods(overlay).items():
        (container,) = pod["spec"]["containers"]
        assert container["securityContext"]["readOnlyRootFilesystem"], name
        assert {"cpu", "memory"} <= container["resources"]["requests"].keys(), name
        assert "memory" in container["resources"]["limits"], name
        assert name not in of_kind(overlay, "Deployment") or "livenessProbe" in container, name
        if containers(overlay)[name].role:
            writable = {each["mountPath"] for each in container["volumeMounts"]}
            assert {containers(overlay)[name].environment["PRESSMARK_DATA_DIR"], "/tmp"} <= writable, name
    for name, budget in of_kind(overlay, "PodDisruptionBudget").items():
        assert [each for each, pod in pods(overlay).items() if selects(budget["spec"]["selector"], pod)] == [
            name
        ]


def test_the_training_server_judges_models_by_its_workers_memory():
    server, worker = (
        pods("production")[name]["spec"]["containers"][0] for name in ("training", "training-worker")
    )
    assert server["resources"]["limits"]["memory"] == worker["resources"]["limits"]["memory"]


def test_every_deployment_scales_and_a_worker_by_its_own_queues():
    scalers = [each["spec"] for each in of_kind("production", "HorizontalPodAutoscaler").values()]
    metrics = {each["scaleTargetRef"]["name"]: each["metrics"] for each in scalers}
    assert metrics.keys() == of_kind("production", "Deployment").keys()
    for name, container in containers("production").items():
        if container.role == "worker" and (
            queues := {each for each, jobs in queues_of(container).items() if jobs}
        ):
            (metric,) = (each["external"]["metric"] for each in metrics[name])
            assert metric["name"] == "pressmark_jobs"
            assert set(metric["selector"]["matchExpressions"][0]["values"]) == queues


def may_connect(overlay, source, target, port):
    def allows(direction, peers, own, other):
        policies = [each["spec"] for each in of_kind(overlay, "NetworkPolicy").values()]
        policies = [
            each
            for each in policies
            if direction.title() in each["policyTypes"] and selects(each["podSelector"], own)
        ]
        return not policies or any(
            port in [each["port"] for each in rule.get("ports", [{"port": port}])]
            and any(
                "podSelector" in peer and selects(peer["podSelector"], other)
                for peer in rule.get(peers, [{"podSelector": {}}])
            )
            for policy in policies
            for rule in policy.get(direction, ())
        )

    source, target = pods(overlay)[source], pods(overlay)[target] if isinstance(target, str) else target
    return allows("egress", "to", source, target) and allows("ingress", "from", target, source)


@pytest.mark.parametrize("overlay", OVERLAYS)
def test_the_network_policies_allow_the_calls_that_are_made_and_no_others(overlay):
    roles = {name: each.role for name, each in containers(overlay).items()}
    stores = {
        name: port for name, port in {"postgresql": 5432, "redis": 6379, "s3": 8333}.items() if name in roles
    }
    for source, role in roles.items():
        for target, port in {**dict.fromkeys(roles.keys() - {"gateway"}, 8000), **stores}.items():
            is_made = (
                (source == "gateway" and roles[target] == "run")
                or (role in ("run", "worker") and target in ("corpus", "training"))
                or (role is not None and target in stores)
            )
            assert may_connect(overlay, source, target, port) is is_made, (source, target)


def test_one_worker_alone_has_the_language_model_s_key_and_may_call_it():
    model = {"metadata": {"labels": {"pressmark/language-model": "true"}}}
    for name, container in containers("production").items():
        calls_it = container.role == "worker" and "classification.llm" in queues_of(container)
        assert may_connect("production", name, model, 11434) is calls_it, name
        assert ("PRESSMARK_LLM_KEY" in container.environment) is calls_it, name


def test_pods_may_reach_the_agent_of_a_cloud_identity_and_nothing_else_on_port_80():
    rules = of_kind("production", "NetworkPolicy")["to-stores"]["spec"]["egress"]
    (rule,) = [rule for rule in rules if {"port": 80} in rule["ports"]]
    assert [peer["ipBlock"]["cidr"] for peer in rule["to"]] == ["169.254.170.23/32", "fd00:ec2::23/128"]
