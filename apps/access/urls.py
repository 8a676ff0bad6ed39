from allauth.account import views as allauth
from django.urls import path
from drf_spectacular.views import SpectacularJSONAPIView

from apps.access import managing, oidc, views
from apps.access.api import teams, tokens, users

urlpatterns = [
    path("account/", views.account, name="account"),
    path("account/tokens/<int:pk>/revoke/", views.revoke_token, name="revoke_token"),
    path("people/", views.people, name="people"),
    path("people/new/", managing.person, name="add_person"),
    path("people/<int:pk>/", managing.person, name="person"),
    path("people/<int:pk>/tokens/", managing.add_token, name="add_token"),
    path("people/teams/new/", managing.team, name="add_team"),
    path("people/teams/<int:pk>/", managing.team, name="team"),
    path("people/teams/<int:pk>/remove/", managing.remove_team, name="remove_team"),
    path("api/docs/", views.api_reference, name="api_reference"),
    path("accounts/oidc/start/", oidc.start, name="oidc_start"),
    path("accounts/oidc/callback/", oidc.callback, name="oidc_callback"),
]

api_urlpatterns = [
    path("me/", users.Me.as_view(), name="me"),
    path("users/", users.UserList.as_view(), name="users"),
    path("users/<str:name>/", users.UserDetail.as_view(), name="user"),
    path("teams/", teams.TeamList.as_view(), name="teams"),
    # A team's name may hold a slash.
    path("teams/<path:name>/", teams.TeamDetail.as_view(), name="team"),
    path("tokens/", tokens.TokenList.as_view(), name="tokens"),
    path("tokens/<int:pk>/revoke/", tokens.Revoke.as_view(), name="token_revoke"),
    path("schema/", SpectacularJSONAPIView.as_view(), name="schema"),
]

# django-allauth looks these up with no namespace. Its sign-up and e-mail pages are left out.
sign_in_urlpatterns = [
    path("accounts/login/", views.sign_in, name="account_login"),
    path("accounts/logout/", allauth.logout, name="account_logout"),
    path("accounts/password/change/", allauth.password_change, name="account_change_password"),
    path("accounts/password/set/", allauth.password_set, name="account_set_password"),
]
