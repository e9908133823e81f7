"""One visitor's work in the editor. The server keeps none of it: each request carries it all."""

import secrets
from dataclasses import dataclass, field
from functools import cached_property

from starlette.datastructures import FormData, UploadFile

from gearwright.core import limits
from gearwright.core.errors import BadInput, Busy, GearwrightError
from gearwright.core.fields import fields_of
from gearwright.core.names import match
from gearwright.hosting.worker_pool import Lane
from gearwright.systems.files import Checked, Fault, SystemFile, check_text, to_toml
from gearwright.systems.files.entries import FIELD, under_way
from gearwright.systems.files.toml_text import text_of
from gearwright.web.editor.draft import Row, posted_draft, rearrange
from gearwright.web.editor.reading import MOST_IN_A_DRAFT, draft_of
from gearwright.web.editor.remarks import Remark, contradictions, placed
from gearwright.web.editor.trial import Trial, tried
from gearwright.web.editor.writing import TOO_LONG, Written, comments_in
from gearwright.web.forms import Form


@dataclass
class Work:
    """With a `draft` the form is open, and `source` is the text that it was opened from."""

    source: str
    draft: Row | None = None
    # Every field that was posted, for those that are no part of the file.
    sent: dict[str, str] = field(default_factory=dict)
    refusal: GearwrightError | None = None
    focus: str = ""
    # None while it is being worked out, and while the file is faulty.
    trial: Trial | None = None

    @classmethod
    def opened(cls, text: str, sent: dict[str, str] | None = None) -> "Work":
        """In the form, or as text if the form cannot hold it."""
        work = cls(text.replace("\r\n", "\n"), sent=sent or {})
        try:
            work.draft = draft_of(work.source)
        except BadInput as refusal:
            work.refusal = refusal
        return work

    @classmethod
    def posted(cls, posted: FormData) -> "Work":
        values = ((name, posted[name]) for name in posted)
        sent = {n: v.replace("\r\n", "\n") for n, v in values if isinstance(v, str)}
        draft = posted_draft(sent) if sent.get("view") == "form" else None
        return cls(sent.get("text", ""), draft, sent)

    def uploaded(self, upload: UploadFile) -> "Work":
        return self.opened(text_of(upload.file.read(limits.FILE_BYTES + 1)), self.sent)

    def after(self, verb: str, name: str = "", kind: str = "") -> "Work":
        """What a button of the editor itself makes of it."""
        if verb == "text":
            return Work(self.text, None, self.sent, focus="tab-text")
        if verb == "form" and not self.draft:
            return self.opened(self.source, self.sent)
        if verb == "roll":
            self.sent["seed"] = str(secrets.randbelow(10**9))
        elif verb in ("add", "remove", "up", "down") and self.draft:
            if verb == "add" and self.draft.fields > MOST_IN_A_DRAFT:
                raise BadInput("The form is full. Add more in the text.")
            self.focus = rearrange(self.draft, verb, name, kind)
        return self

    @cached_property
    def written(self) -> Written | None:
        """None if there is no form, or it is far too long to be worth writing out."""
        try:
            return Written(self.draft) if self.draft else None
        except BadInput:
            return None

    @cached_property
    def comments(self) -> list[str]:
        readable = self.draft and check_text(self.source).data is not None
        return comments_in(self.source) if readable else []

    @cached_property
    def text(self) -> str:
        """The text that the form was opened from stays as it is until the form says otherwise."""
        if self.draft is None:
            return self.source
        if self.written is None:
            raise BadInput(TOO_LONG)
        unchanged = check_text(self.source).system and (was := self.opened(self.source).written)
        if unchanged and was and repr(was.data) == repr(self.written.data):
            return self.source
        comments = "\n".join(self.comments)
        return (f"{comments}\n\n" if comments else "") + to_toml(self.written.data)

    @cached_property
    def _checked(self) -> Checked:
        if self.draft and self.written is None:
            return Checked(None, None, (Fault(TOO_LONG),))
        return check_text(self.text)

    @cached_property
    def faults(self) -> list[Remark]:
        spots = self.written.spots if self.written else None
        own = contradictions(self.draft) if self.draft else ()
        return [*own, *(placed(fault, spots) for fault in self._checked.faults)]

    @cached_property
    def warnings(self) -> list[Remark]:
        spots = self.written.spots if self.written else None
        return [placed(one, spots, warning=True) for one in (self.trial or Trial()).warnings]

    def remarks(self, name: str) -> list[Remark]:
        return self._by_field.get(name, [])

    @cached_property
    def _by_field(self) -> dict[str, list[Remark]]:
        found: dict[str, list[Remark]] = {}
        for remark in (*self.faults, *self.warnings):
            found.setdefault(remark.field, []).append(remark)
        return found

    @property
    def system(self) -> SystemFile | None:
        return None if self.faults else self._checked.system

    def sound(self) -> SystemFile:
        if self.system is None:
            raise BadInput("These rules have faults. Fix them first: each is listed and marked.")
        return self.system

    @property
    def rule_names(self) -> list[str]:
        return [rule.name for rule in self.sound().contents.rules]

    @property
    def rule(self) -> str:
        """The one to try: that in which something was last typed, or else the one chosen."""
        edited = self.sent.get(f"rule.{self.sent.get('editing')}.name", "")
        wanted = (match(name, self.rule_names) for name in (edited, self.sent.get("trying", "")))
        return next(filter(None, wanted), self.rule_names[0])

    @cached_property
    def inputs(self) -> Form:
        """The inputs to try."""
        fields = fields_of(self.sound().rule_class(self.rule))
        own = [one for one in fields if one.name.startswith(f"{FIELD}.")]
        return Form(own, {one.name: self.sent.get(one.name, "").strip() for one in own}, "try")

    @property
    def resuming(self) -> set[str]:
        """Those of them that take up work under way."""
        entries = under_way(self.sound().rule_class(self.rule).definition)
        return {f"{FIELD}.{entry.name}" for entry in entries.values()}

    @property
    def set_aside(self) -> dict[str, str]:
        """Inputs to try that have no field just now, and are kept for when they have one again."""
        names = [name for name in self.sent if name.startswith(f"{FIELD}.")][: limits.FILE_ENTRIES]
        shown = self.inputs.values if self.system else {}
        names += [] if self.system else ["trying"]
        return {n: self.sent[n] for n in names if self.sent.get(n) and n not in shown}

    @property
    def seed(self) -> int:
        seed = self.sent.get("seed", "")
        return int(seed) if seed.isdecimal() and len(seed) < 10 else 1

    def try_out(self, lane: Lane, seconds: float | None) -> None:
        """After `seconds` the page is drawn without it, and asks again."""
        if self.system is None:
            return
        inputs = {n.removeprefix(f"{FIELD}."): text for n, text in self.inputs.raw().items()}
        try:
            self.trial = lane.begun(tried, self.text, self.rule, inputs, self.seed)(seconds)
        except (TimeoutError, Busy):
            return
        except GearwrightError as refusal:
            self.trial = Trial(refusal=refusal)
        self.inputs.error = self.trial.refusal
