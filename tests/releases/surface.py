"""Everything that a user's program can name, as a set of lines. Run as a script, it prints them."""

import enum
import inspect
import os
import re

import django


def python_names():
    import aggregation

    for name in aggregation.__all__:
        thing = getattr(aggregation, name)
        yield f"python {name}"
        if isinstance(thing, enum.EnumType):
            yield from (f"python {name}.{member.name} = {member.value}" for member in thing)
        elif hasattr(thing, "model_fields"):
            yield from (f"python {name}.{field}" for field in thing.model_fields)
        elif issubclass(thing, dict) if inspect.isclass(thing) else False:
            yield from (f"python {name}[{key}]" for key in thing.__annotations__)
        else:
            yield from _parameters(name, thing)
            for member in vars(thing) if inspect.isclass(thing) else ():
                if not member.startswith("_"):
                    yield f"python {name}.{member}"
                    yield from _parameters(f"{name}.{member}", getattr(thing, member))


def _parameters(name, thing):
    if not (inspect.isroutine(thing) or inspect.isclass(thing)):
        return
    parameters = list(inspect.signature(thing).parameters.values())
    for place, each in enumerate(parameters):
        yield f"python {name}({each.name}{'' if each.kind is each.KEYWORD_ONLY else f' at {place}'})"
    needed = (each.name for each in parameters if each.default is each.empty)
    yield f"python {name} needs ({', '.join(needed)})"


def commands():
    from django.core.management import get_commands, load_command_class

    for name in (name for name, app in get_commands().items() if app == "verdicts"):
        for action in load_command_class("verdicts", name).create_parser("verdicts", name)._actions:
            for flag in action.option_strings or [action.dest.upper()]:
                yield f"command {name} {flag}"
                yield from (f"command {name} {flag} {choice}" for choice in action.choices or ())


def routes(patterns=None, start="/"):
    from django.urls import get_resolver

    for each in get_resolver().url_patterns if patterns is None else patterns:
        path = start + re.sub(r"<[^>]+>", "*", str(each.pattern))
        yield from routes(each.url_patterns, path) if hasattr(each, "url_patterns") else [f"route {path}"]


def operations():
    from drf_spectacular.generators import SchemaGenerator

    schema = SchemaGenerator().get_schema(public=True)
    for path, methods in schema["paths"].items():
        for method, operation in methods.items():
            name = f"api {method.upper()} {path}"
            yield f"{name} is {operation['operationId']}"
            yield from (f"{name} ?{each['name']}" for each in operation.get("parameters", ()))
            yield from (f"{name} answers {status}" for status in operation["responses"] if status < "300")
    for name, shape in schema["components"]["schemas"].items():
        yield from (f"shape {name}.{field}" for field in shape.get("properties", ()))


def tasks():
    import verdicts.tasks  # noqa: F401
    from verdicts.site.celery import app

    for name in (name for name in app.tasks if name.startswith("verdicts.")):
        yield f"task {name} on {app.amqp.router.route({}, name)['queue'].name}"


def surface():
    return {*python_names(), *commands(), *routes(), *operations(), *tasks()}


if __name__ == "__main__":
    os.environ["DJANGO_SETTINGS_MODULE"] = "verdicts.site.settings"
    django.setup()
    print(*sorted(surface()), sep="\n")
