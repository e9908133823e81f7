"""Clockworking on the command line."""


def test_a_pool_is_typed_as_players_write_it(run):
    built = run("reign build --pool 8+MD --familiarity routine --dice 10,7,6,6,5,4,3,2 --json").json
    assert (built["width"], built["height"], built["days"]) == (3, 6, 0.5)


def test_a_missed_requirement_exits_with_3_and_bad_input_with_2(run):
    refused = run("reign build --pool 5 --trapmaker --no-materials")
    assert (refused.status, refused.out) == (3, "")
    assert "Trapmaker" in refused.err
    assert "materials" in refused.err
    assert run("reign design --movement 7").status == 2
