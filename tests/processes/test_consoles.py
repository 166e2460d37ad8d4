import json

from tests.builders import claim


def test_a_console_that_lacks_a_letter_gets_its_code(desk):
    cases = [claim(f"c{number}", gold="SUPPORTED") for number in range(3)]
    for case in cases:
        case["evidence"][0]["source"] = "新華社"
    desk.env["PYTHONIOENCODING"] = "cp1252"

    done = desk.run("evaluate", "-", stdin="\n".join(map(json.dumps, cases)))

    assert (done.returncode, "\\u65b0\\u83ef\\u793e" in done.stdout) == (0, True), done.stderr
