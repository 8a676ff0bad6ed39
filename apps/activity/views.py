from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from apps.accounts.models import Role, User
from apps.accounts.permissions import role_required
from apps.activity import audit
from apps.core.pagination import keyset_page

PAGE_SIZE = 50


@require_safe
@role_required(Role.ADMIN)
def audit_log(request: HttpRequest) -> HttpResponse:
    filters = audit.AuditFilter(request.GET, audit.entries())
    entries = filters.qs if filters.is_valid() else audit.entries().none()
    context = {
        "page": keyset_page(entries, audit.ORDERING, request.GET.get("cursor"), PAGE_SIZE),
        "form": filters.form,
        "actors": User.objects.order_by("username").values_list("username", flat=True),
        "kinds": audit.entries().order_by("kind").values_list("kind", flat=True).distinct(),
    }
    return render(request, "activity/audit.html", context)
