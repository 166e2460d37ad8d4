from io import StringIO

from django.core.management import call_command


def run(*arguments):
    out, said = StringIO(), StringIO()
    call_command(*map(str, arguments), stdout=out, stderr=said)
    return out.getvalue(), said.getvalue()
