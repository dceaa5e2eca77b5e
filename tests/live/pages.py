"""Moving between Home Assistant's pages."""

from playwright.sync_api import Error

from demo.instance import wait_for


def visit(page, url):
    """A closing dialog steps back in the browser's history, which cancels a navigation that has begun."""

    def arrived():
        try:
            page.goto(url)
        except Error as error:
            if "ERR_ABORTED" in error.message or "interrupted by another navigation" in error.message:
                return False
            raise
        return True

    wait_for(arrived, url)
