import pytest

from pressmark import SERVICES
from pressmark_cli.hosting.assembly import service_named


@pytest.mark.parametrize("service", SERVICES)
def test_every_kind_of_job_has_a_schema_for_its_result(service):
    assert [kind.name for kind in service_named(service).jobs if not (kind.result or kind.is_part)] == []
