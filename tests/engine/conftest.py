import pytest

from recommender import datasets


@pytest.fixture(params=["binary", "centered"])
def method(request):
    return request.param


@pytest.fixture
def worked_example():
    return datasets.load("worked-example").ratings


@pytest.fixture(scope="session")
def demo():
    return datasets.load("demo")
