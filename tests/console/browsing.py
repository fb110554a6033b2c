"""People in a real Chromium, and what every page that they see must meet."""

from axe_playwright_python.sync_playwright import Axe

from benchmarks.browser import sign_in

MARKUP = "<img src=//outside.invalid/x onerror=window.ran=1>"
PATIENCE = 120_000
PHONE = {"viewport": {"width": 375, "height": 740}, "locale": "zh-CN"}
SERIOUS = ("serious", "critical")


class Office:
    """Browsers that note every error, and every request to another host."""

    def __init__(self, browser, url):
        self.browser, self.url, self.trouble = browser, url, []

    def person(self, name, at=None, **options):
        context = self.browser.new_context(**{"locale": "en-GB"} | options)
        context.set_default_timeout(PATIENCE)
        context.add_init_script("window.print = () => { window.printed = true }")
        context.on("request", self._note)
        page = context.new_page()
        page.on("pageerror", self.trouble.append)
        page.on("console", lambda m: "Security Policy" in m.text and self.trouble.append(m.text))
        page.on("dialog", lambda dialog: dialog.accept())
        sign_in(page, at or self.url, name)
        return page

    def _note(self, request):
        if not request.url.startswith(self.url):
            self.trouble.append(request.url)


def check(page):
    found = Axe().run(page, options={"resultTypes": ["violations"], "preload": False}).response
    grave = [
        (v["id"], v["nodes"][0]["html"]) for v in found["violations"] if v["impact"] in SERIOUS
    ]
    assert grave == [], (page.url, grave)
    assert page.evaluate("window.ran") is None
    assert page.locator("img[onerror]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth"), page.url


def press(within, name):
    within.locator("button, a").filter(has_text=name).first.click()
