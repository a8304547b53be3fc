import pytest
from playwright.sync_api import expect

from tests.support.hosts import Host

PATIENCE_MS = 45_000
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}


@pytest.fixture(scope="session")
def server(demo_data, tmp_path_factory):
    """The demo site, as `serve` runs it: a web process and a real worker."""
    with Host(tmp_path_factory.mktemp("site")).copy_of(demo_data) as host:
        yield host.serve()


@pytest.fixture
def open_browser(browser, server):
    """Open a page in a browser of its own. No page may call another host, or log an error."""
    expect.set_options(timeout=PATIENCE_MS)
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(server.url):
            faults.append(f"called {request.url}")

    def note_message(message):
        # Tests provoke failed requests on purpose. Breaches of the security policy land here too.
        expected = ("Failed to load resource", "htmx:", "Response Status Error")
        if message.type == "error" and not message.text.startswith(expected):
            faults.append(message.text)

    def open_page(phone=False, **options):
        size = PHONE if phone else {"viewport": {"width": 1280, "height": 900}}
        context = browser.new_context(
            base_url=server.url, reduced_motion="reduce", **size, **options
        )
        context.set_default_timeout(PATIENCE_MS)
        context.on("request", note_request)
        context.on("console", note_message)
        context.on("weberror", lambda error: faults.append(error.error))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not faults
