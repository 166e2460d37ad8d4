from django.http import HttpRequest, HttpResponse


def choose_file(request: HttpRequest, slug: str) -> HttpResponse:
    raise NotImplementedError
