import re

import pytest
from django.core.management import CommandError, call_command

from verdicts.usecases.people.access import role_in
from verdicts.usecases.people.keys import user_of_key


def test_on_a_new_desk_it_makes_the_database_and_prints_only_the_key(desk):
    done = desk.run("create_key", "pipeline")
    assert re.fullmatch(r"vd_[-\w]{43}\n", done.stdout)
    assert done.stderr == ""


@pytest.mark.parametrize(("options", "role"), [((), "lead"), (("--role", "ingest-only"), "ingest")])
def test_a_projects_key_has_a_role_there_only(claims, videos, capsys, options, role):
    call_command("create_key", "pipeline", "--project", "claims", *options)
    user = user_of_key(capsys.readouterr().out.strip())
    assert (role_in(claims, user), role_in(videos, user)) == (role, None)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("a", "--project", "claim"), "the projects are: claims"),
        (("a", "--project", ""), "there is no project"),
        (("a", "--role", "viewer"), "--role needs --project"),
        ((" ",), "name: should have"),
    ],
)
def test_bad_arguments_are_explained(claims, arguments, words):
    with pytest.raises(CommandError, match=words):
        call_command("create_key", *arguments)


@pytest.mark.parametrize(
    ("name", "value"),
    [("DATABASE_URL", "mysql://a"), ("REDIS_URL", "localhost"), ("PUBLIC_URL", "desk.example.org")],
)
def test_a_setting_that_makes_no_sense_stops_start_up_by_name(desk, name, value):
    desk.env[name] = value
    done = desk.run("create_key", "pipeline")
    assert (done.returncode, done.stderr.startswith(f"Configuration error: {name} should")) == (1, True)
