from playwright.sync_api import expect


def test_the_box_keeps_its_state_from_sign_up_to_the_account_page(open_browser):
    page = open_browser(phone=True)
    box = page.get_by_label("Count my ratings from the first")
    page.goto("/accounts/signup/?next=/accounts/")
    expect(box).not_to_be_checked()
    page.get_by_label("Username").fill("volunteer")
    for name in ("password1", "password2"):
        page.fill(f"[name={name}]", "correct horse")
    box.check()
    page.get_by_role("button", name="Sign up").click()
    expect(page.get_by_role("heading", name="volunteer")).to_be_visible()
    expect(box).to_be_checked()

    box.uncheck()
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("Your ratings will count only five members at a time")).to_be_visible()
    expect(box).not_to_be_checked()
