import pytest

from tests.support import sample_facts


@pytest.fixture
def with_facts(site):
    """The sample site, with people and other facts for a dozen of its films."""
    sample_facts.write()
