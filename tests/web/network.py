"""Makes one of a page's requests go wrong, by wrapping the page's own `fetch`.

Playwright's `route` is not used: on a page that has loaded, a request can slip past a new route.
"""

HOLD = """(ending) => {
    const send = fetch;
    let caught = false;
    window.fetch = async (url, options) => {
        if (caught || !url.endsWith(ending)) return send(url, options);
        caught = true;
        await new Promise((resolve) => (window.deliver = resolve));
        const reply = await send(url, options);
        const text = await reply.text();
        // The page gets a task in which to show what it has read.
        const read = (body) => (setTimeout(() => (window.delivered = text)), body);
        reply.text = async () => read(text);
        reply.json = async () => read(JSON.parse(text));
        return reply;
    };
}"""
LOSE = """(ending) => {
    const send = fetch;
    window.statuses = [];
    window.fetch = async (url, options) => {
        const reply = await send(url, options);
        if (url.endsWith(ending) && statuses.push(reply.status) === 1) throw new TypeError("lost");
        return reply;
    };
}"""


class Delayed:
    """Keeps the page's next request to an address waiting, until `deliver`."""

    def __init__(self, page, ending):
        self.page = page
        page.evaluate(HOLD, ending)

    def wait(self):
        self.page.wait_for_function("() => window.deliver")

    def deliver(self):
        """Return the text of the reply, once the page has dealt with it."""
        self.page.evaluate("() => deliver()")
        return self.page.wait_for_function("() => window.delivered").json_value()


class Lost:
    """Loses the reply to the page's next request to an address, after the server has sent it."""

    def __init__(self, page, ending):
        self.page = page
        page.evaluate(LOSE, ending)

    def statuses(self):
        """Return the status of the lost reply and of the next, once the page has asked again."""
        return self.page.wait_for_function("() => statuses.length > 1 && statuses").json_value()
