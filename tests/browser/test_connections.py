"""From adding a Jellyfin server to a list that a play has changed, with the real worker."""

from playwright.sync_api import expect

from tests.browser import steps
from tests.connections.steps import TITLES, on
from tests.support.media_servers import Jellyfin
from tests.support.other_services import Radarr
from tests.support.sample import ALIEN, ALIENS, SEVEN

SET_UP = f"""
from django.contrib.auth.models import User
from movies.models import ExternalId
ExternalId.objects.create(movie_id={SEVEN}, source="tmdb", key="807")
User.objects.create_superuser("keeper", password={steps.PASSWORD!r})
"""


def test_from_linking_to_a_changed_list(server, open_browser):
    server.host.python(SET_UP)
    admin, page = open_browser(), open_browser(phone=True)
    with Jellyfin.running() as jellyfin, Radarr.running() as radarr:
        films = {id: jellyfin.add(*title) for id, title in TITLES.items()}
        account = jellyfin.account("Rosa")
        account.play(films[ALIEN], on(1))

        admin.goto("/accounts/login/?next=/admin/movies/server/")
        steps.log_in(admin, "keeper")
        admin.get_by_label("Address").fill(jellyfin.url)
        admin.get_by_role("button", name="Check and add").click()
        expect(admin.get_by_text("Attic answers: Jellyfin 10.11.0")).to_be_visible()
        admin.get_by_label("may log in here").check()
        admin.get_by_role("button", name="Save").click()
        expect(admin.get_by_text("Attic is saved")).to_be_visible()

        page.goto("/connections/")
        page.get_by_role("button", name="Log in with Attic").click()
        jellyfin.enter_code(page.locator("#code").inner_text(), account)
        expect(page.get_by_role("link", name="1 play and 0 ratings")).to_be_visible()

        page.goto("/")
        expect(page.locator("#results h2").first).to_have_text("Ready to play")
        card = page.locator(f"#owned #film-{ALIENS}")
        play = card.get_by_role("link", name="Play Aliens on Attic")
        assert play.get_attribute("href").startswith(f"{jellyfin.url}/web/#/details?id=")
        card.scroll_into_view_if_needed()
        expect(card.locator("img")).to_have_js_property("naturalWidth", 1)
        page.get_by_text("Owned", exact=True).click()
        expect(page.locator(".card")).to_have_count(len(TITLES) - 1)

        account.play(films[ALIENS], on(2))
        page.goto("/connections/")
        page.get_by_role("button", name="Sync now").click()
        page.get_by_role("link", name="2 plays and 0 ratings").click()
        expect(page.locator("tbody tr").first).to_contain_text("Aliens (1986)")
        page.goto("/?owned=true")
        expect(page.locator(".card")).to_have_count(len(TITLES) - 2)
        expect(steps.card(page, ALIENS)).to_have_count(0)

        radarr.add("Se7en", 1995, "tt0114369", "807")
        form = admin.get_by_role("form", name="Add a server")
        form.get_by_label("Kind").select_option("Radarr")
        form.get_by_label("Address").fill(radarr.url)
        form.get_by_label("API key").fill(radarr.API_KEY)
        form.get_by_role("button").click()
        admin.get_by_label("Every member").check()
        admin.get_by_role("form", name="Radarr").get_by_role("button", name="Save").click()
        expect(admin.get_by_text("Radarr is saved")).to_be_visible()
        page.goto("/films/?q=seven+1995&owned=false")
        steps.card(page, SEVEN).get_by_role("button", name="Request").dblclick()
        expect(steps.card(page, SEVEN).get_by_text("Requested", exact=True)).to_be_visible()
        assert len(radarr.taken) == 1

        for name in ("Attic", "Radarr"):
            admin.get_by_label(f"Remove {name}").click()
            admin.get_by_role("button", name="Yes, remove").click()
            expect(admin.get_by_text(f"{name} is removed")).to_be_visible()
