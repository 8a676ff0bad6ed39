from django.urls import path

from apps.remediation.api import actions, nodes, plans, policy

_NODE = "nodes/<str:cluster>/<str:name>"

api_urlpatterns = [
    path("actions/", actions.ActionList.as_view(), name="actions"),
    path("actions/<int:pk>/", actions.ActionDetail.as_view(), name="action"),
    path("actions/<int:pk>/approve/", actions.Approve.as_view(), name="action_approve"),
    path("actions/<int:pk>/reject/", actions.Reject.as_view(), name="action_reject"),
    path("actions/<int:pk>/cancel/", actions.Cancel.as_view(), name="action_cancel"),
    path("actions/<int:pk>/override/", actions.Override.as_view(), name="action_override"),
    path("actions/<int:pk>/review/", actions.Review.as_view(), name="action_review"),
    path("actions/<int:pk>/settle/", actions.Settle.as_view(), name="action_settle"),
    path("actions/<int:pk>/amend/", actions.Amend.as_view(), name="action_amend"),
    path("actions/<int:pk>/report/", actions.WebhookReport.as_view(), name="action_report"),
    path("actions/<int:pk>/bundle/", actions.Bundle.as_view(), name="action_bundle"),
    path("actions/<int:pk>/files/<str:name>", actions.File.as_view(), name="action_file"),
    path("plans/", plans.PlanList.as_view(), name="plans"),
    path("plans/<int:pk>/", plans.PlanDetail.as_view(), name="plan"),
    path("plans/<int:pk>/approve/", plans.ApprovePlan.as_view(), name="plan_approve"),
    path("plans/<int:pk>/reject/", plans.reject, name="plan_reject"),
    path("plans/<int:pk>/cancel/", plans.cancel, name="plan_cancel"),
    path("sweeps/", plans.SweepList.as_view(), name="sweeps"),
    path("sweeps/<int:pk>/", plans.SweepDetail.as_view(), name="sweep"),
    path("sweeps/<int:pk>/approve/", plans.ApproveSweep.as_view(), name="sweep_approve"),
    path("sweeps/<int:pk>/cancel/", plans.CancelSweep.as_view(), name="sweep_cancel"),
    path("out-of-service/", nodes.Board.as_view(), name="out_of_service"),
    path("validations/", nodes.ValidationList.as_view(), name="validations"),
    path("validations/<int:pk>/", nodes.ValidationDetail.as_view(), name="validation"),
    path("validations/<int:pk>/baseline/", nodes.SetBaseline.as_view(), name="validation_baseline"),
    path(f"{_NODE}/hand-over/", nodes.HandOver.as_view(), name="node_hand_over"),
    path(f"{_NODE}/dismiss/", nodes.Dismiss.as_view(), name="node_dismiss"),
    path(f"{_NODE}/repair/", nodes.RecordRepair.as_view(), name="node_repair"),
    path(f"{_NODE}/retire/", nodes.Retire.as_view(), name="node_retire"),
    path("clusters/<str:cluster>/policy/", policy.ClusterPolicy.as_view(), name="policy"),
    path("clusters/<str:cluster>/stop/", policy.Stop.as_view(), name="stop"),
    path("clusters/<str:cluster>/start/", policy.Start.as_view(), name="start"),
    path("clusters/<str:cluster>/breakers/<str:source>/reset/", policy.Reset.as_view(), name="breaker_reset"),
]
