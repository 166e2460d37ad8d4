"""Uploading and reading a case's media."""

from django.urls import URLPattern

# Under a case's URL.
routes: list[URLPattern] = []
