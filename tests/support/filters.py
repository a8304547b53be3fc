from movies.services.list_parameters.filters import Caller
from movies.services.list_parameters.reading import ListParameters
from movies.services.list_parameters.values import Given


def filters_of(**values):
    """Return the filters that a JSON body with these fields asks for."""
    return ListParameters([]).read(Given({}, values), Caller()).filters
