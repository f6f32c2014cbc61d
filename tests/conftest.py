import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def shared_data():
    """A folder of real books, vocabularies and format samples, which are not ours to distribute."""
    folder = Path(os.environ.get("PRESSMARK_TEST_DATA", REPOSITORY.parent / "shared" / "data"))
    if not folder.is_dir():
        pytest.skip("needs real books and samples: set PRESSMARK_TEST_DATA")
    return folder
