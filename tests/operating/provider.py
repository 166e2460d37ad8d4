"""A small OpenID Connect provider on loopback: discovery, the code flow with PKCE, and signed ID tokens."""

import json
import secrets
import time
from base64 import urlsafe_b64encode
from hashlib import sha256
from threading import Thread
from urllib.parse import urlencode

from joserfc import jwt
from joserfc.jwk import ECKey
from werkzeug import Request, Response
from werkzeug.serving import make_server
from werkzeug.utils import redirect


class SignOnProvider:
    def __init__(self):
        self.key = self.signing_key = ECKey.generate_key(parameters={"kid": "one"})
        self.grants, self.false_claims = {}, {}
        self.server = make_server("127.0.0.1", 0, Request.application(self.answer))
        self.issuer = f"http://127.0.0.1:{self.server.server_port}"
        self.described, self.takes_secret_in = {}, "header"
        Thread(target=self.server.serve_forever, args=[0.01], daemon=True).start()

    def answer(self, request):
        if request.path == "/authorize":
            code = secrets.token_hex()
            self.grants[code] = request.args.to_dict() | {"sub": request.form["sub"]}
            return redirect(
                f"{request.args['redirect_uri']}?{urlencode({'code': code, 'state': request.args['state']})}"
            )
        if request.path == "/token" and self.secret_in(request) != "secret":
            return Response(json.dumps({"error": "invalid_client"}), 401, content_type="application/json")
        body = {"/.well-known/openid-configuration": self.describe, "/keys": self.keys, "/token": self.token}
        if (path := request.path.removeprefix("/common")) not in body:
            return Response("Not found", 404)
        return Response(json.dumps(body[path](request)), content_type="application/json")

    def secret_in(self, request):
        if self.takes_secret_in == "header":
            return request.authorization and request.authorization.password
        return not request.authorization and request.form.get("client_secret")

    def describe(self, request):
        return {
            "issuer": self.issuer,
            "authorization_endpoint": f"{self.issuer}/authorize",
            "token_endpoint": f"{self.issuer}/token",
            "jwks_uri": f"{self.issuer}/keys",
            "id_token_signing_alg_values_supported": ["ES256"],
        } | self.described

    def keys(self, request):
        return {"keys": [self.key.as_dict(private=False)]}

    def token(self, request):
        grant = self.grants.pop(request.form["code"])
        challenge = urlsafe_b64encode(sha256(request.form["code_verifier"].encode()).digest()).rstrip(b"=")
        assert challenge.decode() == grant["code_challenge"]
        now = int(time.time())
        claims = {"iss": self.issuer, "aud": grant["client_id"], "iat": now, "exp": now + 60}
        claims |= {"sub": grant["sub"], "email": grant["sub"], "nonce": grant["nonce"]} | self.false_claims
        signed = jwt.encode({"alg": "ES256", "kid": "one"}, claims, self.signing_key)
        return {"access_token": "unused", "token_type": "Bearer", "id_token": signed}
