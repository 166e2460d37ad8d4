from django.urls import include, path

from verdicts.web.accounts import PasswordView
from verdicts.web.managing import (
    administration,
    deleting,
    keys,
    members,
    new_case,
    policy,
    projects,
    versions,
)

_settings = [
    path("", projects.general, name="settings"),
    path("delete/", deleting.project, name="delete-project"),
    path("members/", members.members, name="members"),
    path("members/<int:pk>/role/", members.set_role, name="set-role"),
    path("members/<int:pk>/remove/", members.remove, name="remove-member"),
    path("invitations/<int:pk>/revoke/", members.revoke_link, name="revoke-invitation"),
    path("keys/", keys.keys, name="keys"),
    path("keys/<int:pk>/revoke/", keys.revoke, name="revoke-key"),
    path("policy/", policy.editor, name="policy"),
    path("policy/preview/", policy.preview, name="preview-policy"),
    path("versions/", versions.versions, name="policy-versions"),
    path("aggregate-again/", versions.run_again, name="aggregate-project"),
]
_administration = [
    path("", administration.administration, name="administration"),
    path("people/<int:pk>/active/", administration.set_active, name="set-active"),
    path("people/<int:pk>/administrator/", administration.set_administrator, name="set-administrator"),
    path("people/<int:pk>/password-link/", administration.password_link, name="password-link"),
    path(
        "people/<int:pk>/password-link/revoke/", administration.revoke_password, name="revoke-password-link"
    ),
    path("invitations/<int:pk>/revoke/", administration.revoke_link, name="revoke-administrator-invitation"),
    path("keys/<int:pk>/revoke/", administration.revoke, name="revoke-administrator-key"),
]
urlpatterns = [
    path("account/", PasswordView.as_view(), name="password"),
    path("administration/", include(_administration)),
    path("new-project/", projects.new_project, name="new-project"),
    path("projects/<slug:slug>/cases/new/", new_case.new_case, name="new-case"),
    path("projects/<slug:slug>/cases/<int:pk>/delete/", deleting.case, name="delete-case"),
    path("projects/<slug:slug>/settings/", include(_settings)),
]
