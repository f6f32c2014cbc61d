from dataclasses import replace

import pytest

from pressmark.runtime.jobs.store import Jobs
from pressmark.runtime.migrations import upgrade
from pressmark.runtime.resources import Resources
from pressmark.runtime.settings import settings


@pytest.fixture
def jobs(tmp_path):
    """A service's jobs in a folder of their own, with no worker."""
    resources = Resources("embedding", replace(settings(), data_dir=tmp_path))
    upgrade(resources.name, resources.database)
    return Jobs(resources)
