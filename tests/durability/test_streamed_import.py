import io
import json
import tracemalloc
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gearwright import BadInput, Campaign
from gearwright.campaign import export_reader, transfer

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=8,
)


class Trickle(io.BytesIO):
    """Gives a few bytes at a time, so that a value can be cut anywhere."""

    def read(self, size):
        return super().read(min(size, 7))


@given(
    st.dictionaries(st.sampled_from(["a", "format", "z"]), VALUES),
    st.lists(VALUES, max_size=4),
    st.sampled_from([None, 0, 2]),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "utf-16-be"]),
)
def test_it_reads_what_the_json_module_does(head, events, indent, encoding):
    text = json.dumps(head | {"events": events}, indent=indent, sort_keys=True, ensure_ascii=False)
    lines = io.BytesIO()
    found = export_reader.split_export(Trickle(text.encode(encoding)), lines, 10**6)
    assert found == (head, len(events))
    assert [json.loads(line) for line in lines.getvalue().splitlines()] == events


@pytest.mark.parametrize(
    "saved",
    [
        str.encode,
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: json.dumps(json.loads(text), indent=2, ensure_ascii=False).encode("utf-8-sig"),
        lambda text: json.dumps(dict(sorted(json.loads(text).items()))).encode(),
    ],
)
def test_a_file_imports_however_it_was_saved(new_campaign, saved):
    campaign = new_campaign()
    campaign.add_character("Zoë", {"mind": 3})
    transfer.import_into(Path("copy"), Trickle(saved(campaign.export())))
    with Campaign.open("copy") as copy:
        assert copy.export() == campaign.export()


def test_every_cut_and_anything_after_the_end_is_refused(new_campaign):
    text = new_campaign().export().rstrip()
    for faulty in [*(text[:end] for end in range(len(text))), text + text]:
        with pytest.raises(BadInput, match="cut off"):
            transfer.import_into(Path("copy"), faulty)
    assert not Path("copy").exists()


def test_a_stream_of_unknown_length_is_stopped_at_the_limit(monkeypatch):
    monkeypatch.setattr(transfer, "MOST_BYTES", 2**20)
    with pytest.raises(BadInput, match="limit of 1 MB"):
        transfer.import_into(Path("copy"), io.BytesIO(b" " * 2**21))


def test_memory_does_not_grow_with_the_export():
    Path("export").write_text(json.dumps({"events": [{"note": "x" * 8000}] * 2000}))
    with Path("export").open("rb") as export, Path("lines").open("wb") as lines:
        tracemalloc.start()
        _, count = export_reader.split_export(export, lines, 2**30)
        _, peak = tracemalloc.get_traced_memory()
        tracemalloc.stop()
    assert (count, peak < Path("export").stat().st_size / 4) == (2000, True)
