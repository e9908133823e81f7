"""What a reader would see, according to parsers that are not ours."""

import re
from html.parser import HTMLParser

import bbcode
from markdown_it import MarkdownIt

STOCK = ("b", "i", "s", "size", "list", "spoiler")
VOTE = re.compile(r"^[\s-]*[\[☐☑☒]", re.MULTILINE)
VOID = {"meta", "link", "br"}


def from_bbcode(text):
    """The visible text. Fails unless every tag is a stock one, closed in order."""
    parser = bbcode.Parser(install_defaults=False, newline="\n")
    for tag in (*STOCK, "plain", "*", "url", "user", "quote", "color", "img"):
        parser.add_simple_formatter(tag, "%(value)s")
    shown, within = [], []
    for kind, tag, _, source in parser.tokenize(text):
        if within[-1:] == ["plain"] and (kind, tag) != (parser.TOKEN_TAG_END, "plain"):
            shown.append(source)
        elif kind == parser.TOKEN_TAG_END:
            assert within.pop() == tag
        elif kind == parser.TOKEN_TAG_START and tag == "*":
            assert within[-1] == "list"
        elif kind == parser.TOKEN_TAG_START:
            assert tag in (*STOCK, "plain")
            within.append(tag)
        else:
            assert "[" not in source
            assert "@" not in source
            shown.append(source)
    assert within == []
    return "".join(shown)


class Page(HTMLParser):
    def __init__(self, text):
        super().__init__()
        self.text, self.tags, self.links, self._within = "", set(), [], []
        self.feed(text)
        assert self._within == []

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.links += [value for name, value in attributes if name in ("href", "src")]
        self._within += [] if tag in VOID else [tag]

    def handle_endtag(self, tag):
        assert tag in VOID or self._within.pop() == tag

    def handle_data(self, data):
        self.text += data


def from_markdown(text):
    page = Page(MarkdownIt().enable(["table", "strikethrough"]).render(text))
    ours = {"p", "br", "strong", "em", "s", "h2", "h3", "ul", "li"}
    assert page.tags <= ours | {"table", "thead", "tbody", "tr", "th", "td"}
    assert not re.search("@(?!\u200b)", text)
    return page.text.replace("\u200b", "")


READERS = {"bbcode": from_bbcode, "markdown": from_markdown, "discord": from_markdown}


def with_boxes(format, text):
    """The same for a ballot, whose boxes are the only brackets that may stand unescaped."""
    return READERS[format](re.sub(r"(?m)^\[ \] ", "☐ ", text)).replace("☐ ", "[ ] ")
