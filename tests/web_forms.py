"""Reading and sending a page's forms without a browser."""

from html import unescape
from html.parser import HTMLParser


class _Forms(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.forms, self.links, self.buttons, self._open = [], [], [], None
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        unticked = given.get("type") in ("checkbox", "radio") and "checked" not in given
        if tag == "a":
            self.links.append(given["href"])
        elif "formaction" in given:
            self.buttons.append((given["formaction"], self.forms[-1][1]))
        elif tag == "form":
            self.forms.append((given, {}))
        elif tag in ("select", "textarea"):
            self._open = (tag, given["name"])
            self.forms[-1][1][given["name"]] = ""
        elif tag == "option" and self._open and "selected" in given:
            self.forms[-1][1][self._open[1]] = given["value"]
        elif tag == "input" and "name" in given and not unticked:
            values, name, value = self.forms[-1][1], given["name"], given.get("value", "")
            earlier = values.get(name)
            if earlier in (None, "", "no"):
                values[name] = value
            elif value:
                # Several ticks of one name.
                values[name] = [*(earlier if isinstance(earlier, list) else [earlier]), value]

    def handle_endtag(self, tag):
        if tag in ("select", "textarea"):
            self._open = None

    def handle_data(self, data):
        if self._open and self._open[0] == "textarea":
            self.forms[-1][1][self._open[1]] += data


def links_in(response):
    return _Forms(response.text).links


def form_in(response, wanted):
    """The address and the values of the form with that id, or whose address holds that text."""
    forms = _Forms(response.text).forms
    return next(
        (f["action"], v) for f, v in forms if wanted == f.get("id") or wanted in f["action"]
    )


def submit(client, response, wanted, changes=None):
    address, values = form_in(response, wanted)
    return client.post(address, data=values | (changes or {}))


def press(client, response, wanted):
    """Press the button whose own address holds that text."""
    address, values = next(one for one in _Forms(response.text).buttons if wanted in one[0])
    return client.post(address, data=values)


def text_of(response):
    return unescape(response.text)
