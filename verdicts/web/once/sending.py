"""What makes two requests the same sending of a form, and a reply that only such a request can read."""

import hashlib
import json
from base64 import b64decode, b64encode, urlsafe_b64encode
from dataclasses import dataclass
from functools import partial

from cryptography.fernet import Fernet, InvalidToken
from django.conf import settings
from django.core.files.uploadedfile import UploadedFile
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac

# The hidden field that names one drawing of one form.
FORM_TOKEN = "form_token"


@dataclass(frozen=True)
class Sending:
    browser: str
    form: str
    digest: str
    cipher: Fernet

    @classmethod
    def of(cls, request: HttpRequest) -> "Sending | None":
        """None for a request that comes from no drawn form."""
        if settings.CSRF_COOKIE_NAME not in request.COOKIES or not request.POST.get(FORM_TOKEN):
            return None
        browser = [
            request.COOKIES.get(name) for name in (settings.CSRF_COOKIE_NAME, settings.SESSION_COOKIE_NAME)
        ]
        form = [browser, request.POST[FORM_TOKEN]]
        files = [(name, [_summary(file) for file in some]) for name, some in request.FILES.lists()]
        whole = [form, request.get_full_path(), sorted(request.POST.lists()), sorted(files)]
        return cls(
            browser=_keyed("browser", browser).hex(),
            form=_keyed("form", form).hex(),
            digest=_keyed("digest", whole).hex(),
            cipher=Fernet(urlsafe_b64encode(_keyed("reply", whole))),
        )

    def seal(self, response: HttpResponse) -> str:
        """With its cookies, which carry its messages and any new sign-in."""
        reply = {
            "status": response.status_code,
            "headers": dict(response.headers),
            "cookies": [cookie.OutputString() for cookie in response.cookies.values()],
            "content": b64encode(response.content).decode(),
        }
        return self.cipher.encrypt(json.dumps(reply).encode()).decode()

    def unseal(self, sealed: str) -> HttpResponse | None:
        try:
            reply = json.loads(self.cipher.decrypt(sealed))
        except InvalidToken:
            return None
        onward = reply["headers"].get("Location")
        kind = partial(HttpResponseRedirect, onward) if onward else HttpResponse
        response = kind(content=b64decode(reply["content"]), status=reply["status"], headers=reply["headers"])
        for cookie in reply["cookies"]:
            response.cookies.load(cookie)
        return response


def _keyed(purpose: str, value: object) -> bytes:
    return salted_hmac(f"verdicts.once.{purpose}", json.dumps(value), algorithm="sha256").digest()


def _summary(file: "UploadedFile[bytes]") -> tuple[str | None, str]:
    digest = hashlib.file_digest(file, "sha256")
    file.seek(0)
    return file.name, digest.hexdigest()
