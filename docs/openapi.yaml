openapi: 3.0.3
info: {title: gpufleet API, version: '1', description: 'Send `Authorization: Bearer TOKEN`. Lists give `results`,
    and `next` until the last page. An error gives `detail`: 400 for bad input, 401 without a valid token, 403 without
    the role, 409 where the current state forbids it, 413 for too large a body, 429 for too many requests.'}
paths:
  /api/v1/accuracy/:
    get:
      operationId: accuracy_retrieve
      summary: Each cause's precision and false isolations
      parameters:
      - in: query
        name: cluster
        schema: {type: string, default: ''}
      - in: query
        name: days
        schema: {type: integer, maximum: 3650, minimum: 1, default: 90}
      tags: [learning]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AccuracyList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/:
    get:
      operationId: actions_list
      summary: Every action, newest first, the steps of gpufleet's own plans included
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: incident
        schema: {type: number}
      - in: query
        name: kind
        schema:
          type: string
          enum: [adopt_cordon, collect_evidence, cordon, diagnostics, drain, driver_restart, evict_replica, gpu_reset,
            hold_upgrades, make_room, plugin_restart, reboot, release_upgrades, replace, restart_workload, uncordon,
            validate]
        description: '* `cordon` - Cordon

          * `adopt_cordon` - Adopt the cordon

          * `uncordon` - Return to service

          * `drain` - Drain

          * `collect_evidence` - Collect evidence

          * `diagnostics` - Run diagnostics

          * `gpu_reset` - Reset the GPU

          * `driver_restart` - Restart the driver

          * `reboot` - Reboot

          * `validate` - Validate

          * `plugin_restart` - Restart the device plugin

          * `restart_workload` - Restart the workload

          * `replace` - Replace

          * `make_room` - Make room

          * `evict_replica` - Evict the replica

          * `hold_upgrades` - Hold driver upgrades

          * `release_upgrades` - Release driver upgrades'
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: node
        schema: {type: string}
      - in: query
        name: plan
        schema: {type: number}
      - in: query
        name: state
        schema:
          type: string
          enum: [approved, cancelled, expired, failed, lapsed, proposed, rejected, running, succeeded, unknown]
        description: '* `proposed` - Proposed

          * `approved` - Approved

          * `running` - Running

          * `succeeded` - Succeeded

          * `failed` - Failed

          * `unknown` - Unknown

          * `rejected` - Rejected

          * `expired` - Expired

          * `lapsed` - Lapsed

          * `cancelled` - Cancelled'
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedActionList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: actions_create
      summary: Request an action. It is proposed even if a gate blocks it
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ActionRequest'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/:
    get:
      operationId: actions_retrieve
      summary: One action
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/amend/:
    post:
      operationId: actions_amend_create
      summary: Give a replacement request its ticket, or its new node
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Amendment'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/approve/:
    post:
      operationId: actions_approve_create
      summary: Approve; 403 for its requester, 409 when blocked, lapsed or already decided
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/bundle/:
    get:
      operationId: actions_bundle_retrieve
      summary: The vendor's evidence for the action's node, as a zip
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/cancel/:
    post:
      operationId: actions_cancel_create
      summary: Cancel an action, even a running one, and the steps after it
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/files/{name}:
    get:
      operationId: actions_files_retrieve
      summary: A log or file that the action saved
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/override/:
    post:
      operationId: actions_override_create
      summary: An admin's emergency override
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/reject/:
    post:
      operationId: actions_reject_create
      summary: Reject a proposal, which cancels the steps after it
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/report/:
    post:
      operationId: actions_report_create
      summary: A webhook's later report. It is signed with the webhook's secret, and needs no token
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Report'}
        required: true
      responses:
        '204': {description: No response body}
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/review/:
    post:
      operationId: actions_review_create
      summary: Review someone else's emergency override
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/actions/{id}/settle/:
    post:
      operationId: actions_settle_create
      summary: Say how an action with an unknown outcome went
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Settlement'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Action'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/agents/:
    get:
      operationId: agents_list
      summary: What each node's agent last reported
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: node
        schema: {type: string}
        description: The node's name
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedAgentList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/audit/:
    get:
      operationId: audit_list
      summary: The audit log, newest first (admin)
      parameters:
      - in: query
        name: actor
        schema: {type: string}
        description: Who did it.
      - in: query
        name: cluster
        schema: {type: string}
        description: A cluster's name.
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: kind
        schema: {type: string}
        description: 'A kind, or its start: `token`.'
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: q
        schema: {type: string}
        description: Words in the summary.
      - in: query
        name: since
        schema: {type: string, format: date}
        description: The first day, in UTC.
      - in: query
        name: until
        schema: {type: string, format: date}
        description: The last day, in UTC.
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedAuditEntryList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/causes/:
    get:
      operationId: causes_list
      summary: Every cause that gpufleet can diagnose
      parameters:
      - in: query
        name: domain
        schema: {type: string}
      - in: query
        name: q
        schema: {type: string}
        description: Words.
      tags: [causes]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CauseList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/causes/{cause_id}/:
    get:
      operationId: causes_retrieve
      summary: One cause
      parameters:
      - in: path
        name: cause_id
        schema: {type: string}
        required: true
      tags: [causes]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Cause'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/causes/{cause_id}/runbook/:
    put:
      operationId: causes_runbook_update
      summary: Set a cause's runbook link
      parameters:
      - in: path
        name: cause_id
        schema: {type: string}
        required: true
      tags: [causes]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Runbook'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Cause'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/clusters/:
    get:
      operationId: clusters_list
      summary: Clusters
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [inventory]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedClusterList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/clusters/{cluster}/breakers/{source}/reset/:
    post:
      operationId: clusters_breakers_reset_create
      summary: Reset a tripped breaker
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      - in: path
        name: source
        schema: {type: string}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Policy'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/clusters/{cluster}/policy/:
    get:
      operationId: clusters_policy_retrieve
      summary: A cluster's limits on actions
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Policy'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: clusters_policy_partial_update
      summary: Change a cluster's limits on actions. Needs an admin
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedPolicyChange'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Policy'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/clusters/{cluster}/start/:
    post:
      operationId: clusters_start_create
      summary: Release the stop switch
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Policy'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/clusters/{cluster}/stop/:
    post:
      operationId: clusters_stop_create
      summary: Throw the stop switch
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Policy'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/connections/:
    get:
      operationId: connections_list
      summary: How each watched cluster is reached
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedConnectionList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: connections_create
      summary: Connect a cluster, read-only. Needs an admin
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewConnection'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AccessReport'}
          description: ''
        '409':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LackingAccess'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/connections/{cluster}/:
    get:
      operationId: connections_retrieve
      summary: How one cluster is reached
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Connection'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    delete:
      operationId: connections_destroy
      summary: Stop watching a cluster, whose history stays. Needs an admin
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204': {description: No response body}
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/connections/{cluster}/check/:
    post:
      operationId: connections_check_create
      summary: Check a cluster's connection, its rights and its Prometheus. Needs an admin
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ConnectionCheck'}
          description: ''
        '409':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LackingAccess'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/connections/{cluster}/credentials/:
    put:
      operationId: connections_credentials_update
      summary: Replace a cluster's credentials, if the new ones can read it. Needs an admin
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewCredentials'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AccessReport'}
          description: ''
        '409':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LackingAccess'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/connections/{cluster}/settings/:
    get:
      operationId: connections_settings_retrieve
      summary: A cluster's exporter and Prometheus settings. Needs an admin
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ConnectionSettings'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: connections_settings_partial_update
      summary: Change a cluster's exporter and Prometheus settings. Needs an admin
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedConnectionSettings'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ConnectionSettings'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/connections/{cluster}/tokens/:
    post:
      operationId: connections_tokens_create
      summary: Issue an ingest or progress token. Needs an admin
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewIngestToken'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/IssuedToken'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/corrective-actions/:
    get:
      operationId: corrective_actions_list
      summary: Corrective actions, newest first
      parameters:
      - in: query
        name: cause
        schema: {type: string}
      - in: query
        name: cluster
        schema: {type: string}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: owner
        schema: {type: string}
      - in: query
        name: review
        schema: {type: number}
      - in: query
        name: state
        schema:
          type: string
          enum: [done, dropped, open, verified]
        description: '* `open` - Open

          * `done` - Done, not verified

          * `verified` - Verified

          * `dropped` - Dropped'
      - in: query
        name: team
        schema: {type: string}
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedCorrectiveActionList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/corrective-actions/{id}/:
    get:
      operationId: corrective_actions_retrieve
      summary: One corrective action
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CorrectiveAction'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: corrective_actions_partial_update
      summary: Edit an open action
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedCorrectiveActionEdit'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CorrectiveAction'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/corrective-actions/{id}/done/:
    post:
      operationId: corrective_actions_done_create
      summary: Say that a corrective action is done; 403 for anyone but its owner
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Done'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CorrectiveAction'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/corrective-actions/{id}/drop/:
    post:
      operationId: corrective_actions_drop_create
      summary: Drop a corrective action, with a reason
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Drop'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CorrectiveAction'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/corrective-actions/{id}/verify/:
    post:
      operationId: corrective_actions_verify_create
      summary: Record a corrective action's test; 403 for whoever said it was done
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Verification'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CorrectiveAction'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/devices/:
    get:
      operationId: devices_list
      summary: GPUs that are in a node now, answering or not
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: missing
        schema: {type: boolean}
        description: Absent from telemetry
      - in: query
        name: node
        schema: {type: string}
        description: The node's name
      tags: [inventory]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedDeviceList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/devices/{uuid}/:
    get:
      operationId: devices_retrieve
      summary: One GPU, installed or not, with the slots it has sat in
      parameters:
      - in: path
        name: uuid
        schema: {type: string}
        required: true
      tags: [inventory]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/DeviceDetail'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/devices/{uuid}/take-out/:
    post:
      operationId: devices_take_out_create
      summary: Record that a missing card was taken out of its node; 409 while it answers
      parameters:
      - in: path
        name: uuid
        schema: {type: string}
        required: true
      tags: [inventory]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Device'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/diagnose/:
    post:
      operationId: diagnose_create
      summary: Diagnose logs and command output
      tags: [diagnose]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GivenFiles'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Paste'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/diagnose/{id}/:
    get:
      operationId: diagnose_retrieve
      summary: An earlier diagnosis of files
      parameters:
      - in: path
        name: id
        schema: {type: string}
        required: true
      tags: [diagnose]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Paste'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/diagnose/{id}/incident/:
    post:
      operationId: diagnose_incident_create
      summary: Open an incident on that evidence, or join one
      parameters:
      - in: path
        name: id
        schema: {type: string}
        required: true
      tags: [diagnose]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Filing'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/exporters/:
    get:
      operationId: exporters_list
      summary: How scraping each node's exporter is going
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedExporterList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/first-token-studies/:
    get:
      operationId: first_token_studies_list
      summary: First-token studies, newest first
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster of its SLO
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 20}
      tags: [slos]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedStudyList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: first_token_studies_create
      summary: Split the time to a first token
      tags: [slos]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewStudy'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Study'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/first-token-studies/{id}/:
    get:
      operationId: first_token_studies_retrieve
      summary: One first-token study
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [slos]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Study'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/imports/:
    get:
      operationId: imports_list
      summary: Imported history
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedImportList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: imports_create
      summary: Import history, or preview that
      tags: [reliability]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewImport'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Preview
                type: object
                properties:
                  cluster: {type: string}
                  is_new_cluster: {type: boolean}
                  is_known: {type: boolean}
                  began_at: {type: string}
                  ended_at: {type: string}
                  nodes: {type: integer}
                  gpus_per_node: {type: integer}
                  outages: {type: integer}
                  replacements: {type: integer, nullable: true}
                  listed_nodes: {type: integer}
                  notes:
                    type: array
                    items: {type: string}
                  first_rows:
                    type: array
                    items:
                      title: Entry
                      description: An outage, a replacement, or both.
                      type: object
                      properties:
                        node: {type: string}
                        started_at: {type: string}
                        ended_at: {default: null, type: string, nullable: true}
                        is_open: {type: boolean, default: false}
                        is_outage: {type: boolean, default: true}
                        is_planned: {type: boolean, default: false}
                        cause: {type: string, default: ''}
                        replaced: {default: null, title: Part, description: 'One of: gpu, node, other, tray.', type: string,
                          nullable: true}
                        serial: {type: string, default: ''}
                        cards: {type: integer, default: 1}
                      required: [node, started_at]
                  digest: {type: string}
                required: [cluster, is_new_cluster, is_known, began_at, ended_at, nodes, gpus_per_node, outages,
                  replacements, listed_nodes, notes, first_rows, digest]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/imports/{id}/:
    delete:
      operationId: imports_destroy
      summary: Remove an import
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204': {description: No response body}
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/:
    get:
      operationId: incidents_list
      summary: 'Incidents, newest first: closed ones too, merged ones not'
      parameters:
      - in: query
        name: cause
        schema: {type: string}
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: device
        schema: {type: string}
        description: A suspect GPU's UUID
      - in: query
        name: domain
        schema:
          type: string
          enum: [driver, fabric, hardware, none, runtime, scheduling, undetermined, workload]
        description: '* `hardware` - Hardware

          * `fabric` - Fabric

          * `driver` - Driver

          * `runtime` - Runtime

          * `workload` - Workload

          * `scheduling` - Scheduling

          * `none` - None

          * `undetermined` - Undetermined'
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: namespace
        schema: {type: string}
        description: An affected pod's namespace
      - in: query
        name: needs
        schema:
          type: string
          enum: [acknowledgement, update]
        description: '* `acknowledgement` - Acknowledgement

          * `update` - A customer update'
      - in: query
        name: node
        schema: {type: string}
        description: An implicated node's name
      - in: query
        name: owner
        schema: {type: string}
      - in: query
        name: severity
        schema:
          type: string
          enum: [critical, high, low, medium]
        description: '* `critical` - Critical

          * `high` - High

          * `medium` - Medium

          * `low` - Low'
      - in: query
        name: status
        schema:
          type: string
          enum: [open, resolved]
        description: '* `open` - Open

          * `resolved` - Resolved'
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedIncidentList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: incidents_create
      summary: Open an incident by hand
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Opening'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/:
    get:
      operationId: incidents_retrieve
      summary: One incident; a merged one names its successor
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/acknowledge/:
    post:
      operationId: incidents_acknowledge_create
      summary: Acknowledge an incident, which stops its paging
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/audiences/:
    get:
      operationId: incidents_audiences_retrieve
      summary: The customers that an incident concerns, and when each is owed an update
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Audiences'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/budget/:
    post:
      operationId: incidents_budget_create
      summary: Say whether an error budget is burning
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/BudgetMark'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/bundle/:
    get:
      operationId: incidents_bundle_retrieve
      summary: An incident's evidence as a zip that `gpufleet diagnose` reads; audited
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/zip:
              schema: {type: string, format: binary}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/comparison/:
    get:
      operationId: incidents_comparison_retrieve
      summary: An incident's suspect GPU beside its peers, what changed before, and where else it is seen
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Comparison'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/diagnoses/:
    get:
      operationId: incidents_diagnoses_list
      summary: Every version of an incident's diagnosis, newest first
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedDiagnosisVersionList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/evidence/:
    get:
      operationId: incidents_evidence_list
      summary: An incident's evidence, earliest first
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedEvidenceList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/evidence/s{signal_id}/:
    patch:
      operationId: incidents_evidence_partial_update
      summary: Pin or annotate a piece of evidence
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - in: path
        name: signal_id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedWeighing'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Evidence'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/files/:
    get:
      operationId: incidents_files_list
      summary: An incident's files
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedAttachmentList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: incidents_files_create
      summary: Attach a file
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          multipart/form-data:
            schema: {$ref: '#/components/schemas/Upload'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Attachment'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/files/{file_id}/:
    get:
      operationId: incidents_files_retrieve
      summary: Download a file
      parameters:
      - in: path
        name: file_id
        schema: {type: integer}
        required: true
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/octet-stream:
              schema: {type: string, format: binary}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    delete:
      operationId: incidents_files_destroy
      summary: Remove a file
      parameters:
      - in: path
        name: file_id
        schema: {type: integer}
        required: true
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204': {description: No response body}
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/hand-over/:
    post:
      operationId: incidents_hand_over_create
      summary: Hand an incident over, with a note
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/IncidentHandOver'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/merge/:
    post:
      operationId: incidents_merge_create
      summary: Merge an incident into another
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Merging'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/mitigate/:
    post:
      operationId: incidents_mitigate_create
      summary: Say that the harm has stopped
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Resolution'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/notes/:
    get:
      operationId: incidents_notes_list
      summary: An incident's notes, earliest first
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedNoteList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: incidents_notes_create
      summary: Add a note
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewNote'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Note'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/notes/{note_id}/:
    put:
      operationId: incidents_notes_update
      summary: Edit a note
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - in: path
        name: note_id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NoteEdit'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Note'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/reopen/:
    post:
      operationId: incidents_reopen_create
      summary: Reopen a resolved incident
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reopening'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/repairs/:
    post:
      operationId: incidents_repairs_create
      summary: Record a repair and whether it worked
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [learning]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GivenRepair'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Attempt'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/report/:
    post:
      operationId: incidents_report_create
      summary: Record when a customer reported it
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CustomerReport'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/resolve/:
    post:
      operationId: incidents_resolve_create
      summary: Resolve an incident; 409 while one of its conditions still holds
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Resolution'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/rule/:
    post:
      operationId: incidents_rule_create
      summary: Rule a hypothesis in or out
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Ruling'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/separate/:
    post:
      operationId: incidents_separate_create
      summary: Undo a person's merge
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/severity/:
    post:
      operationId: incidents_severity_create
      summary: Set an incident's severity
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SeveritySetting'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/similar/:
    get:
      operationId: incidents_similar_retrieve
      summary: Past incidents like this one, and what fixed them
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [learning]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Past'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/take/:
    post:
      operationId: incidents_take_create
      summary: Become an incident's owner
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Taking'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Incident'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/timeline/:
    get:
      operationId: incidents_timeline_retrieve
      summary: An incident's timeline, earliest first, with repeats folded
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - in: query
        name: lane
        schema:
          type: array
          items:
            enum: [hardware, scheduler, job, changes, actions, people, '']
            type: string
            description: '* `hardware` - hardware

              * `scheduler` - scheduler

              * `job` - job

              * `changes` - changes

              * `actions` - actions

              * `people` - people'
        description: May repeat
      - in: query
        name: node
        schema: {type: string, default: '', maxLength: 253}
        description: Only what concerns this node
      - in: query
        name: page
        schema: {type: integer, minimum: 1, default: 1}
        description: Of 100 moments
      - in: query
        name: q
        schema: {type: string, default: '', maxLength: 200}
        description: Words in a moment, or in what it folds
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Timeline'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/updates/:
    get:
      operationId: incidents_updates_list
      summary: The updates that were sent, newest first
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedUpdateList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: incidents_updates_create
      summary: Send an edited draft
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UpdateDraft'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Update'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/updates/draft/:
    get:
      operationId: incidents_updates_draft_retrieve
      summary: An audience's saved draft, else one from the record
      parameters:
      - in: query
        name: afresh
        schema: {type: boolean}
      - in: query
        name: audience
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UpdateDraft'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    put:
      operationId: incidents_updates_draft_update
      summary: Save a draft without sending it
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [incidents]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/UpdateDraft'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/UpdateDraft'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/incidents/{id}/verdict/:
    post:
      operationId: incidents_verdict_create
      summary: Confirm or correct an incident's cause
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [learning]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/GivenVerdict'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Verdict'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/ingest/agent/:
    post:
      operationId: ingest_agent_create
      summary: Where `gpufleet agent` reports
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
      security:
      - ingestToken: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Taken'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/ingest/alertmanager/:
    post:
      operationId: ingest_alertmanager_create
      summary: Alertmanager's webhook
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: 'The cluster''s name. Default: the ingest token''s.'
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema:
              type: object
              additionalProperties: {}
      security:
      - ingestToken: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/AlertReceipt'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/ingest/logs/:
    post:
      operationId: ingest_logs_create
      summary: Send a node's kernel log lines
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/KernelLog'}
        required: true
      security:
      - ingestToken: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Receipt'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/ingest/progress/:
    post:
      operationId: ingest_progress_create
      summary: Where a training job's ranks report
      tags: [jobs]
      requestBody:
        content:
          application/json:
            schema:
              title: Report
              type: object
              properties:
                pod: {type: string, maxLength: 253, minLength: 1, pattern: '^[!-~]*$'}
                run: {type: string, maxLength: 253, minLength: 1, pattern: '^[!-~]*$'}
                cluster: {type: string, maxLength: 253, pattern: '^[!-~]*$', default: ''}
                namespace: {type: string, maxLength: 253, pattern: '^[!-~]*$', default: ''}
                rank: {type: integer, minimum: 0, exclusiveMaximum: true, default: 0, maximum: 200000}
                world_size: {type: integer, minimum: 1, maximum: 200000, default: 1}
                local_rank: {default: null, type: integer, minimum: 0, exclusiveMaximum: true, maximum: 200000,
                  nullable: true}
                gpu: {type: string, maxLength: 200, pattern: '^[^\x00-\x1f]*$', default: ''}
                group: {type: string, maxLength: 200, pattern: '^[^\x00-\x1f]*$', default: ''}
                age: {type: number, minimum: 0, maximum: 32000000.0, default: 0}
                hang_seconds: {default: null, type: number, minimum: 1, maximum: 604800, nullable: true}
                steps:
                  type: array
                  items:
                    title: Step
                    description: A finished step. `seconds` leaves out checkpoints and pauses; the phases are this
                      rank's own.
                    type: object
                    properties:
                      step: {type: integer, minimum: 0, maximum: 9007199254740992}
                      age: {type: number, minimum: 0, maximum: 32000000.0, default: 0}
                      seconds: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                      input: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                      compute: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                      communication: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                    required: [step]
                  maxItems: 1000
                  default: []
                spans:
                  type: array
                  items:
                    title: Span
                    description: It began at `age`, and blocked training for `seconds`. It may be sent again as
                      more is known.
                    type: object
                    properties:
                      kind: {description: 'One of: checkpoint, pause.', type: string}
                      step: {type: integer, minimum: 0, maximum: 9007199254740992}
                      age: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                      seconds: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                      durable_age: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                    required: [kind, step]
                  maxItems: 1000
                  default: []
                restore:
                  default: null
                  title: Restore
                  description: '`step` is that of the checkpoint, once it is loaded.'
                  type: object
                  properties:
                    age: {type: number, minimum: 0, maximum: 32000000.0, default: 0}
                    seconds: {default: null, type: number, minimum: 0, maximum: 32000000.0, nullable: true}
                    step: {default: null, type: integer, minimum: 0, maximum: 9007199254740992, nullable: true}
                  nullable: true
                results:
                  type: array
                  items:
                    title: Result
                    description: Results with one name and step, in one job or experiment, had the same input.
                    type: object
                    properties:
                      name: {type: string, maxLength: 200, minLength: 1, pattern: '^[^\x00-\x1f]*$'}
                      step: {type: integer, minimum: 0, maximum: 9007199254740992}
                      digest: {type: string, maxLength: 200, pattern: '^[^\x00-\x1f]*$', default: ''}
                      value:
                        default: null
                        anyOf:
                        - {type: number}
                        - {description: 'One of: -inf, inf, nan.', type: string}
                        nullable: true
                      dtype: {type: string, maxLength: 200, pattern: '^[^\x00-\x1f]*$', default: float32}
                      deterministic: {type: boolean, default: false}
                      setup: {type: string, maxLength: 200, pattern: '^[^\x00-\x1f]*$', default: ''}
                      reduced: {type: boolean, default: false}
                      experiment: {type: string, maxLength: 200, pattern: '^[^\x00-\x1f]*$', default: ''}
                    required: [name, step]
                  maxItems: 100
                  default: []
                stall:
                  default: null
                  title: Stall
                  description: Where a rank is that has stopped making steps. The stack's innermost frame comes
                    first.
                  type: object
                  properties:
                    phase: {type: string, maxLength: 200, pattern: '^[^\x00-\x1f]*$', default: ''}
                    stack:
                      type: array
                      items: {type: object}
                      maxItems: 200
                      default: []
                    flight_recorder: {default: null, type: object, nullable: true}
                  nullable: true
                finished: {type: boolean, default: false}
              required: [pod, run]
      security:
      - progressToken: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema:
                title: Taken
                type: object
                properties:
                  next_seconds: {type: number}
                required: [next_seconds]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/ingest/records/:
    post:
      operationId: ingest_records_create
      summary: Send kernel lines as Fluent Bit and Vector do
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: 'The cluster''s name. Default: the ingest token''s.'
      - in: query
        name: node
        schema: {type: string}
        description: 'Default: what each record says.'
      tags: [collection]
      requestBody:
        content:
          application/json:
            schema:
              type: array
              items: {type: object}
      security:
      - ingestToken: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/LineReceipt'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/jobs/:
    get:
      operationId: jobs_list
      summary: Jobs, newest first
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: namespace
        schema: {type: string}
      - in: query
        name: q
        schema: {type: string}
        description: Part of its name, or of namespace/name
      - in: query
        name: state
        schema:
          type: string
          enum: [failed, finished, hung, live, running, stopped, waiting]
        description: '* `live` - Not ended

          * `hung` - Hung

          * `waiting` - Waiting

          * `running` - Running

          * `finished` - Finished

          * `failed` - Failed

          * `stopped` - Stopped'
      tags: [jobs]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedJobList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/jobs/{id}/:
    get:
      operationId: jobs_retrieve
      summary: One job
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [jobs]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Job'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/jobs/{id}/hangs/:
    get:
      operationId: jobs_hangs_retrieve
      summary: A job's hangs, and what comparing the ranks showed
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [jobs]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Hangs
                description: The latest twenty, newest first.
                type: object
                properties:
                  hangs:
                    type: array
                    items:
                      title: Hang
                      type: object
                      properties:
                        id: {type: integer}
                        began_at: {type: string}
                        ended_at: {type: string, nullable: true}
                        resumed: {type: boolean}
                        uploaded_by: {type: string, nullable: true}
                        summary: {type: string}
                        verdict:
                          title: Verdict
                          type: object
                          properties:
                            sort: {title: Sort, description: 'One of: late_arrival, mismatch, missing_record, none,
                                stalled_execution, unclear.', type: string}
                            summary: {type: string}
                            ranks:
                              type: array
                              items: {type: integer}
                              default: []
                            who: {type: string, default: ''}
                            proven: {type: boolean, default: false}
                            stack:
                              type: array
                              items:
                                title: Frame
                                type: array
                                minItems: 2
                                items: {}
                              default: []
                            in_host_code: {type: boolean, default: false}
                            positions:
                              type: array
                              items:
                                title: Position
                                description: Ranks that are in one place.
                                type: object
                                properties:
                                  where: {type: string}
                                  ranks: {type: string}
                                  count: {type: integer}
                                required: [where, ranks, count]
                              default: []
                          required: [sort, summary]
                          nullable: true
                        places:
                          type: array
                          items:
                            title: Place
                            type: object
                            properties:
                              rank: {type: integer}
                              pod: {type: string, default: ''}
                              node: {type: string, default: ''}
                              gpu: {type: string, default: ''}
                              uuid: {type: string, default: ''}
                              model: {type: string, default: ''}
                              inferred: {type: boolean, default: false}
                              pod_id: {default: null, type: integer, nullable: true}
                              node_id: {default: null, type: integer, nullable: true}
                              device_id: {default: null, type: integer, nullable: true}
                            required: [rank]
                        next_checks:
                          type: array
                          items:
                            title: Step
                            description: Something for a person to do, with the command that does it where there
                              is one.
                            type: object
                            properties:
                              text: {type: string}
                              command: {type: string, default: ''}
                            required: [text]
                        device_events:
                          type: array
                          items:
                            title: DeviceEvent
                            type: object
                            properties:
                              at: {type: string}
                              node: {type: string}
                              gpu: {type: string}
                              text: {type: string}
                            required: [at, node, gpu, text]
                      required: [id, began_at, ended_at, resumed, uploaded_by, summary, verdict, places, next_checks,
                        device_events]
                required: [hangs]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: jobs_hangs_create
      summary: Compare flight-recorder and py-spy dumps
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [jobs]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Dumps'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                title: Hang
                type: object
                properties:
                  id: {type: integer}
                  began_at: {type: string}
                  ended_at: {type: string, nullable: true}
                  resumed: {type: boolean}
                  uploaded_by: {type: string, nullable: true}
                  summary: {type: string}
                  verdict:
                    title: Verdict
                    type: object
                    properties:
                      sort: {title: Sort, description: 'One of: late_arrival, mismatch, missing_record, none, stalled_execution,
                          unclear.', type: string}
                      summary: {type: string}
                      ranks:
                        type: array
                        items: {type: integer}
                        default: []
                      who: {type: string, default: ''}
                      proven: {type: boolean, default: false}
                      stack:
                        type: array
                        items:
                          title: Frame
                          type: array
                          minItems: 2
                          items: {}
                        default: []
                      in_host_code: {type: boolean, default: false}
                      positions:
                        type: array
                        items:
                          title: Position
                          description: Ranks that are in one place.
                          type: object
                          properties:
                            where: {type: string}
                            ranks: {type: string}
                            count: {type: integer}
                          required: [where, ranks, count]
                        default: []
                    required: [sort, summary]
                    nullable: true
                  places:
                    type: array
                    items:
                      title: Place
                      type: object
                      properties:
                        rank: {type: integer}
                        pod: {type: string, default: ''}
                        node: {type: string, default: ''}
                        gpu: {type: string, default: ''}
                        uuid: {type: string, default: ''}
                        model: {type: string, default: ''}
                        inferred: {type: boolean, default: false}
                        pod_id: {default: null, type: integer, nullable: true}
                        node_id: {default: null, type: integer, nullable: true}
                        device_id: {default: null, type: integer, nullable: true}
                      required: [rank]
                  next_checks:
                    type: array
                    items:
                      title: Step
                      description: Something for a person to do, with the command that does it where there is one.
                      type: object
                      properties:
                        text: {type: string}
                        command: {type: string, default: ''}
                      required: [text]
                  device_events:
                    type: array
                    items:
                      title: DeviceEvent
                      type: object
                      properties:
                        at: {type: string}
                        node: {type: string}
                        gpu: {type: string}
                        text: {type: string}
                      required: [at, node, gpu, text]
                required: [id, began_at, ended_at, resumed, uploaded_by, summary, verdict, places, next_checks,
                  device_events]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/jobs/{id}/overview/:
    get:
      operationId: jobs_overview_retrieve
      summary: A job's attempts, goodput and checkpoint advice
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [jobs]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Overview
                type: object
                properties:
                  progress:
                    title: Progress
                    type: object
                    properties:
                      step: {type: integer}
                      stepped_at: {type: string}
                      heard_at: {type: string}
                      step_seconds: {type: number, nullable: true}
                      checkpoint:
                        title: Checkpoint
                        type: object
                        properties:
                          at: {type: string}
                          step: {type: integer, nullable: true}
                          is_own: {type: boolean}
                        required: [at, step, is_own]
                        nullable: true
                    required: [step, stepped_at, heard_at, step_seconds, checkpoint]
                    nullable: true
                  goodput:
                    title: Goodput
                    description: Shares are from 0 to 1, and null for a job that has never reported a step.
                    type: object
                    properties:
                      of_allocated: {type: number, nullable: true}
                      of_wall_time: {type: number, nullable: true}
                      at_risk: {type: number, nullable: true}
                      waste: {type: number, nullable: true}
                      seconds: {type: number}
                      gpu_hours: {type: number}
                      categories:
                        type: array
                        items:
                          title: Share
                          type: object
                          properties:
                            category: {title: Category, description: 'One of: at_risk, detection, discarded, pause,
                                queue, replacement, restore, save, startup, unattributed, useful.', type: string}
                            seconds: {type: number}
                            gpu_hours: {type: number}
                            share: {type: number, nullable: true}
                          required: [category, seconds, gpu_hours, share]
                      slices:
                        type: array
                        items:
                          title: Slice
                          type: object
                          properties:
                            category: {title: Category, description: 'One of: at_risk, detection, discarded, pause,
                                queue, replacement, restore, save, startup, unattributed, useful.', type: string}
                            start: {type: string}
                            end: {type: string}
                            gpu_hours: {type: number}
                          required: [category, start, end, gpu_hours]
                    required: [of_allocated, of_wall_time, at_risk, waste, seconds, gpu_hours, categories, slices]
                  checkpoint_advice:
                    title: Advice
                    description: None is unknown, or without bound.
                    type: object
                    properties:
                      interruptions: {type: integer}
                      running_seconds: {type: number}
                      lacking: {type: string, default: ''}
                      save_seconds: {default: null, type: number, nullable: true}
                      upload_seconds: {default: null, type: number, nullable: true}
                      restart_seconds: {default: null, type: number, nullable: true}
                      between_seconds: {default: null, type: number, nullable: true}
                      between_low_seconds: {default: null, type: number, nullable: true}
                      between_high_seconds: {default: null, type: number, nullable: true}
                      present_interval_seconds: {default: null, type: number, nullable: true}
                      interval_seconds: {default: null, type: number, nullable: true}
                      interval_low_seconds: {default: null, type: number, nullable: true}
                      interval_high_seconds: {default: null, type: number, nullable: true}
                      present_waste: {default: null, type: number, nullable: true}
                      advised_waste: {default: null, type: number, nullable: true}
                    required: [interruptions, running_seconds]
                  attempts:
                    type: array
                    items:
                      title: Attempt
                      type: object
                      properties:
                        number: {type: integer}
                        began_at: {type: string}
                        placed_at: {type: string, nullable: true}
                        ended_at: {type: string, nullable: true}
                        ending: {type: string, nullable: true}
                        gpus: {type: integer}
                        nodes:
                          type: array
                          items: {type: string}
                        discarded_gpu_hours: {type: number, nullable: true}
                        incidents:
                          type: array
                          items:
                            title: Link
                            type: object
                            properties:
                              id: {type: integer}
                              title: {type: string}
                              status: {type: string}
                            required: [id, title, status]
                      required: [number, began_at, placed_at, ended_at, ending, gpus, nodes, discarded_gpu_hours,
                        incidents]
                  step_times:
                    type: array
                    items:
                      title: Point
                      type: object
                      properties:
                        at: {type: string}
                        step: {type: integer}
                        seconds: {type: number}
                        run: {type: integer}
                      required: [at, step, seconds, run]
                  pods:
                    type: array
                    items:
                      title: Member
                      type: object
                      properties:
                        pod: {type: string}
                        node: {type: string}
                        gpus: {type: integer}
                        busy_percent: {type: number, nullable: true}
                        hottest_celsius: {type: number, nullable: true}
                      required: [pod, node, gpus, busy_percent, hottest_celsius]
                  pod_count: {type: integer}
                  incidents:
                    type: array
                    items:
                      title: Link
                      type: object
                      properties:
                        id: {type: integer}
                        title: {type: string}
                        status: {type: string}
                      required: [id, title, status]
                required: [progress, goodput, checkpoint_advice, attempts, step_times, pods, pod_count, incidents]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/jobs/{id}/results/:
    get:
      operationId: jobs_results_retrieve
      summary: A job's results compared across GPUs
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [jobs]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Results
                type: object
                properties:
                  compared: {type: integer}
                  chance_to_see: {type: number}
                  comparisons:
                    type: array
                    items:
                      title: Compared
                      type: object
                      properties:
                        name: {type: string}
                        step: {type: integer}
                        at: {type: string}
                        verdict:
                          title: Verdict
                          type: object
                          properties:
                            outcome: {title: Outcome, description: 'One of: disagreement, identical, not_finite,
                                outlier, unknown, variation.', type: string}
                            summary: {type: string}
                            voters: {type: integer}
                            outliers:
                              type: array
                              items: {type: integer}
                              default: []
                            blind_spots:
                              type: array
                              items: {type: string}
                              default: []
                          required: [outcome, summary, voters]
                          nullable: true
                        outliers:
                          type: array
                          items:
                            title: Place
                            type: object
                            properties:
                              rank: {type: integer}
                              pod: {type: string, default: ''}
                              node: {type: string, default: ''}
                              gpu: {type: string, default: ''}
                              uuid: {type: string, default: ''}
                              model: {type: string, default: ''}
                              inferred: {type: boolean, default: false}
                              pod_id: {default: null, type: integer, nullable: true}
                              node_id: {default: null, type: integer, nullable: true}
                              device_id: {default: null, type: integer, nullable: true}
                            required: [rank]
                      required: [name, step, at, verdict, outliers]
                required: [compared, chance_to_see, comparisons]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/jobs/{id}/stragglers/:
    get:
      operationId: jobs_stragglers_retrieve
      summary: A job's ranks' timings compared
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [jobs]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Stragglers
                type: object
                properties:
                  at: {default: null, type: string, nullable: true}
                  is_current: {type: boolean, default: false}
                  summary: {type: string, default: ''}
                  comparison:
                    title: Comparison
                    type: object
                    properties:
                      lacking: {type: string, default: ''}
                      ranks: {type: integer, default: 0}
                      stragglers:
                        type: array
                        items:
                          title: Straggler
                          description: Each figure is a median over the steps.
                          type: object
                          properties:
                            rank: {type: integer}
                            phase: {type: string}
                            z: {type: number}
                            excess: {type: number}
                            share_of_steps: {type: number}
                            own_seconds:
                              type: array
                              items: {type: number, nullable: true}
                            peer_seconds:
                              type: array
                              items: {type: number, nullable: true}
                          required: [rank, phase, z, excess, share_of_steps, own_seconds, peer_seconds]
                        default: []
                      straggler_count: {type: integer, default: 0}
                      step_seconds: {default: null, type: number, nullable: true}
                      step_seconds_without: {default: null, type: number, nullable: true}
                      transfer_seconds: {default: null, type: number, nullable: true}
                      steps:
                        type: array
                        items: {type: integer}
                        default: []
                      rows:
                        type: array
                        items: {type: integer}
                        default: []
                      excess_percent:
                        type: array
                        items:
                          type: array
                          items: {type: number}
                        default: []
                  places:
                    type: array
                    items:
                      title: Place
                      type: object
                      properties:
                        rank: {type: integer}
                        pod: {type: string, default: ''}
                        node: {type: string, default: ''}
                        gpu: {type: string, default: ''}
                        uuid: {type: string, default: ''}
                        model: {type: string, default: ''}
                        inferred: {type: boolean, default: false}
                        pod_id: {default: null, type: integer, nullable: true}
                        node_id: {default: null, type: integer, nullable: true}
                        device_id: {default: null, type: integer, nullable: true}
                      required: [rank]
                    default: []
                  suspect:
                    default: null
                    title: Place
                    type: object
                    properties:
                      rank: {type: integer}
                      pod: {type: string, default: ''}
                      node: {type: string, default: ''}
                      gpu: {type: string, default: ''}
                      uuid: {type: string, default: ''}
                      model: {type: string, default: ''}
                      inferred: {type: boolean, default: false}
                      pod_id: {default: null, type: integer, nullable: true}
                      node_id: {default: null, type: integer, nullable: true}
                      device_id: {default: null, type: integer, nullable: true}
                    required: [rank]
                    nullable: true
                  machine:
                    default: null
                    title: Machine
                    description: The suspect's GPU beside the job's others, as they are now.
                    type: object
                    properties:
                      readings:
                        type: array
                        items:
                          title: Beside
                          type: object
                          properties:
                            label: {type: string}
                            unit: {type: string}
                            own: {type: number, nullable: true}
                            peers: {type: number, nullable: true}
                            stands_out: {type: boolean}
                          required: [label, unit, own, peers, stands_out]
                      slowed_by: {type: string, nullable: true}
                      ports:
                        type: array
                        items: {type: string}
                        nullable: true
                    required: [readings, slowed_by, ports]
                    nullable: true
                  device_events:
                    type: array
                    items:
                      title: DeviceEvent
                      type: object
                      properties:
                        at: {type: string}
                        node: {type: string}
                        gpu: {type: string}
                        text: {type: string}
                      required: [at, node, gpu, text]
                    default: []
                  swaps_to_try:
                    type: array
                    items: {type: string}
                    default: []
                  swaps:
                    type: array
                    items:
                      title: Swap
                      type: object
                      properties:
                        at: {type: string}
                        by: {type: string}
                        place:
                          title: Place
                          type: object
                          properties:
                            rank: {type: integer}
                            pod: {type: string, default: ''}
                            node: {type: string, default: ''}
                            gpu: {type: string, default: ''}
                            uuid: {type: string, default: ''}
                            model: {type: string, default: ''}
                            inferred: {type: boolean, default: false}
                            pod_id: {default: null, type: integer, nullable: true}
                            node_id: {default: null, type: integer, nullable: true}
                            device_id: {default: null, type: integer, nullable: true}
                          required: [rank]
                        changed: {type: string}
                        outcome: {type: string}
                        summary: {type: string}
                        note: {type: string}
                      required: [at, by, place, changed, outcome, summary, note]
                    default: []
                required: [comparison]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/jobs/{id}/swaps/:
    post:
      operationId: jobs_swaps_create
      summary: Record how a controlled swap came out
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [jobs]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Swap'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema:
                title: Swap
                type: object
                properties:
                  at: {type: string}
                  by: {type: string}
                  place:
                    title: Place
                    type: object
                    properties:
                      rank: {type: integer}
                      pod: {type: string, default: ''}
                      node: {type: string, default: ''}
                      gpu: {type: string, default: ''}
                      uuid: {type: string, default: ''}
                      model: {type: string, default: ''}
                      inferred: {type: boolean, default: false}
                      pod_id: {default: null, type: integer, nullable: true}
                      node_id: {default: null, type: integer, nullable: true}
                      device_id: {default: null, type: integer, nullable: true}
                    required: [rank]
                  changed: {type: string}
                  outcome: {type: string}
                  summary: {type: string}
                  note: {type: string}
                required: [at, by, place, changed, outcome, summary, note]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/me/:
    get:
      operationId: me_retrieve
      summary: The caller's name, roles and teams
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Me'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/nodes/:
    get:
      operationId: nodes_list
      summary: GPU nodes that are in a cluster now
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - in: query
        name: cordoned
        schema: {type: boolean}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: health
        schema:
          type: string
          enum: [awaiting_replacement, draining, healthy, quarantined, repairing, retired, suspect, validating]
        description: '* `healthy` - Healthy

          * `suspect` - Suspect

          * `quarantined` - Quarantined

          * `draining` - Draining

          * `repairing` - Repairing

          * `validating` - Validating

          * `awaiting_replacement` - Awaiting replacement

          * `retired` - Retired'
      - in: query
        name: kernel_log
        schema:
          type: string
          enum: [followed, gap, never, silent, unconfirmed, unreadable]
        description: 'Kernel log


          * `silent` - Sender is silent

          * `unreadable` - Cannot be read

          * `never` - Never sent

          * `gap` - Lines were lost

          * `unconfirmed` - Has sent lines

          * `followed` - Followed'
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: name
        schema: {type: string}
      - in: query
        name: pool
        schema: {type: string}
      - in: query
        name: rack
        schema: {type: string}
      - in: query
        name: ready
        schema: {type: boolean}
      - in: query
        name: telemetry
        schema:
          type: string
          enum: [fresh, missing, stale]
        description: '* `fresh` - Fresh

          * `stale` - Stale

          * `missing` - Missing'
      - in: query
        name: zone
        schema: {type: string}
      tags: [inventory]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedNodeList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/nodes/{cluster}/{name}/:
    get:
      operationId: nodes_retrieve
      summary: One node, with its health history
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [inventory]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/NodeDetail'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/nodes/{cluster}/{name}/dismiss/:
    post:
      operationId: nodes_dismiss_create
      summary: Dismiss a suspicion
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      - in: path
        name: name
        schema: {type: string}
        required: true
      - in: query
        name: removed
        schema: {type: boolean}
        description: The last node of this name to leave the cluster, not the one in it now.
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Dismissal'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Standing'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/nodes/{cluster}/{name}/hand-over/:
    post:
      operationId: nodes_hand_over_create
      summary: Take a node, or hand it over
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      - in: path
        name: name
        schema: {type: string}
        required: true
      - in: query
        name: removed
        schema: {type: boolean}
        description: The last node of this name to leave the cluster, not the one in it now.
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/HandOver'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Standing'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/nodes/{cluster}/{name}/repair/:
    post:
      operationId: nodes_repair_create
      summary: Record a repair done outside gpufleet, and its validation
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      - in: path
        name: name
        schema: {type: string}
        required: true
      - in: query
        name: removed
        schema: {type: boolean}
        description: The last node of this name to leave the cluster, not the one in it now.
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/OutsideRepair'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Standing'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/nodes/{cluster}/{name}/retire/:
    post:
      operationId: nodes_retire_create
      summary: Retire a cordoned node
      parameters:
      - in: path
        name: cluster
        schema: {type: string}
        required: true
      - in: path
        name: name
        schema: {type: string}
        required: true
      - in: query
        name: removed
        schema: {type: boolean}
        description: The last node of this name to leave the cluster, not the one in it now.
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Standing'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/notices/:
    get:
      operationId: notices_list
      summary: What other monitors have said, and what became of it
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: monitor
        schema:
          type: string
          enum: [alertmanager, nvsentinel, other, problem_detector]
        description: '* `alertmanager` - Alertmanager

          * `nvsentinel` - NVSentinel

          * `problem_detector` - node-problem-detector

          * `other` - A node monitor'
      - in: query
        name: node
        schema: {type: string}
        description: The node's name
      - in: query
        name: standing
        schema: {type: boolean}
        description: Still firing, or still set
      - in: query
        name: use
        schema:
          type: string
          enum: [evidence, known, no_node, not_understood, old, own]
        description: '* `evidence` - Evidence

          * `known` - Already known

          * `not_understood` - Not understood

          * `old` - Old news

          * `no_node` - No known node

          * `own` - About gpufleet'
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedNoticeList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/out-of-service/:
    get:
      operationId: out_of_service_list
      summary: Nodes that are suspect or out of service, soonest due first
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: node
        schema: {type: string}
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedStandingList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/alerts/:
    get:
      operationId: paging_alerts_list
      summary: Every matter that could have paged, and why it did or did not
      parameters:
      - in: query
        name: cause
        schema: {type: string}
        description: A cause's id, or (none)
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: days
        schema: {type: number}
        description: Paged, or else raised, within this many days
      - in: query
        name: hour
        schema: {type: number}
        description: In the paging time zone
      - in: query
        name: incident
        schema: {type: number}
      - in: query
        name: judged
        schema: {type: boolean}
        description: Whether needed_action is known
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: needed_action
        schema: {type: boolean}
      - in: query
        name: night
        schema: {type: boolean}
      - in: query
        name: paged
        schema: {type: boolean}
        description: Whether it paged
      - in: query
        name: person
        schema: {type: string}
        description: A user's name, or (none)
      - in: query
        name: rule
        schema:
          type: string
          enum: [approval_named, attended, breaker, contained, covered, exposed, handled, job_down, minor, moderate,
            old_news, over, override, own_bug, parked, policy_due, recovering, requested, settling, severe, still_down,
            stopped, stuck, unanswered]
        description: '* `settling` - Just opened

          * `policy_due` - Policy is due

          * `recovering` - Recovering

          * `approval_named` - Awaiting approval

          * `severe` - High severity

          * `still_down` - Work still down

          * `unanswered` - Unanswered approval

          * `exposed` - Node not cordoned

          * `stuck` - Repair stuck

          * `breaker` - Breaker tripped

          * `own_bug` - Job''s own fault

          * `old_news` - Old news

          * `moderate` - Medium severity

          * `contained` - Contained

          * `requested` - Approval requested

          * `parked` - Node needs a person

          * `covered` - Already paged

          * `job_down` - Job not restarted

          * `override` - Emergency override

          * `stopped` - Stop switch

          * `handled` - Handled

          * `minor` - Low severity

          * `attended` - Already attended

          * `over` - Over'
      - in: query
        name: silence
        schema: {type: number}
      - in: query
        name: topic
        schema:
          type: string
          enum: [approval, breaker, incident, node, override, stop, workload]
        description: '* `incident` - Incident

          * `approval` - Approval

          * `node` - Node needs a person

          * `workload` - Job still down

          * `breaker` - Breaker tripped

          * `override` - Emergency override

          * `stop` - Stop switch'
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedAlertList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/alerts/{id}/:
    get:
      operationId: paging_alerts_retrieve
      summary: One alert
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Alert'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/alerts/{id}/acknowledge/:
    post:
      operationId: paging_alerts_acknowledge_create
      summary: Acknowledge a page
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Alert'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/alerts/{id}/rate/:
    post:
      operationId: paging_alerts_rate_create
      summary: Say whether a page needed action
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PageRating'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Alert'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/health/:
    get:
      operationId: paging_health_retrieve
      summary: Whether the path to people works
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PagingHealth'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/load/:
    get:
      operationId: paging_load_retrieve
      summary: Pages by person, cause, hour and rule
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
      - in: query
        name: days
        schema: {type: integer, default: 30}
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ResponderLoad'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/messages/:
    get:
      operationId: paging_messages_list
      summary: The outbox, newest first
      parameters:
      - in: query
        name: alert
        schema: {type: number}
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: incident
        schema: {type: number}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: route
        schema: {type: string}
        description: The route's name
      - in: query
        name: sort
        schema:
          type: string
          enum: [digest, handover, heartbeat, page, resolution, test, ticket, update]
        description: '* `page` - Page

          * `ticket` - Ticket

          * `digest` - Digest

          * `update` - Customer update

          * `heartbeat` - Heartbeat

          * `handover` - Handover

          * `resolution` - Resolution

          * `test` - Test page'
      - in: query
        name: state
        schema:
          type: string
          enum: [dropped, failed, pending, sent, unrouted]
        description: '* `pending` - Pending

          * `sent` - Delivered

          * `failed` - Failed

          * `unrouted` - No route

          * `dropped` - Dropped'
      - in: query
        name: trouble
        schema: {type: boolean}
        description: Failed, retrying, stuck or without a route
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedMessageList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/messages/{id}/retry/:
    post:
      operationId: paging_messages_retry_create
      summary: Try a message again
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Message'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/routes/:
    get:
      operationId: paging_routes_list
      summary: Where messages go
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedRouteList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: paging_routes_create
      summary: Add a route. Needs an admin
      tags: [paging]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Route'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Route'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/routes/{id}/:
    get:
      operationId: paging_routes_retrieve
      summary: One route
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Route'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: paging_routes_partial_update
      summary: Change a route. Needs an admin
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedRoute'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Route'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    delete:
      operationId: paging_routes_destroy
      summary: Remove a route. Needs an admin
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204': {description: No response body}
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/routes/{id}/test/:
    post:
      operationId: paging_routes_test_create
      summary: Send a test page
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Message'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/silences/:
    get:
      operationId: paging_silences_list
      summary: Silences and maintenance windows, newest first
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: ended
        schema: {type: boolean}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedSilenceList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: paging_silences_create
      summary: Add a silence. Needs a responder
      tags: [paging]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Silence'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Silence'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/paging/silences/{id}/end/:
    post:
      operationId: paging_silences_end_create
      summary: End a silence now
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [paging]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Silence'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/placement/:
    post:
      operationId: placement_create
      summary: Where a pod would fit, and why not elsewhere
      tags: [inventory]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PlacementQuestion'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Placement'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/plans/:
    get:
      operationId: plans_list
      summary: Plans, newest first. A single request is a plan of one step
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: incident
        schema: {type: number}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 20}
      - in: query
        name: node
        schema: {type: string}
      - in: query
        name: sweep
        schema: {type: number}
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedPlanList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: plans_create
      summary: Request one of the usual plans
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PlanRequest'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Plan'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/plans/{id}/:
    get:
      operationId: plans_retrieve
      summary: One plan
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Plan'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/plans/{id}/approve/:
    post:
      operationId: plans_approve_create
      summary: Approve several steps together; 409 if none could be
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Steps'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Approval'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/plans/{id}/cancel/:
    post:
      operationId: plans_cancel_create
      summary: Cancel several steps, and those after them
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StepsEnding'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Plan'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/plans/{id}/reject/:
    post:
      operationId: plans_reject_create
      summary: Reject several steps, which cancels those after them
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/StepsEnding'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Plan'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/pods/:
    get:
      operationId: pods_list
      summary: GPU pods that exist now
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: job
        schema: {type: string}
        description: The job's key
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: namespace
        schema: {type: string}
      - in: query
        name: node
        schema: {type: string}
        description: The node's name
      - in: query
        name: phase
        schema: {type: string}
      tags: [inventory]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedPodList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/card/:
    get:
      operationId: reliability_card_retrieve
      description: What one card has done, in every node that it has sat in. It does not replace the vendor's own
        diagnostic. An interval's end is null where it is infinite.
      summary: Replace or keep
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: uuid
        schema: {type: string}
        description: The GPU's UUID.
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Card
                type: object
                properties:
                  uuid: {type: string}
                  production:
                    title: Decision
                    type: object
                    properties:
                      answer: {description: 'One of: does_not_qualify, keep, qualifies, remove, repair, unknown,
                          watch.', type: string}
                      reason: {type: string}
                    required: [answer, reason]
                  vendor:
                    title: Decision
                    type: object
                    properties:
                      answer: {description: 'One of: does_not_qualify, keep, qualifies, remove, repair, unknown,
                          watch.', type: string}
                      reason: {type: string}
                    required: [answer, reason]
                  criteria:
                    type: array
                    items:
                      title: Criterion
                      type: object
                      properties:
                        name: {type: string}
                        is_met: {type: boolean, nullable: true}
                      required: [name, is_met]
                  trend:
                    title: Trend
                    description: 'Corrected errors a day: in the last week, and before it.'
                    type: object
                    properties:
                      direction: {description: 'One of: none, rising, steady, unknown.', type: string}
                      lately: {default: null, type: number, nullable: true}
                      before: {default: null, type: number, nullable: true}
                    required: [direction]
                  cost:
                    title: Cost
                    description: From its resolved faults. The yearly figures need a fault that has come back.
                    type: object
                    properties:
                      gpu_hours_a_fault: {type: number, nullable: true}
                      gpu_hours_a_year: {type: number, nullable: true}
                      a_fault: {type: number, nullable: true}
                      a_year: {type: number, nullable: true}
                      currency: {type: string}
                    required: [gpu_hours_a_fault, gpu_hours_a_year, a_fault, a_year, currency]
                  history:
                    type: array
                    items:
                      title: Happening
                      type: object
                      properties:
                        at: {type: string}
                        node: {type: string}
                        sort: {type: string}
                        what: {type: string}
                        outcome: {type: string, default: ''}
                        gpu_hours: {default: null, type: number, nullable: true}
                        url: {type: string, default: ''}
                      required: [at, node, sort, what]
                  corrected:
                    type: array
                    items:
                      title: Day
                      type: object
                      properties:
                        day: {type: string, format: date}
                        corrected_errors: {type: integer}
                        hours_watched: {type: number}
                      required: [day, corrected_errors, hours_watched]
                required: [uuid, production, vendor, criteria, trend, cost, history, corrected]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/cards/:
    get:
      operationId: reliability_cards_retrieve
      description: The GPUs that were blamed for a fault, or that meet the vendor's criteria. Each one's page advises
        whether to keep it. Imported history names nodes and not cards, so it is not counted here. An interval's
        end is null where it is infinite.
      summary: Cards
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Cards
                type: object
                properties:
                  installed: {type: integer}
                  cards:
                    type: array
                    items:
                      title: Row
                      type: object
                      properties:
                        uuid: {type: string}
                        serial: {type: string}
                        node: {type: string}
                        index: {type: integer, nullable: true}
                        is_installed: {type: boolean}
                        faults: {type: integer}
                        last_fault_at: {type: string, nullable: true}
                        meets_vendor_criterion: {type: boolean}
                      required: [uuid, serial, node, index, is_installed, faults, last_fault_at, meets_vendor_criterion]
                required: [installed, cards]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/cohorts/:
    get:
      operationId: reliability_cohorts_retrieve
      description: 'Whether one sort of node fails, or has GPUs replaced, more often than the rest, per device-year.
        It does not show a cause: nodes that differ in one way usually differ in others. An interval''s end is null
        where it is infinite.'
      summary: Cohorts
      parameters:
      - in: query
        name: alike_in
        schema: {type: string}
        description: 'Allow for. One of: model, rack, age, driver, policy.'
      - in: query
        name: by
        schema: {type: string, default: rack}
        description: 'By. One of: model, rack, age, driver, policy.'
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: days
        schema: {type: integer}
        description: Period.
      - in: query
        name: measure
        schema: {type: string, default: faults}
        description: 'Rate of. One of: faults, replacements.'
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Cohorts
                type: object
                properties:
                  measure: {type: string}
                  by: {type: string}
                  alike_in: {type: string, nullable: true}
                  tests: {type: integer}
                  unknown_share: {type: number, nullable: true}
                  findings:
                    type: array
                    items:
                      title: Cohort
                      type: object
                      properties:
                        dimension: {type: string}
                        measure: {type: string}
                        name: {type: string}
                        nodes: {type: integer}
                        device_years: {type: number}
                        events: {type: integer}
                        per_100_device_years:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                        ratio_to_the_rest:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                        p: {type: number, nullable: true}
                        adjusted_p: {type: number, nullable: true}
                        verdict: {type: string}
                        confounded_with:
                          type: array
                          items: {type: string}
                          default: []
                        ratio_among_alike: {default: null, type: number, nullable: true}
                      required: [dimension, measure, name, nodes, device_years, events, per_100_device_years, ratio_to_the_rest,
                        p, adjusted_p, verdict]
                  cohorts:
                    type: array
                    items:
                      title: Cohort
                      type: object
                      properties:
                        dimension: {type: string}
                        measure: {type: string}
                        name: {type: string}
                        nodes: {type: integer}
                        device_years: {type: number}
                        events: {type: integer}
                        per_100_device_years:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                        ratio_to_the_rest:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                        p: {type: number, nullable: true}
                        adjusted_p: {type: number, nullable: true}
                        verdict: {type: string}
                        confounded_with:
                          type: array
                          items: {type: string}
                          default: []
                        ratio_among_alike: {default: null, type: number, nullable: true}
                      required: [dimension, measure, name, nodes, device_years, events, per_100_device_years, ratio_to_the_rest,
                        p, adjusted_p, verdict]
                required: [measure, by, alike_in, tests, unknown_share, findings, cohorts]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/cooling/:
    get:
      operationId: reliability_cooling_retrieve
      description: 'Whether a whole rack is getting hotter with no more work, and how soon it would reach its limit
        at that pace. It reads GPUs, not coolant or air, and it protects nothing: that must be automatic. An interval''s
        end is null where it is infinite.'
      summary: Cooling
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: coolant_celsius
        schema: {type: number, format: double, default: 35}
        description: It is at, °C.
      - in: query
        name: coolant_kg
        schema: {type: number, format: double, default: 200}
        description: Water in the loop, kg.
      - in: query
        name: coolant_limit
        schema: {type: number, format: double, default: 45}
        description: Its limit, °C.
      - in: query
        name: cooling_left
        schema: {type: number, format: double, default: 0}
        description: Cooling left, %.
      - in: query
        name: heat_kw
        schema: {type: number, format: double}
        description: Heat going in, kW.
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Cooling
                type: object
                properties:
                  racks:
                    type: array
                    items:
                      title: Rack
                      description: Its figures are those of the median GPU on three of its nodes.
                      type: object
                      properties:
                        rack: {type: string}
                        nodes: {type: integer}
                        celsius: {type: number, nullable: true}
                        limit_celsius: {type: number, nullable: true}
                        gpu_kw: {type: number, nullable: true}
                        is_heating: {type: boolean, default: false}
                        celsius_per_minute: {default: null, type: number, nullable: true}
                        seconds_to_limit: {default: null, type: number, nullable: true}
                        summary: {type: string, default: ''}
                        incident_id: {default: null, type: integer, nullable: true}
                      required: [rack, nodes, celsius, limit_celsius, gpu_kw]
                  nodes_without_rack: {type: integer}
                  readings:
                    type: array
                    items:
                      title: Reading
                      type: object
                      properties:
                        rack: {type: string}
                        at: {type: string}
                        celsius: {type: number}
                      required: [rack, at, celsius]
                  assumed:
                    title: Assumed
                    type: object
                    properties:
                      heat_kw: {type: number, nullable: true}
                    required: [heat_kw]
                  illustrated_seconds: {type: number, nullable: true}
                required: [racks, nodes_without_rack, readings, assumed, illustrated_seconds]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/links/:
    get:
      operationId: reliability_links_retrieve
      description: Errors on each GPU's NVLink and PCIe links and on each InfiniBand port, for the data that they
        delivered. This is not the physical bit error rate, and congestion is not counted as an error. An interval's
        end is null where it is infinite.
      summary: Links
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: days
        schema: {type: integer, default: 7}
        description: Period.
      - in: query
        name: limit
        schema: {type: number, format: double}
        description: Limit, in errors per petabit.
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Links
                type: object
                properties:
                  assumed:
                    title: Assumed
                    type: object
                    properties:
                      limit: {type: number}
                    required: [limit]
                  totals:
                    type: array
                    items:
                      title: Total
                      type: object
                      properties:
                        family: {type: string}
                        links: {type: integer}
                        bits: {type: number}
                        errors: {type: integer}
                        errors_per_bit:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                        below_per_bit: {type: number, nullable: true}
                      required: [family, links, bits, errors, errors_per_bit, below_per_bit]
                  links:
                    type: array
                    items:
                      title: Row
                      type: object
                      properties:
                        node: {type: string}
                        family: {type: string}
                        link: {type: string}
                        unit: {type: string}
                        errors: {type: integer}
                        bits: {type: number}
                        errors_per_bit:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                        effective_ber: {type: number, nullable: true}
                        recoveries: {type: integer}
                        counter_resets: {type: integer}
                        is_saturated: {type: boolean}
                        job: {type: string, default: ''}
                        job_id: {default: null, type: integer, nullable: true}
                        communication_seconds: {default: null, type: number, nullable: true}
                        best_communication_seconds: {default: null, type: number, nullable: true}
                        advice: {title: Advice, description: 'One of: maintain, none, recover_now, watch.', type: string}
                        reason: {type: string}
                      required: [node, family, link, unit, errors, bits, errors_per_bit, effective_ber, recoveries,
                        counter_resets, is_saturated, advice, reason]
                  left_out: {type: integer}
                required: [assumed, totals, links, left_out]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/power/:
    get:
      operationId: reliability_power_retrieve
      description: GPU time spent slowed down, by reason, and the throughput that runs really had at each power
        limit. A limit is not a measured draw, and nothing is known between the limits that were tried. An interval's
        end is null where it is infinite.
      summary: Power
      parameters:
      - in: query
        name: by
        schema: {type: string, default: rack}
        description: 'By. One of: rack, node, gpu.'
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: days
        schema: {type: integer, default: 7}
        description: Period.
      - in: query
        name: gpus
        schema: {type: integer}
        description: GPUs.
      - in: query
        name: host_kw
        schema: {type: number, format: double, default: 2.5}
        description: Other load a host, kW.
      - in: query
        name: hosts
        schema: {type: integer}
        description: Hosts.
      - in: query
        name: job
        schema: {type: integer}
        description: Runs of.
      - in: query
        name: pue
        schema: {type: number, format: double, default: 1}
        description: PUE, or 1 without cooling.
      - in: query
        name: reserve_kw
        schema: {type: number, format: double, default: 0}
        description: Reserve, kW.
      - in: query
        name: target_kw
        schema: {type: number, format: double}
        description: Facility target, kW.
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Power
                type: object
                properties:
                  total:
                    title: Throttled
                    description: In GPU-hours. One moment can have two reasons.
                    type: object
                    properties:
                      name: {type: string}
                      url: {type: string}
                      watched_hours: {type: number}
                      thermal_hours: {type: number}
                      brake_hours: {type: number}
                      other_hours: {type: number}
                      cap_hours: {type: number}
                    required: [name, url, watched_hours, thermal_hours, brake_hours, other_hours, cap_hours]
                  gpus_unjudged: {type: integer}
                  throttled:
                    type: array
                    items:
                      title: Throttled
                      description: In GPU-hours. One moment can have two reasons.
                      type: object
                      properties:
                        name: {type: string}
                        url: {type: string}
                        watched_hours: {type: number}
                        thermal_hours: {type: number}
                        brake_hours: {type: number}
                        other_hours: {type: number}
                        cap_hours: {type: number}
                      required: [name, url, watched_hours, thermal_hours, brake_hours, other_hours, cap_hours]
                  jobs:
                    type: array
                    items:
                      title: MeasuredJob
                      type: object
                      properties:
                        id: {type: integer}
                        name: {type: string}
                        limits: {type: integer}
                      required: [id, name, limits]
                  job:
                    title: MeasuredJob
                    type: object
                    properties:
                      id: {type: integer}
                      name: {type: string}
                      limits: {type: integer}
                    required: [id, name, limits]
                    nullable: true
                  curve:
                    type: array
                    items:
                      title: Point
                      type: object
                      properties:
                        limit_watts: {type: number}
                        runs: {type: integer}
                        slowest_rank_seconds: {type: number}
                        median_rank_seconds: {type: number, nullable: true}
                        throughput: {type: number}
                        throughput_by_median: {type: number, nullable: true}
                      required: [limit_watts, runs, slowest_rank_seconds, median_rank_seconds, throughput, throughput_by_median]
                  models:
                    type: array
                    items: {type: string}
                  other_models:
                    type: array
                    items: {type: string}
                  assumed:
                    title: Assumed
                    type: object
                    properties:
                      hosts: {type: integer}
                      gpus: {type: integer}
                    required: [hosts, gpus]
                  watts_for_a_gpu: {type: number, nullable: true}
                  fitting:
                    title: Point
                    type: object
                    properties:
                      limit_watts: {type: number}
                      runs: {type: integer}
                      slowest_rank_seconds: {type: number}
                      median_rank_seconds: {type: number, nullable: true}
                      throughput: {type: number}
                      throughput_by_median: {type: number, nullable: true}
                    required: [limit_watts, runs, slowest_rank_seconds, median_rank_seconds, throughput, throughput_by_median]
                    nullable: true
                required: [total, gpus_unjudged, throttled, jobs, job, curve, models, other_models, assumed, watts_for_a_gpu,
                  fitting]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/report/:
    get:
      operationId: reliability_report_retrieve
      description: How often jobs were interrupted, nodes went down and GPUs were replaced, each over its own exposure.
        It does not predict a card's lifetime, and the three rates cannot stand in for one another. An interval's
        end is null where it is infinite.
      summary: Rates
      parameters:
      - in: query
        name: checkpoint_minutes
        schema: {type: number, format: double, default: 30}
        description: Minutes between checkpoints.
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: days
        schema: {type: integer}
        description: Period.
      - in: query
        name: job_gpus
        schema: {type: integer, default: 1024}
        description: GPUs in the job.
      - in: query
        name: least_gpus
        schema: {type: integer, default: 8}
        description: Count jobs from, in GPUs.
      - in: query
        name: llama
        schema: {type: boolean}
        description: Show Llama 3 beside interruptions.
      - in: query
        name: restart_minutes
        schema: {type: number, format: double, default: 10}
        description: Minutes to restart.
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Report
                type: object
                properties:
                  began_at: {default: null, type: string, nullable: true}
                  ended_at: {default: null, type: string, nullable: true}
                  nodes: {type: integer, default: 0}
                  outages: {type: integer, default: 0}
                  planned_outages: {type: integer, default: 0}
                  node_days: {type: number, default: 0}
                  rate_per_1000_node_days:
                    default: null
                    title: Rate
                    description: With its two-sided 95% interval.
                    type: object
                    properties:
                      value: {type: number}
                      low: {type: number}
                      high: {type: number}
                    required: [value, low, high]
                    nullable: true
                  burstiness: {default: null, type: number, nullable: true}
                  repair_days:
                    title: Repairs
                    type: object
                    properties:
                      count: {type: integer}
                      untimed: {type: integer}
                      median: {default: null, type: number, nullable: true}
                      mean: {default: null, type: number, nullable: true}
                      p90: {default: null, type: number, nullable: true}
                    required: [count, untimed]
                    default: {count: 0, untimed: 0, median: null, mean: null, p90: null}
                  nodes_down:
                    title: NodesDown
                    type: object
                    properties:
                      mean: {default: null, type: number, nullable: true}
                      max: {default: null, type: integer, nullable: true}
                    default: {mean: null, max: null}
                  spares:
                    title: Spares
                    description: For full strength 99% of the time.
                    type: object
                    properties:
                      modelled: {default: null, type: integer, nullable: true}
                      observed: {default: null, type: integer, nullable: true}
                    default: {modelled: null, observed: null}
                  interruptions:
                    title: Interruptions
                    description: One restart is one, however many ranks complained. Runs that never failed are in
                      the exposure.
                    type: object
                    properties:
                      count: {type: integer}
                      job_days: {type: number}
                      gpu_days: {type: number}
                      rate_per_job_day:
                        title: Rate
                        description: With its two-sided 95% interval.
                        type: object
                        properties:
                          value: {type: number}
                          low: {type: number}
                          high: {type: number}
                        required: [value, low, high]
                        nullable: true
                      rate_per_1000_gpu_days:
                        title: Rate
                        description: With its two-sided 95% interval.
                        type: object
                        properties:
                          value: {type: number}
                          low: {type: number}
                          high: {type: number}
                        required: [value, low, high]
                        nullable: true
                    required: [count, job_days, gpu_days, rate_per_job_day, rate_per_1000_gpu_days]
                  llama_interruptions:
                    default: null
                    title: Interruptions
                    description: One restart is one, however many ranks complained. Runs that never failed are in
                      the exposure.
                    type: object
                    properties:
                      count: {type: integer}
                      job_days: {type: number}
                      gpu_days: {type: number}
                      rate_per_job_day:
                        title: Rate
                        description: With its two-sided 95% interval.
                        type: object
                        properties:
                          value: {type: number}
                          low: {type: number}
                          high: {type: number}
                        required: [value, low, high]
                        nullable: true
                      rate_per_1000_gpu_days:
                        title: Rate
                        description: With its two-sided 95% interval.
                        type: object
                        properties:
                          value: {type: number}
                          low: {type: number}
                          high: {type: number}
                        required: [value, low, high]
                        nullable: true
                    required: [count, job_days, gpu_days, rate_per_job_day, rate_per_1000_gpu_days]
                    nullable: true
                  replacements:
                    title: Replacements
                    description: '`count` is of visits that took GPUs out. A tray or a whole node counts once.'
                    type: object
                    properties:
                      count: {type: integer, default: 0}
                      trays_or_nodes: {type: integer, default: 0}
                      other_parts: {type: integer, default: 0}
                      device_years: {type: number, default: 0}
                      rate_per_100_device_years:
                        default: null
                        title: Rate
                        description: With its two-sided 95% interval.
                        type: object
                        properties:
                          value: {type: number}
                          low: {type: number}
                          high: {type: number}
                        required: [value, low, high]
                        nullable: true
                    default: {count: 0, trays_or_nodes: 0, other_parts: 0, device_years: 0, rate_per_100_device_years: null}
                  repairs_followed: {type: integer, default: 0}
                  down_again_within_a_week: {type: integer, default: 0}
                  estimates:
                    type: array
                    items:
                      title: Estimate
                      type: object
                      properties:
                        basis: {type: string}
                        events: {type: integer}
                        hours_between:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                        share_kept: {type: number, nullable: true}
                      required: [basis, events, hours_between, share_kept]
                    default: []
                  periods:
                    type: array
                    items:
                      title: Period
                      type: object
                      properties:
                        start: {type: string}
                        outages: {type: integer}
                        node_days: {type: number}
                        rate_per_1000_node_days:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                      required: [start, outages, node_days, rate_per_1000_node_days]
                    default: []
                  causes:
                    type: array
                    items:
                      title: Cause
                      type: object
                      properties:
                        cause: {type: string}
                        outages: {type: integer}
                        share: {type: number}
                        rate_per_1000_node_days:
                          title: Rate
                          description: With its two-sided 95% interval.
                          type: object
                          properties:
                            value: {type: number}
                            low: {type: number}
                            high: {type: number}
                          required: [value, low, high]
                          nullable: true
                        node_days_down: {type: number}
                        median_repair_days: {type: number, nullable: true}
                      required: [cause, outages, share, rate_per_1000_node_days, node_days_down, median_repair_days]
                    default: []
                  llama_causes:
                    type: array
                    items:
                      title: LlamaCause
                      type: object
                      properties:
                        cause: {type: string}
                        interruptions: {type: integer}
                        share: {type: number}
                      required: [cause, interruptions, share]
                    default: []
                  spread:
                    type: array
                    items:
                      title: Spread
                      description: Nodes with at least that many outages.
                      type: object
                      properties:
                        at_least: {type: integer}
                        nodes: {type: integer}
                        by_chance: {type: number}
                      required: [at_least, nodes, by_chance]
                    default: []
                  offenders:
                    type: array
                    items:
                      title: Offender
                      type: object
                      properties:
                        node: {type: string}
                        outages: {type: integer}
                        expected: {type: number}
                        chance: {type: number}
                        beyond_chance: {type: boolean}
                        last_cause: {type: string}
                      required: [node, outages, expected, chance, beyond_chance, last_cause]
                    default: []
                  every_outage:
                    type: array
                    items:
                      title: OutageRow
                      type: object
                      properties:
                        node: {type: string}
                        began_at: {type: string}
                        ended_at: {type: string, nullable: true}
                        days: {type: number, nullable: true}
                        cause: {type: string}
                        incident_id: {type: integer, nullable: true}
                      required: [node, began_at, ended_at, days, cause, incident_id]
                    default: []
                  every_replacement:
                    type: array
                    items:
                      title: SwapRow
                      type: object
                      properties:
                        node: {type: string}
                        at: {type: string}
                        part: {title: Part, description: 'One of: gpu, node, other, tray.', type: string}
                        serial: {type: string}
                        source: {type: string}
                      required: [node, at, part, serial, source]
                    default: []
                required: [interruptions]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/rollouts/:
    get:
      operationId: reliability_rollouts_retrieve
      description: Whether nodes with a new driver, kernel or firmware fail more often, or compute more slowly,
        than like nodes with the old. It does not see a harm that takes weeks to show, or one in work that has not
        run on both. An interval's end is null where it is infinite.
      summary: Rollouts
      parameters:
      - in: query
        name: canary_days
        schema: {type: number, format: double, default: 7}
        description: Days the canary runs.
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: fault_ratio
        schema: {type: number, format: double, default: 3}
        description: Rise in faults to catch, ×.
      - in: query
        name: rollout
        schema: {type: integer}
        description: Rollout.
      - in: query
        name: slowdown
        schema: {type: number, format: double, default: 2.0}
        description: Slowdown to catch, %.
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Rollouts
                type: object
                properties:
                  rollouts:
                    type: array
                    items:
                      title: Row
                      type: object
                      properties:
                        id: {type: integer}
                        part: {type: string}
                        version: {type: string}
                        previous: {type: string}
                        began_at: {type: string}
                        nodes_with_it: {type: integer}
                        nodes_with_previous: {type: integer}
                        verdict: {type: string}
                        url: {type: string}
                      required: [id, part, version, previous, began_at, nodes_with_it, nodes_with_previous, verdict,
                        url]
                  canary:
                    title: Canary
                    description: In each arm, for 5% of false alarms and an 80% chance to catch the regression.
                    type: object
                    properties:
                      usual_faults_per_node_day: {type: number}
                      is_measured: {type: boolean}
                      node_days_for_faults: {type: integer}
                      nodes_for_faults: {type: integer}
                      days_with_half_the_fleet: {type: number, nullable: true}
                      deviation: {type: number}
                      nodes_for_step_time: {type: integer}
                      nodes_to_see_a_rare_fault: {type: integer, default: 299}
                    required: [usual_faults_per_node_day, is_measured, node_days_for_faults, nodes_for_faults, days_with_half_the_fleet,
                      deviation, nodes_for_step_time]
                  chosen:
                    default: null
                    title: Row
                    type: object
                    properties:
                      id: {type: integer}
                      part: {type: string}
                      version: {type: string}
                      previous: {type: string}
                      began_at: {type: string}
                      nodes_with_it: {type: integer}
                      nodes_with_previous: {type: integer}
                      verdict: {type: string}
                      url: {type: string}
                    required: [id, part, version, previous, began_at, nodes_with_it, nodes_with_previous, verdict,
                      url]
                    nullable: true
                  verdict: {default: null, type: string, nullable: true}
                  as_of: {default: null, type: string, nullable: true}
                  summary: {type: string, default: ''}
                  faults:
                    default: null
                    title: Faults
                    type: object
                    properties:
                      verdict: {title: Verdict, description: 'One of: inconclusive, pass, regress.', type: string}
                      new_faults: {type: integer}
                      new_node_days: {type: number}
                      old_faults: {type: integer}
                      old_node_days: {type: number}
                      ratio:
                        title: Rate
                        description: With its two-sided 95% interval.
                        type: object
                        properties:
                          value: {type: number}
                          low: {type: number}
                          high: {type: number}
                        required: [value, low, high]
                        nullable: true
                      p: {type: number, nullable: true}
                      usual_per_node_day: {type: number}
                      node_days_needed: {type: integer}
                    required: [verdict, new_faults, new_node_days, old_faults, old_node_days, ratio, p, usual_per_node_day,
                      node_days_needed]
                    nullable: true
                  steps:
                    default: null
                    title: Steps
                    type: object
                    properties:
                      verdict: {title: Verdict, description: 'One of: inconclusive, pass, regress.', type: string}
                      unit: {type: string}
                      new_units: {type: integer}
                      old_units: {type: integer}
                      slowdown:
                        title: Rate
                        description: With its two-sided 95% interval.
                        type: object
                        properties:
                          value: {type: number}
                          low: {type: number}
                          high: {type: number}
                        required: [value, low, high]
                      p: {type: number}
                      deviation: {type: number}
                      units_needed: {type: integer}
                    required: [verdict, unit, new_units, old_units, slowdown, p, deviation, units_needed]
                    nullable: true
                  way_back:
                    default: null
                    title: Step
                    description: Something for a person to do, with the command that does it where there is one.
                    type: object
                    properties:
                      text: {type: string}
                      command: {type: string, default: ''}
                    required: [text]
                    nullable: true
                  incident_id: {default: null, type: integer, nullable: true}
                  held_since: {default: null, type: string, nullable: true}
                  plan_id: {default: null, type: integer, nullable: true}
                  nodes:
                    type: array
                    items:
                      title: Member
                      description: A node, while it had one of the two versions.
                      type: object
                      properties:
                        node: {type: string}
                        version: {type: string}
                        is_new: {type: boolean}
                        days: {type: number}
                        busy_share: {type: number, nullable: true}
                        faults: {type: integer}
                        slowdown: {type: number, nullable: true}
                      required: [node, version, is_new, days, busy_share, faults, slowdown]
                    default: []
                required: [rollouts, canary]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reliability/spares/:
    get:
      operationId: reliability_spares_retrieve
      description: How many spare nodes keep the fleet at full strength, by a model and by replaying the record.
        It assumes no queue for repairs, and cannot foresee a failure larger than any on record. An interval's end
        is null where it is infinite.
      summary: Spares
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        required: true
      - in: query
        name: days
        schema: {type: integer}
        description: Period.
      - in: query
        name: domain_days
        schema: {type: number, format: double}
        description: Days that they last.
      - in: query
        name: domain_nodes
        schema: {type: integer}
        description: Nodes that fail together.
      - in: query
        name: domain_per_year
        schema: {type: number, format: double}
        description: Such failures a year.
      - in: query
        name: level
        schema: {type: number, format: double, default: 99}
        description: Full strength, % of the time.
      - in: query
        name: model
        schema: {type: string}
        description: GPU model.
      - in: query
        name: nodes
        schema: {type: integer}
        description: Nodes in the fleet.
      - in: query
        name: pool
        schema: {type: integer}
        description: Spares you own.
      - in: query
        name: repair_days
        schema: {type: number, format: double}
        description: Mean days to repair.
      - in: query
        name: spare_racks
        schema: {type: integer, default: 0}
        description: Racks that hold spares.
      tags: [reliability]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Spares
                type: object
                properties:
                  ready: {type: integer}
                  in_repair: {type: integer}
                  ready_outside_any_rack: {type: integer}
                  models:
                    type: array
                    items: {type: string}
                  level: {type: number}
                  assumed:
                    default: null
                    title: Assumed
                    description: What the record says, unless something else was asked.
                    type: object
                    properties:
                      nodes: {type: integer}
                      repair_days: {type: number}
                      domain_nodes: {type: integer}
                      domain_per_year: {type: number}
                      domain_days: {type: number}
                    required: [nodes, repair_days, domain_nodes, domain_per_year, domain_days]
                    nullable: true
                  is_what_if: {type: boolean, default: false}
                  is_thin: {type: boolean, default: true}
                  days: {type: number, default: 0}
                  mean_in_repair: {default: null, type: number, nullable: true}
                  modelled: {default: null, type: integer, nullable: true}
                  with_domains: {default: null, type: integer, nullable: true}
                  observed: {default: null, type: integer, nullable: true}
                  mean_ready: {default: null, type: number, nullable: true}
                  most_down: {default: null, type: integer, nullable: true}
                  pool_short: {default: null, type: number, nullable: true}
                  back_tests:
                    type: array
                    items:
                      title: BackTest
                      type: object
                      properties:
                        basis: {type: string}
                        spares: {type: integer}
                        predicted_short: {type: number}
                        observed_short: {type: number}
                      required: [basis, spares, predicted_short, observed_short]
                    default: []
                  places:
                    type: array
                    items:
                      title: Place
                      type: object
                      properties:
                        model: {type: string}
                        rack: {type: string}
                        nodes: {type: integer}
                        ready: {type: integer}
                        in_repair: {type: integer}
                      required: [model, rack, nodes, ready, in_repair]
                  timeline:
                    type: array
                    items:
                      title: Point
                      type: object
                      properties:
                        at: {type: string}
                        most_down: {type: integer, nullable: true}
                      required: [at, most_down]
                    default: []
                required: [ready, in_repair, ready_outside_any_rack, models, level, places]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/review-report/:
    get:
      operationId: review_report_retrieve
      summary: The manager's figures
      parameters:
      - in: query
        name: cause
        schema: {type: string}
      - in: query
        name: cluster
        schema: {type: string}
      - in: query
        name: days
        schema: {type: integer, default: 90}
      - in: query
        name: stage
        schema: {type: string}
      - in: query
        name: team
        schema: {type: string}
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Figures
                type: object
                properties:
                  reviews_due: {type: integer}
                  reviews_overdue: {type: integer}
                  reviews_unowned: {type: integer}
                  overdue_actions: {type: integer}
                  unverified_actions: {type: integer}
                  effort:
                    type: array
                    items:
                      title: Effort
                      type: object
                      properties:
                        team: {type: string}
                        actions: {type: integer}
                        open_hours: {type: number}
                        budget_hours: {type: number, nullable: true}
                      required: [team, actions, open_hours, budget_hours]
                  recovery:
                    title: Recovery
                    type: object
                    properties:
                      sample_size: {type: integer}
                      median_seconds: {type: number, nullable: true}
                      p90_seconds: {type: number, nullable: true}
                    required: [sample_size, median_seconds, p90_seconds]
                  gpu_hours: {type: number}
                  cost: {type: number, nullable: true}
                  currency: {type: string}
                  stage_gpu_hours:
                    type: object
                    additionalProperties: {type: number}
                  causes:
                    type: array
                    items:
                      title: CauseLoss
                      type: object
                      properties:
                        cause: {type: string}
                        name: {type: string}
                        incidents: {type: integer, default: 0}
                        gpu_hours: {type: number, default: 0}
                        stage_gpu_hours:
                          type: object
                          additionalProperties: {type: number}
                        last_at: {default: null, type: string, nullable: true}
                        open_actions: {type: integer, default: 0}
                        verified_actions: {type: integer, default: 0}
                      required: [cause, name]
                  repeat_causes:
                    type: array
                    items:
                      title: CauseLoss
                      type: object
                      properties:
                        cause: {type: string}
                        name: {type: string}
                        incidents: {type: integer, default: 0}
                        gpu_hours: {type: number, default: 0}
                        stage_gpu_hours:
                          type: object
                          additionalProperties: {type: number}
                        last_at: {default: null, type: string, nullable: true}
                        open_actions: {type: integer, default: 0}
                        verified_actions: {type: integer, default: 0}
                      required: [cause, name]
                required: [reviews_due, reviews_overdue, reviews_unowned, overdue_actions, unverified_actions, effort,
                  recovery, gpu_hours, cost, currency, stage_gpu_hours, causes, repeat_causes]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/review-report/{name}/:
    get:
      operationId: review_report_rows_list
      summary: The rows behind a figure
      parameters:
      - in: query
        name: cause
        schema: {type: string}
      - in: query
        name: cluster
        schema: {type: string}
      - in: query
        name: days
        schema: {type: integer, default: 90}
      - in: path
        name: name
        schema:
          type: string
          enum: [actions, causes, effort, losses, open-actions, overdue-actions, recovery, repeat-causes, reviews,
            reviews-due, unverified-actions]
        required: true
      - in: query
        name: page
        schema: {type: integer}
      - in: query
        name: stage
        schema: {type: string}
      - in: query
        name: team
        schema: {type: string}
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: RowPage
                description: Each table has its own columns.
                type: object
                properties:
                  next: {type: string, nullable: true}
                  results:
                    type: array
                    items: {type: object}
                required: [next, results]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/review-report/{name}/csv/:
    get:
      operationId: review_report_csv_retrieve
      summary: The rows behind a figure, as CSV
      parameters:
      - in: query
        name: cause
        schema: {type: string}
      - in: query
        name: cluster
        schema: {type: string}
      - in: query
        name: days
        schema: {type: integer, default: 90}
      - in: path
        name: name
        schema:
          type: string
          enum: [actions, causes, effort, losses, open-actions, overdue-actions, recovery, repeat-causes, reviews,
            reviews-due, unverified-actions]
        required: true
      - in: query
        name: stage
        schema: {type: string}
      - in: query
        name: team
        schema: {type: string}
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/csv:
              schema: {type: string}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/review-rules/:
    get:
      operationId: review_rules_retrieve
      summary: What calls for a review, the cost of a GPU-hour, and teams' budgets
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReviewRules'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: review_rules_partial_update
      summary: Change the review rules. Needs a manager
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedReviewRules'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReviewRules'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/:
    get:
      operationId: reviews_list
      summary: Reviews, newest first
      parameters:
      - in: query
        name: cause
        schema: {type: string}
      - in: query
        name: cluster
        schema: {type: string}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: incident
        schema: {type: number}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: owner
        schema: {type: string}
      - in: query
        name: state
        schema:
          type: string
          enum: [draft, in_review, signed_off, withdrawn]
        description: '* `draft` - Draft

          * `in_review` - In review

          * `signed_off` - Signed off

          * `withdrawn` - Withdrawn'
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedReviewSummaryList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: reviews_create
      summary: Start a review
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReviewRequest'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/:
    get:
      operationId: reviews_retrieve
      summary: One review, with its facts and corrective actions
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: reviews_partial_update
      summary: Edit a review's text
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedReviewEdit'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/assign/:
    post:
      operationId: reviews_assign_create
      summary: Give a review an owner
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReviewAssignment'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/comments/:
    get:
      operationId: reviews_comments_list
      summary: A review's comments and decisions, oldest first
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedReviewCommentList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: reviews_comments_create
      summary: Comment on a review
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReviewComment'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ReviewComment'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/corrective-actions/:
    post:
      operationId: reviews_corrective_actions_create
      summary: Add a corrective action
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/CorrectiveAction'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CorrectiveAction'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/markdown/:
    get:
      operationId: reviews_markdown_retrieve
      summary: The review in Markdown
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            text/markdown:
              schema: {type: string}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/milestones/{name}/:
    put:
      operationId: reviews_milestones_update
      summary: 'Explain or correct a milestone: began, detected, reported, acknowledged, mitigated, repair_began,
        repair_ended, validated, jobs_back, resolved'
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/MilestoneAmendment'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/reopen/:
    post:
      operationId: reviews_reopen_create
      summary: Reopen a review as a draft
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReviewReason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/revisions/:
    get:
      operationId: reviews_revisions_list
      summary: Every version of a review's text, oldest first
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: path
        name: id
        schema: {type: integer}
        required: true
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedReviewRevisionList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/send-back/:
    post:
      operationId: reviews_send_back_create
      summary: Send a review back to draft
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReviewReason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/sign-off/:
    post:
      operationId: reviews_sign_off_create
      summary: Sign a review off; 403 for an author, 409 if it has changed
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SignOff'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/submit/:
    post:
      operationId: reviews_submit_create
      summary: Send a review for sign-off
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/reviews/{id}/withdraw/:
    post:
      operationId: reviews_withdraw_create
      summary: Withdraw a review as not needed
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reviews]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/ReviewReason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Review'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/rollouts/{id}/hold/:
    post:
      operationId: rollouts_hold_create
      summary: Ask to hold driver upgrades, or to release them
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reliability]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Hold'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/rollouts/{id}/release/:
    post:
      operationId: rollouts_release_create
      summary: Ask to hold driver upgrades, or to release them
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [reliability]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Hold'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Hold'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/search/:
    get:
      operationId: search_retrieve
      summary: Find nodes, GPUs, pods, jobs, incidents, error codes and causes
      parameters:
      - in: query
        name: group
        schema:
          enum: [incidents, nodes, gpus, jobs, pods, codes, causes]
          type: string
          minLength: 1
        description: 'Only this one, 50 to a page


          * `incidents` - incidents

          * `nodes` - nodes

          * `gpus` - gpus

          * `jobs` - jobs

          * `pods` - pods

          * `codes` - codes

          * `causes` - causes'
      - in: query
        name: job
        schema: {type: integer, maximum: 4611686018427387904, minimum: 1, format: int64}
        description: 'In place of `q`: a job''s id, from its result'
      - in: query
        name: page
        schema: {type: integer, minimum: 1, default: 1}
      - in: query
        name: q
        schema: {type: string, default: '', maxLength: 300}
        description: A node, UUID, serial, pod, job, incident number, Xid or text
      tags: [search]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Search'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/signals/:
    get:
      operationId: signals_list
      summary: Search the fleet's evidence, newest first
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - in: query
        name: code
        schema: {type: integer}
        description: An Xid or SXid
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - in: query
        name: days
        schema: {type: number}
      - in: query
        name: kind
        schema: {type: string}
        description: A signal's kind, such as `xid`
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: q
        schema: {type: string}
        description: 'Words in its text, or a code: `Xid 79`'
      tags: [incidents]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedFoundSignalList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/slos/:
    get:
      operationId: slos_list
      summary: SLOs, and how each stands
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [slos]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedSloList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: slos_create
      summary: Agree an SLO
      tags: [slos]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewSlo'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Slo'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/slos/{id}/:
    get:
      operationId: slos_retrieve
      summary: One SLO
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [slos]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Slo'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: slos_partial_update
      summary: Change an SLO
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [slos]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedChangedSlo'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Slo'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    delete:
      operationId: slos_destroy
      summary: Drop an SLO, with its counts
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [slos]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204': {description: No response body}
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/slos/{id}/replicas/:
    get:
      operationId: slos_replicas_retrieve
      summary: The replicas of an SLO's service compared
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [slos]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema:
                title: Replicas
                description: The slow ones first.
                type: object
                properties:
                  at: {type: string, nullable: true}
                  count: {type: integer}
                  replicas:
                    type: array
                    items:
                      title: Row
                      type: object
                      properties:
                        standing:
                          title: Standing
                          type: object
                          properties:
                            replica:
                              title: Replica
                              description: Means over one window. None is unknown.
                              type: object
                              properties:
                                pod: {type: string}
                                model: {type: string, default: ''}
                                requests: {type: number, default: 0}
                                prompt_tokens: {default: null, type: number, nullable: true}
                                first_token_seconds: {default: null, type: number, nullable: true}
                                first_token_p95_seconds: {default: null, type: number, nullable: true}
                                token_gap_seconds: {default: null, type: number, nullable: true}
                                waiting: {default: null, type: number, nullable: true}
                                cache_used: {default: null, type: number, nullable: true}
                              required: [pod]
                            state: {type: string}
                            summary: {type: string}
                            spare: {type: boolean, nullable: true}
                            spare_summary: {type: string}
                          required: [replica, state, summary, spare, spare_summary]
                        pod: {type: string, default: ''}
                        node: {type: string, default: ''}
                        image: {type: string, default: ''}
                        driver: {type: string, default: ''}
                        gpu_model: {type: string, default: ''}
                        slowed_by: {default: null, type: string, nullable: true}
                        readings:
                          type: array
                          items:
                            title: Beside
                            type: object
                            properties:
                              label: {type: string}
                              unit: {type: string}
                              own: {type: number, nullable: true}
                              peers: {type: number, nullable: true}
                              stands_out: {type: boolean}
                            required: [label, unit, own, peers, stands_out]
                          default: []
                        differs_in:
                          type: array
                          items: {type: string}
                          default: []
                      required: [standing]
                required: [at, count, replicas]
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/sources/:
    get:
      operationId: sources_list
      summary: How reading each kind of Kubernetes object is going
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [collection]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedSourceList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/sweeps/:
    get:
      operationId: sweeps_list
      summary: Fleet sweeps, newest first
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedSweepList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: sweeps_create
      summary: Request diagnostics on the idle nodes that are like this one
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/SweepRequest'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Sweep'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/sweeps/{id}/:
    get:
      operationId: sweeps_retrieve
      summary: One sweep
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Sweep'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/sweeps/{id}/approve/:
    post:
      operationId: sweeps_approve_create
      summary: Approve a whole sweep
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Approval'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/sweeps/{id}/cancel/:
    post:
      operationId: sweeps_cancel_create
      summary: Take no more nodes for a sweep
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/Reason'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Sweep'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/teams/:
    get:
      operationId: teams_list
      summary: Teams, their members and what they own
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: Only teams that own something in this cluster.
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedTeamList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: teams_create
      summary: Add a team. Needs an admin
      tags: [access]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewTeam'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Team'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/teams/{name}/:
    get:
      operationId: teams_retrieve
      summary: One team
      parameters:
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Team'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: teams_partial_update
      summary: Replace a team's members, or what it owns. Needs an admin
      parameters:
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [access]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedTeamChange'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Team'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    delete:
      operationId: teams_destroy
      summary: Remove a team. Needs an admin
      parameters:
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '204': {description: No response body}
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/thresholds/:
    get:
      operationId: thresholds_retrieve
      summary: Every threshold
      tags: [thresholds]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ThresholdList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: thresholds_partial_update
      summary: Change or reset thresholds
      tags: [thresholds]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedThresholdValues'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/ThresholdList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/thresholds/trials/:
    post:
      operationId: thresholds_trials_create
      summary: Try changed thresholds on stored evidence
      tags: [thresholds]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/WantedTrial'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '202':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Trial'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/thresholds/trials/{id}/:
    get:
      operationId: thresholds_trials_retrieve
      summary: A trial's progress and outcome
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [thresholds]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Trial'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/tokens/:
    get:
      operationId: tokens_list
      summary: The caller's tokens that are not revoked; for an admin, everyone's
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
        description: The cluster's name
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: user
        schema: {type: string}
        description: The user's name
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedTokenList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: tokens_create
      summary: 'Issue a user''s token. Needs a session: 403 with a token'
      tags: [access]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewToken'}
        required: true
      security:
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/IssuedToken'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/tokens/{id}/revoke/:
    post:
      operationId: tokens_revoke_create
      summary: Revoke your own token; as an admin, any
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Token'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/users/:
    get:
      operationId: users_list
      summary: Users, disabled ones too
      parameters:
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedUserList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    post:
      operationId: users_create
      summary: Add a user. Needs an admin
      tags: [access]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/NewUser'}
        required: true
      security:
      - token: []
      - cookieAuth: []
      responses:
        '201':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/User'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/users/{name}/:
    get:
      operationId: users_retrieve
      summary: One user
      parameters:
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [access]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/User'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
    patch:
      operationId: users_partial_update
      summary: Change, disable or enable a user. Needs an admin
      parameters:
      - in: path
        name: name
        schema: {type: string}
        required: true
      tags: [access]
      requestBody:
        content:
          application/json:
            schema: {$ref: '#/components/schemas/PatchedUserChange'}
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/User'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/validations/:
    get:
      operationId: validations_list
      summary: Validations, newest first
      parameters:
      - in: query
        name: cluster
        schema: {type: string}
      - name: cursor
        in: query
        description: From `next`.
        schema: {type: string}
      - name: limit
        in: query
        description: Rows in a page.
        schema: {type: integer, minimum: 1, maximum: 1000, default: 100}
      - in: query
        name: node
        schema: {type: string}
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/PaginatedValidationList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/validations/{id}/:
    get:
      operationId: validations_retrieve
      summary: One validation
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Validation'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/validations/{id}/baseline/:
    post:
      operationId: validations_baseline_create
      summary: Compare later validations with this one
      parameters:
      - in: path
        name: id
        schema: {type: integer}
        required: true
      tags: [actions]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Validation'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
  /api/v1/xids/:
    get:
      operationId: xids_list
      summary: What Xids and SXids mean
      parameters:
      - in: query
        name: q
        schema: {type: string}
        description: A code, a kernel line or words.
      tags: [causes]
      security:
      - token: []
      - cookieAuth: []
      responses:
        '200':
          content:
            application/json:
              schema: {$ref: '#/components/schemas/CodeList'}
          description: ''
        4XX:
          description: Refused. `detail` says why.
          content:
            application/json:
              schema: {$ref: '#/components/schemas/Error'}
components:
  schemas:
    AccessReport:
      type: object
      properties:
        version: {type: string, description: Of Kubernetes.}
        identity: {type: string}
        missing:
          type: array
          items: {$ref: '#/components/schemas/MissingRight'}
        grant_manifest: {type: string, description: For `kubectl apply`. Empty if nothing is missing.}
      required: [grant_manifest, identity, missing, version]
    Accuracy:
      type: object
      properties:
        cause: {type: string}
        incidents: {type: integer}
        judged: {type: integer}
        right: {type: integer}
        precision: {type: number, format: double, nullable: true}
        interval:
          type: array
          items: {type: number, format: double}
          nullable: true
          description: Wilson, 95%.
        isolations: {type: integer}
        false_isolations:
          type: array
          items: {type: integer}
          description: Incident ids.
        missed: {type: integer}
      required: [cause, false_isolations, incidents, interval, isolations, judged, missed, precision, right]
    AccuracyList:
      type: object
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Accuracy'}
        next: {type: string, nullable: true}
      required: [next, results]
    Action:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        node: {type: string}
        kind: {$ref: '#/components/schemas/ActionKindEnum'}
        state: {$ref: '#/components/schemas/ActionStateEnum'}
        detail: {type: string}
        reason: {type: string}
        objective: {$ref: '#/components/schemas/ObjectiveEnum'}
        destroys: {type: string}
        command: {type: string, description: What a person would run instead.}
        options: {$ref: '#/components/schemas/Options'}
        preview: {}
        gates:
          type: array
          items: {$ref: '#/components/schemas/Gate'}
        gated_at: {type: string, format: date-time}
        outcomes: {$ref: '#/components/schemas/Outcomes'}
        files:
          type: array
          items: {$ref: '#/components/schemas/Artifact'}
        plan: {type: integer}
        position: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        incident: {type: integer, nullable: true}
        requested_by: {type: string, nullable: true, description: 'Null: gpufleet.'}
        authority:
          oneOf:
          - {$ref: '#/components/schemas/AuthorityEnum'}
          - {$ref: '#/components/schemas/BlankEnum'}
        approved_by: {type: string, readOnly: true, nullable: true}
        ended_by: {type: string, readOnly: true, nullable: true}
        override_reason: {type: string}
        reviewed_by: {type: string, readOnly: true, nullable: true}
        superseded_by: {type: integer, nullable: true}
        created_at: {type: string, format: date-time}
        expires_at: {type: string, format: date-time}
        approved_at: {type: string, format: date-time, nullable: true}
        started_at: {type: string, format: date-time, nullable: true}
        deadline_at: {type: string, format: date-time, nullable: true}
        finished_at: {type: string, format: date-time, nullable: true}
      required: [approved_by, cluster, command, destroys, ended_by, expires_at, files, gates, id, kind, node, objective,
        options, outcomes, plan, position, preview, reason, requested_by, reviewed_by]
    ActionKindEnum:
      enum: [cordon, adopt_cordon, uncordon, drain, collect_evidence, diagnostics, gpu_reset, driver_restart, reboot,
        validate, plugin_restart, restart_workload, replace, make_room, evict_replica, hold_upgrades, release_upgrades]
      type: string
      description: '* `cordon` - Cordon

        * `adopt_cordon` - Adopt the cordon

        * `uncordon` - Return to service

        * `drain` - Drain

        * `collect_evidence` - Collect evidence

        * `diagnostics` - Run diagnostics

        * `gpu_reset` - Reset the GPU

        * `driver_restart` - Restart the driver

        * `reboot` - Reboot

        * `validate` - Validate

        * `plugin_restart` - Restart the device plugin

        * `restart_workload` - Restart the workload

        * `replace` - Replace

        * `make_room` - Make room

        * `evict_replica` - Evict the replica

        * `hold_upgrades` - Hold driver upgrades

        * `release_upgrades` - Release driver upgrades'
    ActionRequest:
      type: object
      properties:
        reason: {type: string}
        cluster: {type: string}
        node: {type: string, default: '', description: Those that name a pod can find their own.}
        kind: {$ref: '#/components/schemas/ActionKindEnum'}
        options: {$ref: '#/components/schemas/Options'}
      required: [cluster, kind, reason]
    ActionStateEnum:
      enum: [proposed, approved, running, succeeded, failed, unknown, rejected, expired, lapsed, cancelled]
      type: string
      description: '* `proposed` - Proposed

        * `approved` - Approved

        * `running` - Running

        * `succeeded` - Succeeded

        * `failed` - Failed

        * `unknown` - Unknown

        * `rejected` - Rejected

        * `expired` - Expired

        * `lapsed` - Lapsed

        * `cancelled` - Cancelled'
    Agent:
      type: object
      properties:
        cluster: {type: string}
        node: {type: string}
        version: {type: string}
        seen_at: {type: string, format: date-time}
        clock_ahead_seconds: {type: number, format: double}
        spool_bytes: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        readings: {}
      required: [clock_ahead_seconds, cluster, node, seen_at, spool_bytes, version]
    Alert:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        incident: {type: integer, nullable: true}
        topic: {type: string}
        title: {type: string}
        news: {type: string}
        severity: {type: string, maxLength: 8}
        cause: {type: string, maxLength: 60}
        teams:
          type: array
          items: {type: string}
        urgency: {type: string, description: 'page, ticket, digest or wait.'}
        rule: {type: string, maxLength: 20}
        reason: {type: string}
        silence: {type: integer, nullable: true}
        raised_at: {type: string, format: date-time}
        paged_at: {type: string, format: date-time, nullable: true}
        level: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        escalates_at: {type: string, format: date-time, nullable: true}
        acknowledged_at: {type: string, format: date-time, nullable: true}
        acknowledged_by: {type: string, nullable: true}
        people:
          type: array
          items: {type: string}
        closed_at: {type: string, format: date-time, nullable: true}
        needed_action: {type: boolean, nullable: true}
        rated_by: {type: string, nullable: true}
      required: [acknowledged_by, cluster, id, people, rated_by, reason, teams, topic, urgency]
    AlertReceipt:
      type: object
      properties:
        alerts: {type: integer}
        new_alerts: {type: integer, description: Those not sent before.}
      required: [alerts, new_alerts]
    Amendment:
      type: object
      properties:
        ticket: {type: string}
        replacement: {type: string, description: A node that takes this one's place.}
    Approval:
      type: object
      properties:
        approved:
          type: array
          items: {$ref: '#/components/schemas/Action'}
        refusals:
          type: array
          items: {type: string}
          description: Why each other step was not.
      required: [approved, refusals]
    Artifact:
      type: object
      properties:
        name: {type: string, maxLength: 150}
        size_bytes: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
      required: [name, size_bytes]
    Attachment:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string, maxLength: 150}
        size_bytes: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        by: {type: string}
        at: {type: string, format: date-time}
      required: [by, id, name, size_bytes]
    Attempt:
      type: object
      properties:
        fix: {$ref: '#/components/schemas/FixEnum'}
        note: {type: string}
        at: {type: string, format: date-time}
        outcome: {$ref: '#/components/schemas/AttemptOutcomeEnum'}
        relapse: {type: integer, nullable: true, description: The incident in which it came back.}
      required: [at, fix, note, outcome, relapse]
    AttemptOutcomeEnum:
      enum: [held, holding, came_back, failed]
      type: string
      description: '* `held` - held

        * `holding` - holding

        * `came_back` - came_back

        * `failed` - failed'
    Audience:
      type: object
      properties:
        name: {type: string, description: Empty for everyone.}
        due_at: {type: string, format: date-time, nullable: true}
        overdue: {type: boolean}
      required: [due_at, name, overdue]
    Audiences:
      type: object
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Audience'}
        next: {type: string, format: uri, nullable: true}
      required: [next, results]
    AuditEntry:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        at: {type: string, format: date-time}
        kind: {type: string, maxLength: 60}
        actor: {type: string, nullable: true, description: Null for gpufleet itself and its command line.}
        summary: {type: string}
        data: {}
        cluster_id: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64,
          nullable: true}
        node_id: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        incident_id: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64,
          nullable: true}
      required: [actor, id, kind, summary]
    AuthorityEnum:
      enum: [approver, policy, override]
      type: string
      description: '* `approver` - Approver

        * `policy` - Policy

        * `override` - Emergency override'
    BlankEnum:
      enum: ['']
    Breaker:
      type: object
      properties:
        source: {type: string}
        tripped_at: {type: string, format: date-time}
        held_back:
          type: array
          items: {type: string}
          readOnly: true
          description: The nodes that a reset would propose plans for.
      required: [held_back, source, tripped_at]
    BudgetMark:
      type: object
      properties:
        burning: {type: boolean}
      required: [burning]
    Cause:
      type: object
      properties:
        id: {type: string}
        domain: {$ref: '#/components/schemas/DomainEnum'}
        name: {type: string}
        explanation: {type: string}
        supported_by: {type: string}
        contradicted_by: {type: string}
        checks:
          type: array
          items: {$ref: '#/components/schemas/Step'}
        plan:
          type: array
          items: {$ref: '#/components/schemas/Step'}
        wont_help:
          type: array
          items: {$ref: '#/components/schemas/FalseFix'}
        runbook: {type: string, description: The site's own link. May be empty.}
      required: [checks, contradicted_by, domain, explanation, id, name, plan, runbook, supported_by, wont_help]
    CauseList:
      type: object
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Cause'}
        next: {type: string, nullable: true}
      required: [next, results]
    CitedSignal:
      type: object
      properties:
        id: {type: string}
        kind: {type: string}
        code: {type: integer, nullable: true}
        source: {type: string}
        line: {type: integer, nullable: true}
        text: {type: string}
        count: {type: integer, default: 1}
        meaning: {type: string, default: ''}
        apart: {type: string, default: '', description: Why it was not weighed. Usually empty.}
      required: [code, id, kind, line, source, text]
    Cluster:
      type: object
      properties:
        name: {type: string, maxLength: 63}
        allow_actions: {type: boolean}
        max_unavailable: {type: string, maxLength: 8}
        watched_since: {type: string, format: date-time, nullable: true}
      required: [name]
    Code:
      type: object
      properties:
        kind: {type: string, description: '`xid` or `sxid`.'}
        code: {type: integer}
        mnemonic: {type: string}
        title: {type: string}
        in_use: {type: boolean}
        immediate: {type: string}
        investigatory: {type: string}
        causes:
          type: array
          items: {type: string}
          readOnly: true
      required: [causes, code, immediate, in_use, investigatory, kind, mnemonic, title]
    CodeList:
      type: object
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Code'}
        next: {type: string, nullable: true}
      required: [next, results]
    ComparedReading:
      type: object
      properties:
        name: {type: string}
        unit: {type: string, description: Empty for a count.}
        value: {type: number, format: double}
        neighbours:
          allOf:
          - {$ref: '#/components/schemas/ReadingRange'}
          nullable: true
        peers:
          allOf:
          - {$ref: '#/components/schemas/ReadingRange'}
          nullable: true
        stands_out: {type: string, description: '`high`, `low` or empty.'}
      required: [name, neighbours, peers, stands_out, unit, value]
    Comparison:
      type: object
      properties:
        suspect:
          allOf:
          - {$ref: '#/components/schemas/Suspect'}
          nullable: true
          description: Null if the evidence names no GPU.
        changes:
          type: array
          items: {$ref: '#/components/schemas/RecentChange'}
        elsewhere:
          type: array
          items: {$ref: '#/components/schemas/Reach'}
          description: Outside this incident, in 30 days.
      required: [changes, elsewhere, suspect]
    ConfidenceEnum:
      enum: [confirmed, likely, possible]
      type: string
      description: '* `confirmed` - confirmed

        * `likely` - likely

        * `possible` - possible'
    Connection:
      type: object
      properties:
        cluster: {type: string}
        server: {type: string}
        in_cluster: {type: boolean, readOnly: true}
        via_prometheus: {type: boolean, description: 'Whether telemetry is read there, and not scraped.'}
        read_at: {type: string, format: date-time, nullable: true}
      required: [cluster, in_cluster, read_at, server, via_prometheus]
    ConnectionCheck:
      type: object
      properties:
        kubernetes: {$ref: '#/components/schemas/AccessReport'}
        prometheus:
          allOf:
          - {$ref: '#/components/schemas/PrometheusCheck'}
          nullable: true
          description: Null if the cluster has none.
      required: [kubernetes, prometheus]
    ConnectionSettings:
      type: object
      properties:
        exporter_namespace: {type: string, description: The only one to trust., maxLength: 2000}
        exporter_selector:
          type: object
          additionalProperties: {type: string}
          description: Empty for the usual labels.
        exporter_port: {type: integer, maximum: 65535, minimum: 0, nullable: true}
        exporter_route: {$ref: '#/components/schemas/ExporterRouteEnum'}
        exporter_urls:
          type: object
          additionalProperties: {type: string}
          description: By node; under `*`, one with `{node}` or `{address}` for the rest.
        exporter_tls: {type: boolean}
        exporter_verify_tls: {type: boolean}
        exporter_ca: {type: string, description: 'A private authority, in PEM.'}
        exporter_server_name: {type: string, description: The name on the certificate., maxLength: 2000}
        exporter_authorization: {type: string, writeOnly: true, description: Such as `Bearer TOKEN`. Empty forgets
            it. Give it again whenever its address changes., maxLength: 20000}
        has_exporter_authorization: {type: boolean, readOnly: true}
        prometheus_url: {type: string, description: Empty to scrape the exporters., maxLength: 2000}
        prometheus_slos_only: {type: boolean}
        prometheus_match: {type: string, description: Such as `cluster="prod"`., maxLength: 2000}
        prometheus_node_label: {type: string, description: Empty to try the usual ones., maxLength: 2000}
        prometheus_max_age_seconds: {type: integer, maximum: 300, minimum: 0, nullable: true}
        prometheus_tenant: {type: string, description: Sent as X-Scope-OrgID., maxLength: 2000}
        prometheus_ca: {type: string, description: 'A private authority, in PEM.'}
        prometheus_authorization: {type: string, writeOnly: true, description: 'A token, `USER:PASSWORD`, or a whole
            Authorization value. Empty forgets it. Give it again whenever its address changes.', maxLength: 20000}
        has_prometheus_authorization: {type: boolean, readOnly: true}
      required: [has_exporter_authorization, has_prometheus_authorization]
    CorrectiveAction:
      type: object
      properties:
        title: {type: string}
        owner: {type: string, description: 'Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.'}
        team: {type: string, nullable: true}
        due_on: {type: string, format: date}
        effort_hours: {type: number, format: double}
        test: {type: string}
        state: {type: string, readOnly: true, description: '`open`, `done`, `verified` or `dropped`.'}
        overdue: {type: boolean, readOnly: true}
        done_by: {type: string, readOnly: true, nullable: true}
        tested_by: {type: string, readOnly: true, nullable: true}
        id: {type: integer, readOnly: true}
        review: {type: integer, readOnly: true}
        version: {type: integer, readOnly: true}
        done_at: {type: string, format: date-time, readOnly: true, nullable: true}
        note: {type: string, readOnly: true}
        evidence: {type: string, readOnly: true}
        passed: {type: boolean, readOnly: true, nullable: true}
        tested_at: {type: string, format: date-time, readOnly: true, nullable: true}
      required: [done_at, done_by, due_on, effort_hours, evidence, id, note, overdue, owner, passed, review, state,
        test, tested_at, tested_by, title, version]
    CustomerReport:
      type: object
      properties:
        at: {type: string, format: date-time}
        note: {type: string, default: ''}
      required: [at]
    Device:
      type: object
      properties:
        uuid: {type: string, maxLength: 64}
        cluster: {type: string}
        node: {type: string}
        index: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        pci: {type: string, maxLength: 20}
        model: {type: string}
        serial: {type: string}
        installed: {type: boolean}
        missing_since: {type: string, format: date-time, nullable: true}
      required: [cluster, node, uuid]
    DeviceDetail:
      type: object
      properties:
        uuid: {type: string, maxLength: 64}
        cluster: {type: string}
        node: {type: string}
        index: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        pci: {type: string, maxLength: 20}
        model: {type: string}
        serial: {type: string}
        installed: {type: boolean}
        missing_since: {type: string, format: date-time, nullable: true}
        slots:
          type: array
          items: {$ref: '#/components/schemas/Slot'}
      required: [cluster, node, slots, uuid]
    Diagnosis:
      type: object
      properties:
        domain: {$ref: '#/components/schemas/DomainEnum'}
        cause: {type: string}
        confidence: {$ref: '#/components/schemas/ConfidenceEnum'}
        isolate: {type: boolean, description: Whether to stop new placement on the node now.}
        summary: {type: string}
        explanation: {type: string}
        signals:
          type: array
          items: {$ref: '#/components/schemas/CitedSignal'}
        hypotheses:
          type: array
          items: {$ref: '#/components/schemas/Hypothesis'}
          description: The leading one first.
        next_checks:
          type: array
          items: {type: string}
        checks:
          type: array
          items: {$ref: '#/components/schemas/Step'}
        steps:
          type: array
          items: {$ref: '#/components/schemas/Step'}
          description: What to do.
        title: {type: string}
        wont_help:
          type: array
          items: {$ref: '#/components/schemas/FalseFix'}
        not_understood:
          type: array
          items: {$ref: '#/components/schemas/Unread'}
        spread:
          allOf:
          - {$ref: '#/components/schemas/Spread'}
          nullable: true
          description: Where many nodes failed together.
      required: [cause, checks, confidence, domain, explanation, hypotheses, isolate, next_checks, signals, spread,
        steps, summary, title]
    DiagnosisVersion:
      type: object
      properties:
        version: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        made_at: {type: string, format: date-time}
        diagnosis: {$ref: '#/components/schemas/Diagnosis'}
      required: [diagnosis, version]
    Dismissal:
      type: object
      properties:
        reason: {type: string}
        cause: {type: string, default: false_alarm, description: 'What was really wrong, if anything.'}
      required: [reason]
    DomainEnum:
      enum: [hardware, fabric, driver, runtime, workload, scheduling, none, undetermined]
      type: string
      description: '* `hardware` - hardware

        * `fabric` - fabric

        * `driver` - driver

        * `runtime` - runtime

        * `workload` - workload

        * `scheduling` - scheduling

        * `none` - none

        * `undetermined` - undetermined'
    Done:
      type: object
      properties:
        note: {type: string, default: ''}
    Drop:
      type: object
      properties:
        note: {type: string}
      required: [note]
    Dumps:
      type: object
      properties:
        files:
          type: array
          items: {$ref: '#/components/schemas/GivenFile'}
          maxItems: 20000
      required: [files]
    Evidence:
      type: object
      properties:
        id: {type: string, readOnly: true}
        kind: {type: string, maxLength: 40}
        code: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        source: {type: string, maxLength: 20}
        text: {type: string}
        file: {type: string}
        line: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        node: {type: string, nullable: true}
        device: {type: string, nullable: true}
        pod: {type: string, nullable: true}
        boot_id: {type: string}
        count: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        occurred_at: {type: string, format: date-time}
        last_seen_at: {type: string, format: date-time}
        received_at: {type: string, format: date-time}
        age_known: {type: boolean}
        ongoing: {type: boolean}
        pinned: {type: boolean}
        annotation: {type: string}
        version: {type: integer, description: Of the annotation.}
      required: [annotation, device, id, kind, last_seen_at, node, occurred_at, pinned, pod, source, text, version]
    Exporter:
      type: object
      properties:
        cluster: {type: string}
        node: {type: string}
        via_proxy: {type: boolean}
        failures: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        last_success_at: {type: string, format: date-time, nullable: true}
        last_error_at: {type: string, format: date-time, nullable: true}
        last_error: {type: string}
        lacks:
          type: array
          items: {type: string}
          description: Health fields that it does not export.
      required: [cluster, lacks, last_success_at, node]
    ExporterRouteEnum:
      enum: [auto, direct, proxy]
      type: string
      description: '* `auto` - Pod IP, else the API server''s proxy

        * `direct` - Pod IP

        * `proxy` - The API server''s proxy'
    ExtentEnum:
      enum: [rack, nvlink_domain, cluster]
      type: string
      description: '* `rack` - rack

        * `nvlink_domain` - nvlink_domain

        * `cluster` - cluster'
    FalseFix:
      type: object
      properties:
        fix: {type: string}
        reason: {type: string}
      required: [fix, reason]
    Filing:
      type: object
      properties:
        incident: {type: integer, maximum: 1000000000000000000, minimum: 1, format: int64, description: One to join.}
        cluster: {type: string, description: 'Where to open one, if none is to be joined.'}
        node: {type: string, description: Where the files came from.}
    Firing:
      type: object
      properties:
        rule: {type: string}
        cluster: {type: string}
        node: {type: string}
        what: {type: string, description: 'The GPU, the pod or the rack.'}
        began_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        approximate: {type: boolean, description: 'Found in roll-ups, as the scrapes have expired.'}
        incident: {type: integer, nullable: true}
        confirmed: {type: boolean, description: A responder confirmed that incident's cause.}
      required: [approximate, began_at, cluster, confirmed, ended_at, incident, node, rule, what]
    FixEnum:
      enum: [restart_job, change_job, restart_service, reset_gpu, reboot, power_cycle, change_software, reseat,
        replace_gpu, replace_part, repair_shared, change_cluster, nothing, other]
      type: string
      description: '* `restart_job` - Restarted the job

        * `change_job` - Changed the job''s code, image or spec

        * `restart_service` - Restarted a service on the node

        * `reset_gpu` - Reset the GPU

        * `reboot` - Rebooted the node

        * `power_cycle` - Power-cycled the node

        * `change_software` - Changed the driver, firmware or node set-up

        * `reseat` - Reseated a card or cable

        * `replace_gpu` - Replaced the GPU

        * `replace_part` - Replaced another part, or the node

        * `repair_shared` - Repaired power, cooling, network or storage

        * `change_cluster` - Changed quota, capacity or cluster set-up

        * `nothing` - Did nothing

        * `other` - Did something else'
    FixRecord:
      type: object
      properties:
        fix: {$ref: '#/components/schemas/FixEnum'}
        held: {type: integer}
        decided: {type: integer, description: 'Attempts that held, failed or came back.'}
        holding: {type: integer, description: Attempts that are too recent to tell.}
      required: [decided, fix, held, holding]
    FormEnum:
      enum: [alert, condition, event]
      type: string
      description: '* `alert` - Alert

        * `condition` - Node condition

        * `event` - Node event'
    FoundSignal:
      type: object
      properties:
        id: {type: string, readOnly: true}
        kind: {type: string, maxLength: 40}
        code: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        source: {type: string, maxLength: 20}
        text: {type: string}
        file: {type: string}
        line: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        node: {type: string, nullable: true}
        device: {type: string, nullable: true}
        pod: {type: string, nullable: true}
        boot_id: {type: string}
        count: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        occurred_at: {type: string, format: date-time}
        last_seen_at: {type: string, format: date-time}
        received_at: {type: string, format: date-time}
        age_known: {type: boolean}
        ongoing: {type: boolean}
        pinned: {type: boolean, nullable: true}
        annotation: {type: string, nullable: true}
        version: {type: integer, nullable: true}
        cluster: {type: string}
        incident: {type: integer, nullable: true}
      required: [annotation, cluster, device, id, incident, kind, last_seen_at, node, occurred_at, pinned, pod,
        source, text, version]
    Gate:
      type: object
      properties:
        name: {type: string}
        verdict: {$ref: '#/components/schemas/VerdictEnum'}
        detail: {type: string}
      required: [detail, name, verdict]
    GivenFile:
      type: object
      description: It validates to a name and a stream.
      properties:
        name: {type: string, default: ''}
        text: {type: string}
        base64: {type: string, description: 'In place of `text`, for a file that is not text.'}
    GivenFiles:
      type: object
      properties:
        files:
          type: array
          items: {$ref: '#/components/schemas/GivenFile'}
          maxItems: 100
      required: [files]
    GivenRepair:
      type: object
      properties:
        fix: {$ref: '#/components/schemas/FixEnum'}
        worked: {type: boolean}
        note: {type: string, default: ''}
      required: [fix, worked]
    GivenVerdict:
      type: object
      properties:
        cause: {type: string, description: 'A cause''s id, `unlisted` (with a note) or `false_alarm`.'}
        note: {type: string, default: ''}
        node_at_fault: {type: boolean, nullable: true, description: 'Null: go by the cause.'}
      required: [cause]
    GpuCount:
      type: object
      properties:
        capacity: {type: integer}
        allocatable: {type: integer}
        assigned: {type: integer}
        free: {type: integer, description: Negative if GPUs were lost under running pods.}
      required: [allocatable, assigned, capacity, free]
    HandOver:
      type: object
      properties:
        user: {type: string, default: '', description: 'With neither this nor `team`, the caller takes it.'}
        team: {type: string, default: ''}
        note: {type: string, default: ''}
        due_at: {type: string, format: date-time}
    HealthEnum:
      enum: [healthy, suspect, quarantined, draining, repairing, validating, awaiting_replacement, retired]
      type: string
      description: '* `healthy` - Healthy

        * `suspect` - Suspect

        * `quarantined` - Quarantined

        * `draining` - Draining

        * `repairing` - Repairing

        * `validating` - Validating

        * `awaiting_replacement` - Awaiting replacement

        * `retired` - Retired'
    HealthPeriod:
      type: object
      properties:
        state: {$ref: '#/components/schemas/HealthEnum'}
        reason: {type: string}
        actor: {type: string, default: gpufleet}
        owner: {type: string}
        completion: {type: string}
        due_at: {type: string, format: date-time, nullable: true}
        incident: {type: integer, nullable: true}
        started_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time, nullable: true}
      required: [incident, owner, reason, started_at, state]
    Hold:
      type: object
      properties:
        reason: {type: string, writeOnly: true}
        plan: {type: integer, readOnly: true}
      required: [plan, reason]
    Hypothesis:
      type: object
      properties:
        cause: {type: string}
        name: {type: string}
        domain: {$ref: '#/components/schemas/DomainEnum'}
        confidence: {$ref: '#/components/schemas/ConfidenceEnum'}
        supports:
          type: array
          items: {type: string}
          description: Signal ids.
        against:
          type: array
          items: {type: string}
          description: Signal ids.
        missing:
          type: array
          items: {type: string}
        history: {type: string, default: '', description: What past incidents add. May be empty.}
      required: [against, cause, confidence, domain, missing, name, supports]
    Import:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        name: {type: string}
        began_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time}
        nodes: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        gpus_per_node: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        outages: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        replacements: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64,
          nullable: true}
        by: {type: string, nullable: true}
        at: {type: string, format: date-time}
      required: [began_at, by, cluster, ended_at, gpus_per_node, id, name, nodes, outages]
    Incident:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        status:
          allOf:
          - {$ref: '#/components/schemas/IncidentStatusEnum'}
          readOnly: true
        severity: {$ref: '#/components/schemas/IncidentSeverityEnum'}
        title: {type: string}
        nodes:
          type: array
          items: {type: string}
          readOnly: true
          description: Implicated.
        devices:
          type: array
          items: {type: string}
          readOnly: true
          description: Suspect UUIDs.
        pods:
          type: array
          items: {type: string}
          readOnly: true
          description: Affected, as namespace/name.
        diagnosis:
          allOf:
          - {$ref: '#/components/schemas/Diagnosis'}
          nullable: true
          description: Null only for one that merged as it was opened.
        began_at: {type: string, format: date-time}
        opened_at: {type: string, format: date-time}
        closed_at: {type: string, format: date-time, nullable: true}
        resolution: {type: string}
        merged_into: {type: integer, nullable: true, readOnly: true}
        verdict:
          allOf:
          - {$ref: '#/components/schemas/Verdict'}
          nullable: true
          description: What a responder says the cause was.
        severity_reason: {type: string}
        severity_by: {type: string, nullable: true, description: Null while it follows the impact.}
        jobs_stopped: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        gpus_lost: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        budget_burning: {type: boolean}
        parts:
          type: array
          items: {type: integer}
          readOnly: true
          description: The incidents that people merged into it.
        owner: {type: string, nullable: true}
        acknowledged_at: {type: string, format: date-time, nullable: true}
        acknowledged_by: {type: string, nullable: true}
        reported_at: {type: string, format: date-time, nullable: true}
        mitigated_at: {type: string, format: date-time, nullable: true}
        ruled_out:
          type: object
          additionalProperties: {type: string}
          readOnly: true
          description: The reason, by cause.
      required: [acknowledged_by, began_at, cluster, devices, diagnosis, id, merged_into, nodes, owner, parts, pods,
        ruled_out, severity, severity_by, status, title, verdict]
    IncidentHandOver:
      type: object
      properties:
        seen: {type: string, description: 'The owner that you last saw: 409 if it has changed.'}
        user: {type: string, description: 'Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.'}
        note: {type: string}
      required: [note, user]
    IncidentSeverityEnum:
      enum: [critical, high, medium, low]
      type: string
      description: '* `critical` - critical

        * `high` - high

        * `medium` - medium

        * `low` - low'
    IncidentStatusEnum:
      enum: [open, resolved, merged]
      type: string
      description: '* `open` - Open

        * `resolved` - Resolved

        * `merged` - Merged'
    IndicatorEnum:
      enum: [request_success, first_output, streaming, first_work, recoverable_progress, restoration]
      type: string
      description: '* `request_success` - Request success

        * `first_output` - First-output latency

        * `streaming` - Streaming continuity

        * `first_work` - Time to first useful work

        * `recoverable_progress` - Recoverable progress

        * `restoration` - Successful restoration'
    IssuedToken:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        prefix: {type: string, description: The secret's first characters.}
        user: {type: string, nullable: true, description: Null for an ingest or progress token.}
        cluster: {type: string, nullable: true, description: Null for a user's token.}
        namespace: {type: string, description: 'Empty, except for a progress token.'}
        created_at: {type: string, format: date-time}
        last_used_at: {type: string, format: date-time, nullable: true}
        revoked_at: {type: string, format: date-time, nullable: true}
        secret: {type: string, description: Shown only now.}
      required: [cluster, created_at, id, last_used_at, name, namespace, prefix, revoked_at, secret, user]
    Job:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        key: {type: string, maxLength: 250}
        kind: {type: string}
        namespace: {type: string, maxLength: 63}
        name: {type: string}
        first_seen_at: {type: string, format: date-time, readOnly: true}
        state: {$ref: '#/components/schemas/JobStateEnum'}
        hung: {type: boolean}
        gpus: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        interruptions: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        gpu_hours: {type: number, format: double}
        goodput: {type: number, format: double, nullable: true}
        step: {type: integer, nullable: true}
        step_seconds: {type: number, format: double, nullable: true}
        checkpoint_at: {type: string, format: date-time, nullable: true}
      required: [checkpoint_at, cluster, first_seen_at, hung, id, key, kind, name, namespace, step, step_seconds]
    JobStateEnum:
      enum: [waiting, running, finished, failed, stopped]
      type: string
      description: '* `waiting` - Waiting

        * `running` - Running

        * `finished` - Finished

        * `failed` - Failed

        * `stopped` - Stopped'
    KernelLog:
      type: object
      properties:
        cluster: {type: string, default: '', description: 'Default: the ingest token''s own.', maxLength: 253}
        node: {type: string, maxLength: 253}
        boot_id: {type: string, default: '', description: 'Default: the boot that Kubernetes last reported.', maxLength: 64}
        text: {type: string, description: Kernel log lines. Sending them again changes nothing.}
        booted_at: {type: string, format: date-time, nullable: true, description: When this boot began; it dates
            lines that have only an uptime.}
      required: [node, text]
    KernelLogEnum:
      enum: [silent, unreadable, never, gap, unconfirmed, followed]
      type: string
      description: '* `silent` - Sender is silent

        * `unreadable` - Cannot be read

        * `never` - Never sent

        * `gap` - Lines were lost

        * `unconfirmed` - Has sent lines

        * `followed` - Followed'
    LackingAccess:
      type: object
      properties:
        detail: {type: string}
        kubernetes:
          allOf:
          - {$ref: '#/components/schemas/AccessReport'}
          description: If it answered, but rights are lacking.
      required: [detail]
    LaneEnum:
      enum: [hardware, scheduler, job, changes, actions, people]
      type: string
      description: '* `hardware` - hardware

        * `scheduler` - scheduler

        * `job` - job

        * `changes` - changes

        * `actions` - actions

        * `people` - people'
    LineReceipt:
      type: object
      properties:
        lines: {type: integer}
        new_events: {type: integer, description: 'Lines that report a fault, and were not sent before.'}
        unknown_nodes:
          type: array
          items: {type: string}
          description: Their lines were left out.
      required: [lines, new_events, unknown_nodes]
    LoadFigure:
      type: object
      properties:
        name: {type: string}
        rule: {type: string}
        query: {type: string, description: Give it to paging/alerts/ for the rows.}
        pages: {type: integer}
        night_pages: {type: integer}
        needed_action: {type: integer}
        needed_none: {type: integer}
        action_share: {type: number, format: double, nullable: true}
      required: [action_share, name, needed_action, needed_none, night_pages, pages, query, rule]
    MarkerEnum:
      enum: [boot, gap, earliest_evidence, detection, customer_report]
      type: string
      description: '* `boot` - boot

        * `gap` - gap

        * `earliest_evidence` - earliest_evidence

        * `detection` - detection

        * `customer_report` - customer_report'
    Match:
      type: object
      properties:
        id: {type: integer}
        title: {type: string}
        reasons:
          type: array
          items: {type: string}
        repairs:
          type: array
          items: {$ref: '#/components/schemas/Attempt'}
      required: [id, reasons, repairs, title]
    Me:
      type: object
      properties:
        name: {type: string}
        roles:
          type: array
          items: {$ref: '#/components/schemas/RoleEnum'}
        teams:
          type: array
          items: {type: string}
      required: [name, roles, teams]
    Merging:
      type: object
      properties:
        into: {type: integer, maximum: 4611686018427387904, format: int64}
      required: [into]
    Message:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        sort: {type: string}
        route: {type: string}
        person: {type: string, nullable: true}
        level: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        alert: {type: integer, nullable: true}
        incident: {type: integer, nullable: true}
        update: {type: integer, nullable: true}
        title: {type: string}
        body: {type: string}
        state: {type: string, description: 'pending, sent, failed, unrouted or dropped.'}
        attempts: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        detail: {type: string}
        created_at: {type: string, format: date-time}
        due_at: {type: string, format: date-time, nullable: true}
        sent_at: {type: string, format: date-time, nullable: true}
      required: [id, person, route, sort, state, title]
    MilestoneAmendment:
      type: object
      properties:
        version: {type: integer, maximum: 1073741824, minimum: 0, description: The version that you last read. 409
            if it has changed since.}
        note: {type: string}
        at: {type: string, format: date-time, nullable: true}
      required: [note, version]
    MissingRight:
      type: object
      properties:
        resource: {type: string}
        group: {type: string}
        verbs:
          type: array
          items: {type: string}
        namespace: {type: string, description: Empty for the whole cluster.}
        feature: {type: string, description: What is lost without it.}
      required: [feature, group, namespace, resource, verbs]
    Moment:
      type: object
      properties:
        at: {type: string, format: date-time, description: When it first happened}
        until: {type: string, format: date-time, nullable: true, description: 'Its last repeat, or the end of a
            gap'}
        received_at: {type: string, format: date-time, nullable: true, description: 'For evidence: when it reached
            us'}
        lane: {$ref: '#/components/schemas/LaneEnum'}
        kind: {type: string}
        marker:
          nullable: true
          oneOf:
          - {$ref: '#/components/schemas/MarkerEnum'}
          - {$ref: '#/components/schemas/NullEnum'}
        text: {type: string}
        notes:
          type: array
          items: {type: string}
        times: {type: integer}
        nodes:
          type: array
          items: {type: string}
        told_by: {type: string}
        raw: {type: string, description: The first of the folded lines}
      required: [at, kind, lane, marker, nodes, notes, raw, received_at, text, times, told_by, until]
    MonitorEnum:
      enum: [alertmanager, nvsentinel, problem_detector, other]
      type: string
      description: '* `alertmanager` - Alertmanager

        * `nvsentinel` - NVSentinel

        * `problem_detector` - node-problem-detector

        * `other` - A node monitor'
    Neighbour:
      type: object
      properties:
        device: {type: string}
        missing_since: {type: string, format: date-time, nullable: true}
        troubles:
          type: array
          items: {type: string}
      required: [device, missing_since, troubles]
    NewConnection:
      type: object
      properties:
        kubeconfig: {type: string, description: Its text. One that runs a plugin or names a file is refused.}
        in_cluster: {type: boolean, default: false, description: Use gpufleet's own pod's account instead.}
        cluster: {type: string, description: 'What to call it, such as prod. It cannot be changed.'}
      required: [cluster]
    NewCredentials:
      type: object
      properties:
        kubeconfig: {type: string, description: Its text. One that runs a plugin or names a file is refused.}
        in_cluster: {type: boolean, default: false, description: Use gpufleet's own pod's account instead.}
        exporter_authorization: {type: string, writeOnly: true, description: 'Needed if one is stored, since the
            API server says where it goes. Empty forgets it. Give it again whenever its address changes.', maxLength: 20000}
    NewImport:
      type: object
      properties:
        file: {$ref: '#/components/schemas/GivenFile'}
        cluster: {type: string}
        nodes: {type: integer, description: With those that never failed.}
        start: {type: string, description: 'The record''s first day, such as 2025-03-14.'}
        days: {type: integer}
        gpus_per_node: {type: integer}
        date_order: {type: string, description: 'dmy, mdy or ymd.'}
        time_zone: {type: string}
        dry_run: {type: boolean, default: false}
      required: [cluster, file]
    NewIngestToken:
      type: object
      properties:
        name: {type: string}
        namespace: {type: string, description: Makes it that namespace's progress token.}
      required: [name]
    NewNote:
      type: object
      properties:
        text: {type: string, description: Markdown.}
      required: [text]
    NewSlo:
      type: object
      properties:
        service: {type: string, description: 'The service class, or the class of jobs.'}
        policy: {type: string, description: What has been agreed for when the budget is spent.}
        target: {type: number, format: double, description: 'A share, such as 0.999.'}
        threshold_seconds: {type: number, format: double, nullable: true}
        period_days: {type: integer}
        fewest_events: {type: integer}
        namespaces:
          type: array
          items: {type: string}
        match: {type: string, description: 'Inference: label matchers.'}
        least_gpus: {type: integer, description: 'Training: the smallest job that counts.'}
        exclusions: {type: string, description: 'Label matchers, or patterns of job names.'}
        good_query: {type: string, description: PromQL with `$window`.}
        total_query: {type: string}
        cluster: {type: string}
        indicator: {$ref: '#/components/schemas/IndicatorEnum'}
      required: [cluster, indicator, policy, service]
    NewStudy:
      type: object
      properties:
        slo: {type: integer, maximum: 1000000000000000, minimum: 1, format: int64}
        budget_ms: {type: number, format: double}
        files:
          type: array
          items: {$ref: '#/components/schemas/GivenFile'}
          maxItems: 100
        requests:
          type: array
          items:
            type: object
            additionalProperties: {}
          description: OTLP batches, or timings such as `queue_ms`.
    NewTeam:
      type: object
      properties:
        members:
          type: array
          items: {type: string}
          description: All of them.
        owns:
          type: array
          items: {$ref: '#/components/schemas/Ownership'}
          description: All that it owns.
        name: {type: string}
      required: [name]
    NewToken:
      type: object
      properties:
        name: {type: string}
        user: {type: string, description: 'For an admin: a user who cannot sign in.'}
      required: [name]
    NewUser:
      type: object
      properties:
        name: {type: string}
        roles:
          type: array
          items: {$ref: '#/components/schemas/RoleEnum'}
        password: {type: string, description: 'Needs a session: 403 with a token.', maxLength: 1000}
      required: [name, roles]
    Node:
      type: object
      properties:
        cluster: {type: string}
        name: {type: string, maxLength: 253}
        uid: {type: string, maxLength: 64}
        health: {$ref: '#/components/schemas/HealthEnum'}
        ready: {type: boolean}
        cordoned: {type: boolean}
        cordoned_by: {type: string}
        telemetry: {$ref: '#/components/schemas/TelemetryEnum'}
        telemetry_at: {type: string, format: date-time, nullable: true}
        kernel_log:
          allOf:
          - {$ref: '#/components/schemas/KernelLogEnum'}
          description: 'Whether its kernel log reaches us.


            * `silent` - Sender is silent

            * `unreadable` - Cannot be read

            * `never` - Never sent

            * `gap` - Lines were lost

            * `unconfirmed` - Has sent lines

            * `followed` - Followed'
        kernel_log_at: {type: string, format: date-time, nullable: true}
        gpus:
          allOf:
          - {$ref: '#/components/schemas/GpuCount'}
          description: In physical GPUs.
        resources:
          type: array
          items: {$ref: '#/components/schemas/ResourceCount'}
          description: By resource name, in that resource's units.
        rack: {type: string}
        zone: {type: string}
        pool: {type: string}
        model: {type: string}
        driver: {type: string}
        kernel: {type: string}
        boot_id: {type: string}
      required: [cluster, gpus, kernel_log, name, resources, telemetry, uid]
    NodeDetail:
      type: object
      properties:
        cluster: {type: string}
        name: {type: string, maxLength: 253}
        uid: {type: string, maxLength: 64}
        health: {$ref: '#/components/schemas/HealthEnum'}
        ready: {type: boolean}
        cordoned: {type: boolean}
        cordoned_by: {type: string}
        telemetry: {$ref: '#/components/schemas/TelemetryEnum'}
        telemetry_at: {type: string, format: date-time, nullable: true}
        kernel_log:
          allOf:
          - {$ref: '#/components/schemas/KernelLogEnum'}
          description: 'Whether its kernel log reaches us.


            * `silent` - Sender is silent

            * `unreadable` - Cannot be read

            * `never` - Never sent

            * `gap` - Lines were lost

            * `unconfirmed` - Has sent lines

            * `followed` - Followed'
        kernel_log_at: {type: string, format: date-time, nullable: true}
        gpus:
          allOf:
          - {$ref: '#/components/schemas/GpuCount'}
          description: In physical GPUs.
        resources:
          type: array
          items: {$ref: '#/components/schemas/ResourceCount'}
          description: By resource name, in that resource's units.
        rack: {type: string}
        zone: {type: string}
        pool: {type: string}
        model: {type: string}
        driver: {type: string}
        kernel: {type: string}
        boot_id: {type: string}
        labels: {}
        taints: {}
        health_history:
          type: array
          items: {$ref: '#/components/schemas/HealthPeriod'}
      required: [cluster, gpus, health_history, kernel_log, name, resources, telemetry, uid]
    NodeFit:
      type: object
      properties:
        name: {type: string}
        fits: {type: boolean, nullable: true}
        reasons:
          type: array
          items: {type: string}
      required: [fits, name, reasons]
    Note:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        text: {type: string}
        version: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        by: {type: string}
        at: {type: string, format: date-time}
        edited_by: {type: string, nullable: true}
      required: [by, edited_by, id, text]
    NoteEdit:
      type: object
      properties:
        text: {type: string, description: Markdown.}
        version: {type: integer, maximum: 1000000000, minimum: 0, description: 'The one that you edited: 409 if
            it has moved on.'}
      required: [text, version]
    Notice:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        node: {type: string, nullable: true}
        monitor: {$ref: '#/components/schemas/MonitorEnum'}
        form: {$ref: '#/components/schemas/FormEnum'}
        name: {type: string, maxLength: 200}
        text: {type: string}
        labels: {}
        use: {$ref: '#/components/schemas/UseEnum'}
        standing: {type: boolean}
        began_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time, nullable: true}
        heard_at: {type: string, format: date-time}
      required: [began_at, cluster, form, heard_at, id, monitor, name, node, use]
    NullEnum:
      enum: [null]
    ObjectiveEnum:
      enum: [stop placement, protect work, preserve evidence, restore, verify]
      type: string
      description: '* `stop placement` - stop placement

        * `protect work` - protect work

        * `preserve evidence` - preserve evidence

        * `restore` - restore

        * `verify` - verify'
    Opening:
      type: object
      properties:
        cluster: {type: string}
        title: {type: string}
        description: {type: string, default: ''}
        nodes:
          type: array
          items: {type: string}
        jobs:
          type: array
          items: {type: string}
          description: That have stopped, as namespace/name.
        severity:
          allOf:
          - {$ref: '#/components/schemas/SeveritySettingEnum'}
          default: auto
        began_at: {type: string, format: date-time}
        reported_at: {type: string, format: date-time}
      required: [cluster, title]
    Options:
      type: object
      properties:
        gpus:
          type: array
          items: {type: string, maxLength: 64}
          description: 'gpu_reset, replace: UUIDs. Default: the node''s suspect GPUs.'
          maxItems: 128
        evict_unmanaged: {type: boolean, description: 'drain: kubectl''s --force.'}
        delete_local_data: {type: boolean, description: 'drain: --delete-emptydir-data.'}
        force_delete: {type: boolean, description: 'drain: pods stuck terminating.'}
        level: {type: integer, description: 'diagnostics: 1 to 4. Default 3.'}
        pod: {type: string, description: 'restart_workload, make_room, evict_replica: `namespace/name`.'}
        version: {type: string, description: 'hold_upgrades: the driver that must not spread.'}
        ticket: {type: string, description: 'replace: the vendor''s reference.'}
    OutcomeEnum:
      enum: [not_applicable, pending, succeeded, failed, unknown]
      type: string
      description: '* `not_applicable` - Not Applicable

        * `pending` - Pending

        * `succeeded` - Succeeded

        * `failed` - Failed

        * `unknown` - Unknown'
    Outcomes:
      type: object
      properties:
        command: {$ref: '#/components/schemas/OutcomeEnum'}
        node: {$ref: '#/components/schemas/OutcomeEnum'}
        workload: {$ref: '#/components/schemas/OutcomeEnum'}
      required: [command, node, workload]
    OutsideRepair:
      type: object
      properties:
        fix: {$ref: '#/components/schemas/FixEnum'}
        note: {type: string}
        diagnostics: {type: string, default: '', description: The output of dcgmi diag.}
        load_test: {type: string, default: '', description: 'What ran under load, and how it went.'}
      required: [fix, note]
    Ownership:
      type: object
      properties:
        kind: {$ref: '#/components/schemas/OwnershipKindEnum'}
        name: {type: string}
        cluster: {type: string, default: '', description: Empty for every cluster.}
      required: [kind, name]
    OwnershipKindEnum:
      enum: [namespace, pool]
      type: string
      description: '* `namespace` - namespace

        * `pool` - node pool'
    PageRating:
      type: object
      properties:
        needed_action: {type: boolean}
      required: [needed_action]
    PaginatedActionList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Action'}
        next: {type: string, format: uri, nullable: true}
    PaginatedAgentList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Agent'}
        next: {type: string, format: uri, nullable: true}
    PaginatedAlertList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Alert'}
        next: {type: string, format: uri, nullable: true}
    PaginatedAttachmentList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Attachment'}
        next: {type: string, format: uri, nullable: true}
    PaginatedAuditEntryList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/AuditEntry'}
        next: {type: string, format: uri, nullable: true}
    PaginatedClusterList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Cluster'}
        next: {type: string, format: uri, nullable: true}
    PaginatedConnectionList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Connection'}
        next: {type: string, format: uri, nullable: true}
    PaginatedCorrectiveActionList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/CorrectiveAction'}
        next: {type: string, format: uri, nullable: true}
    PaginatedDeviceList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Device'}
        next: {type: string, format: uri, nullable: true}
    PaginatedDiagnosisVersionList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/DiagnosisVersion'}
        next: {type: string, format: uri, nullable: true}
    PaginatedEvidenceList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Evidence'}
        next: {type: string, format: uri, nullable: true}
    PaginatedExporterList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Exporter'}
        next: {type: string, format: uri, nullable: true}
    PaginatedFoundSignalList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/FoundSignal'}
        next: {type: string, format: uri, nullable: true}
    PaginatedImportList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Import'}
        next: {type: string, format: uri, nullable: true}
    PaginatedIncidentList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Incident'}
        next: {type: string, format: uri, nullable: true}
    PaginatedJobList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Job'}
        next: {type: string, format: uri, nullable: true}
    PaginatedMessageList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Message'}
        next: {type: string, format: uri, nullable: true}
    PaginatedNodeList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Node'}
        next: {type: string, format: uri, nullable: true}
    PaginatedNoteList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Note'}
        next: {type: string, format: uri, nullable: true}
    PaginatedNoticeList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Notice'}
        next: {type: string, format: uri, nullable: true}
    PaginatedPlanList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Plan'}
        next: {type: string, format: uri, nullable: true}
    PaginatedPodList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Pod'}
        next: {type: string, format: uri, nullable: true}
    PaginatedReviewCommentList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/ReviewComment'}
        next: {type: string, format: uri, nullable: true}
    PaginatedReviewRevisionList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/ReviewRevision'}
        next: {type: string, format: uri, nullable: true}
    PaginatedReviewSummaryList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/ReviewSummary'}
        next: {type: string, format: uri, nullable: true}
    PaginatedRouteList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Route'}
        next: {type: string, format: uri, nullable: true}
    PaginatedSilenceList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Silence'}
        next: {type: string, format: uri, nullable: true}
    PaginatedSloList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Slo'}
        next: {type: string, format: uri, nullable: true}
    PaginatedSourceList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Source'}
        next: {type: string, format: uri, nullable: true}
    PaginatedStandingList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Standing'}
        next: {type: string, format: uri, nullable: true}
    PaginatedStudyList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Study'}
        next: {type: string, format: uri, nullable: true}
    PaginatedSweepList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Sweep'}
        next: {type: string, format: uri, nullable: true}
    PaginatedTeamList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Team'}
        next: {type: string, format: uri, nullable: true}
    PaginatedTokenList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Token'}
        next: {type: string, format: uri, nullable: true}
    PaginatedUpdateList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Update'}
        next: {type: string, format: uri, nullable: true}
    PaginatedUserList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/User'}
        next: {type: string, format: uri, nullable: true}
    PaginatedValidationList:
      type: object
      required: [results, next]
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Validation'}
        next: {type: string, format: uri, nullable: true}
    PagingHealth:
      type: object
      properties:
        page_routes: {type: integer}
        unacknowledged: {type: integer}
        failing_pages: {type: integer}
        heartbeat_routes: {type: integer}
        last_heartbeat_at: {type: string, format: date-time, nullable: true}
        heartbeat_overdue: {type: boolean}
        links_work: {type: boolean, description: Whether GPUFLEET_PUBLIC_URL is set.}
      required: [failing_pages, heartbeat_overdue, heartbeat_routes, last_heartbeat_at, links_work, page_routes,
        unacknowledged]
    Past:
      type: object
      properties:
        count: {type: integer}
        matches:
          type: array
          items: {$ref: '#/components/schemas/Match'}
          description: The closest few.
        fixes:
          type: array
          items: {$ref: '#/components/schemas/FixRecord'}
      required: [count, fixes, matches]
    Paste:
      type: object
      properties:
        id: {type: string, format: uuid}
        at: {type: string, format: date-time}
        incident: {type: integer, nullable: true}
        diagnosis: {$ref: '#/components/schemas/Diagnosis'}
      required: [diagnosis]
    PatchedChangedSlo:
      type: object
      properties:
        service: {type: string, description: 'The service class, or the class of jobs.'}
        policy: {type: string, description: What has been agreed for when the budget is spent.}
        target: {type: number, format: double, description: 'A share, such as 0.999.'}
        threshold_seconds: {type: number, format: double, nullable: true}
        period_days: {type: integer}
        fewest_events: {type: integer}
        namespaces:
          type: array
          items: {type: string}
        match: {type: string, description: 'Inference: label matchers.'}
        least_gpus: {type: integer, description: 'Training: the smallest job that counts.'}
        exclusions: {type: string, description: 'Label matchers, or patterns of job names.'}
        good_query: {type: string, description: PromQL with `$window`.}
        total_query: {type: string}
        version: {type: integer, maximum: 1073741824, minimum: 0, description: The one that was read.}
    PatchedConnectionSettings:
      type: object
      properties:
        exporter_namespace: {type: string, description: The only one to trust., maxLength: 2000}
        exporter_selector:
          type: object
          additionalProperties: {type: string}
          description: Empty for the usual labels.
        exporter_port: {type: integer, maximum: 65535, minimum: 0, nullable: true}
        exporter_route: {$ref: '#/components/schemas/ExporterRouteEnum'}
        exporter_urls:
          type: object
          additionalProperties: {type: string}
          description: By node; under `*`, one with `{node}` or `{address}` for the rest.
        exporter_tls: {type: boolean}
        exporter_verify_tls: {type: boolean}
        exporter_ca: {type: string, description: 'A private authority, in PEM.'}
        exporter_server_name: {type: string, description: The name on the certificate., maxLength: 2000}
        exporter_authorization: {type: string, writeOnly: true, description: Such as `Bearer TOKEN`. Empty forgets
            it. Give it again whenever its address changes., maxLength: 20000}
        has_exporter_authorization: {type: boolean, readOnly: true}
        prometheus_url: {type: string, description: Empty to scrape the exporters., maxLength: 2000}
        prometheus_slos_only: {type: boolean}
        prometheus_match: {type: string, description: Such as `cluster="prod"`., maxLength: 2000}
        prometheus_node_label: {type: string, description: Empty to try the usual ones., maxLength: 2000}
        prometheus_max_age_seconds: {type: integer, maximum: 300, minimum: 0, nullable: true}
        prometheus_tenant: {type: string, description: Sent as X-Scope-OrgID., maxLength: 2000}
        prometheus_ca: {type: string, description: 'A private authority, in PEM.'}
        prometheus_authorization: {type: string, writeOnly: true, description: 'A token, `USER:PASSWORD`, or a whole
            Authorization value. Empty forgets it. Give it again whenever its address changes.', maxLength: 20000}
        has_prometheus_authorization: {type: boolean, readOnly: true}
    PatchedCorrectiveActionEdit:
      type: object
      properties:
        title: {type: string}
        owner: {type: string, description: 'Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.'}
        team: {type: string, nullable: true}
        due_on: {type: string, format: date}
        effort_hours: {type: number, format: double}
        test: {type: string}
        state: {type: string, readOnly: true, description: '`open`, `done`, `verified` or `dropped`.'}
        overdue: {type: boolean, readOnly: true}
        done_by: {type: string, readOnly: true, nullable: true}
        tested_by: {type: string, readOnly: true, nullable: true}
        id: {type: integer, readOnly: true}
        review: {type: integer, readOnly: true}
        version: {type: integer, maximum: 1073741824, minimum: 0, description: The version that you last read. 409
            if it has changed since.}
        done_at: {type: string, format: date-time, readOnly: true, nullable: true}
        note: {type: string, readOnly: true}
        evidence: {type: string, readOnly: true}
        passed: {type: boolean, readOnly: true, nullable: true}
        tested_at: {type: string, format: date-time, readOnly: true, nullable: true}
    PatchedPolicyChange:
      type: object
      properties:
        allow_actions: {type: boolean}
        max_unavailable: {type: string, description: Such as `4` or `10%`.}
        excluded_nodes:
          type: array
          items: {type: string}
        preauthorised_causes:
          type: array
          items: {type: string}
    PatchedReviewEdit:
      type: object
      properties:
        version: {type: integer, maximum: 1073741824, minimum: 0, description: The version that you last read. 409
            if it has changed since.}
        title: {type: string}
        summary: {type: string}
        conditions: {type: string}
        unknowns: {type: string}
        lessons: {type: string}
        discarded_gpu_hours: {type: number, format: double, nullable: true}
    PatchedReviewRules:
      type: object
      properties:
        version: {type: integer, maximum: 1073741824, minimum: 0, description: The version that you last read. 409
            if it has changed since.}
        budgets:
          type: object
          additionalProperties: {type: number, format: double, nullable: true}
          description: Hours of open work, by team name. Null takes a budget away.
        severity: {type: string, maxLength: 8}
        gpu_hours: {type: number, format: double, nullable: true}
        repeats: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        repeat_days: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        overrides: {type: boolean}
        due_days: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        cost_per_gpu_hour: {type: number, format: double, nullable: true}
        currency: {type: string, maxLength: 3}
    PatchedRoute:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        service: {type: string, readOnly: true}
        address: {type: string, readOnly: true}
        resolves: {type: boolean, readOnly: true}
        last_success_at: {type: string, format: date-time, readOnly: true, nullable: true}
        error: {type: string, readOnly: true}
        name: {type: string, maxLength: 100}
        sorts:
          type: array
          items: {type: string}
          description: Of page, ticket, digest, update, heartbeat.
        least_severity: {type: string, description: 'critical, high, medium or low.'}
        team: {type: string, nullable: true}
        cluster: {type: string, nullable: true}
        level: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        person: {type: string, description: 'Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.',
          nullable: true}
        enabled: {type: boolean}
        url: {type: string, writeOnly: true, description: An Apprise URL. It is never shown again.}
        version: {type: integer, maximum: 1000000000, minimum: 0, description: 'In a change: refuse it if this is
            out of date.'}
    PatchedTeamChange:
      type: object
      properties:
        members:
          type: array
          items: {type: string}
          description: All of them.
        owns:
          type: array
          items: {$ref: '#/components/schemas/Ownership'}
          description: All that it owns.
    PatchedThresholdValues:
      type: object
      properties:
        values:
          type: object
          additionalProperties: {type: integer, nullable: true}
          description: By name. Null stands for the default.
    PatchedUserChange:
      type: object
      properties:
        roles:
          type: array
          items: {$ref: '#/components/schemas/RoleEnum'}
        password: {type: string, description: 'Needs a session: 403 with a token.', maxLength: 1000}
        enabled: {type: boolean, description: False also revokes their tokens.}
    PatchedWeighing:
      type: object
      properties:
        pinned: {type: boolean}
        annotation: {type: string}
        version: {type: integer, maximum: 1000000000, minimum: 0, default: 0, description: 'The one that you edited:
            409 if it has moved on.'}
    Placement:
      type: object
      properties:
        fits: {type: boolean, nullable: true, description: Null where something in `unmodelled` could decide.}
        summary: {type: string}
        request:
          type: object
          additionalProperties: {type: integer}
          description: CPU is in millicores.
        nodes:
          type: array
          items: {$ref: '#/components/schemas/NodeFit'}
        options:
          type: array
          items: {type: string}
        unmodelled:
          type: array
          items: {type: string}
        blocked_by_lost_gpus:
          type: array
          items: {type: string}
        tally:
          type: array
          items: {$ref: '#/components/schemas/Tally'}
      required: [blocked_by_lost_gpus, fits, nodes, options, request, summary, tally, unmodelled]
    PlacementQuestion:
      type: object
      properties:
        cluster: {type: string}
        pod: {description: A Pod manifest.}
      required: [cluster, pod]
    Plan:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        node: {type: string}
        incident: {type: integer, nullable: true}
        sweep: {type: integer, nullable: true}
        title: {type: string}
        reason: {type: string}
        requested_by: {type: string, readOnly: true, nullable: true}
        created_at: {type: string, format: date-time}
        workload_outcome: {$ref: '#/components/schemas/OutcomeEnum'}
        workload_detail: {type: string}
        steps:
          type: array
          items: {$ref: '#/components/schemas/Action'}
          readOnly: true
      required: [cluster, id, node, reason, requested_by, steps, title]
    PlanRequest:
      type: object
      properties:
        reason: {type: string}
        cluster: {type: string}
        node: {type: string}
        recipe: {$ref: '#/components/schemas/RecipeEnum'}
        options:
          allOf:
          - {$ref: '#/components/schemas/Options'}
          description: Its drain takes unmanaged pods and local data by default.
      required: [cluster, node, reason, recipe]
    Pod:
      type: object
      properties:
        cluster: {type: string}
        namespace: {type: string, maxLength: 63}
        name: {type: string, maxLength: 253}
        uid: {type: string, maxLength: 64}
        node: {type: string, description: Empty while unscheduled.}
        job: {type: string}
        phase: {type: string, maxLength: 20}
        restarts: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        gpus: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        devices:
          type: array
          items: {type: string}
          readOnly: true
          description: UUIDs of the GPUs it holds, where a source says.
      required: [cluster, devices, job, name, namespace, node, uid]
    Policy:
      type: object
      properties:
        allow_actions: {type: boolean}
        max_unavailable: {type: string}
        excluded_nodes:
          type: array
          items: {type: string}
        preauthorised_causes:
          type: array
          items: {type: string}
        stopped: {type: string, description: Why the stop switch is on. Empty while it is off.}
        tripped_breakers:
          type: array
          items: {$ref: '#/components/schemas/Breaker'}
          readOnly: true
      required: [allow_actions, max_unavailable, stopped, tripped_breakers]
    PrometheusCheck:
      type: object
      properties:
        works: {type: boolean}
        detail: {type: string}
      required: [detail, works]
    Reach:
      type: object
      properties:
        kind: {type: string}
        code: {type: integer, nullable: true}
        sentence: {type: string}
        nodes: {type: integer}
        gpus: {type: integer}
        jobs: {type: integer}
      required: [code, gpus, jobs, kind, nodes, sentence]
    ReadingRange:
      type: object
      properties:
        low: {type: number, format: double}
        median: {type: number, format: double}
        high: {type: number, format: double}
      required: [high, low, median]
    Reason:
      type: object
      properties:
        reason: {type: string}
      required: [reason]
    Receipt:
      type: object
      properties:
        lines: {type: integer}
        events: {type: integer, description: Lines that report a fault.}
        new_events: {type: integer, description: Those not sent before.}
      required: [events, lines, new_events]
    RecentChange:
      type: object
      properties:
        at: {type: string, format: date-time}
        what: {type: string}
        detail: {type: string}
        verdict: {type: string, description: '`likely`, `unlikely`, or `open` where the fleet cannot tell.'}
      required: [at, detail, verdict, what]
    RecipeEnum:
      enum: [isolate, empty, reset, restart_driver, reboot, diagnose, replace, return]
      type: string
      description: '* `isolate` - Isolate and save evidence

        * `empty` - Empty for hands-on repair

        * `reset` - Reset the GPU and return

        * `restart_driver` - Restart the driver and return

        * `reboot` - Reboot and return

        * `diagnose` - Empty and run diagnostics

        * `replace` - Empty and request a replacement

        * `return` - Validate and return'
    Reopening:
      type: object
      properties:
        reason: {type: string}
      required: [reason]
    ReplayCoverage:
      type: object
      properties:
        is_partial: {type: boolean, description: A limit was reached before all was replayed.}
        approximate: {type: boolean}
        nodes: {type: integer, nullable: true, description: Null if no telemetry rule was touched.}
        nodes_replayed: {type: integer}
        nodes_with_readings: {type: integer}
        first_reading_at: {type: string, format: date-time, nullable: true}
        samples: {type: integer}
        rollups: {type: integer}
        signals: {type: integer, nullable: true, description: Null if no rule over signals was touched.}
        signals_replayed: {type: integer}
      required: [approximate, first_reading_at, is_partial, nodes, nodes_replayed, nodes_with_readings, rollups,
        samples, signals, signals_replayed]
    Report:
      type: object
      properties:
        status: {type: string, description: '`succeeded`, `failed`, `unknown`, or `accepted` for progress.'}
        detail: {type: string}
        log: {type: string}
      required: [status]
    Resolution:
      type: object
      properties:
        note: {type: string, description: 'What was done, and how it was checked.'}
      required: [note]
    ResourceCount:
      type: object
      properties:
        name: {type: string}
        kind: {type: string, description: 'whole, mig, shared or dra.'}
        capacity: {type: integer}
        allocatable: {type: integer}
        assigned: {type: integer}
        free: {type: integer}
      required: [allocatable, assigned, capacity, free, kind, name]
    ResponderLoad:
      type: object
      properties:
        days: {type: integer}
        time_zone: {type: string}
        night_hours:
          type: array
          items: {type: integer}
        total: {$ref: '#/components/schemas/LoadFigure'}
        people:
          type: array
          items: {$ref: '#/components/schemas/LoadFigure'}
        causes:
          type: array
          items: {$ref: '#/components/schemas/LoadFigure'}
        hours:
          type: array
          items: {$ref: '#/components/schemas/LoadFigure'}
        rules:
          type: array
          items: {$ref: '#/components/schemas/LoadFigure'}
      required: [causes, days, hours, night_hours, people, rules, time_zone, total]
    Review:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string}
        cluster: {type: string, readOnly: true}
        incident: {type: integer, nullable: true}
        plan: {type: integer, nullable: true}
        cause: {type: string, maxLength: 60}
        reasons: {}
        state: {type: string, description: '`draft`, `in_review`, `signed_off` or `withdrawn`.'}
        owner: {type: string, readOnly: true, nullable: true}
        due_on: {type: string, format: date}
        overdue: {type: boolean}
        version: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        created_at: {type: string, format: date-time}
        signed_by: {type: string, readOnly: true, nullable: true}
        signed_at: {type: string, format: date-time, nullable: true}
        summary: {type: string}
        conditions: {type: string}
        unknowns: {type: string}
        lessons: {type: string}
        discarded_gpu_hours: {type: number, format: double, nullable: true}
        corrections: {}
        authors:
          type: array
          items: {type: string, nullable: true}
        seen: {type: string, readOnly: true, description: Send this back to sign off what you have read.}
        facts:
          type: object
          additionalProperties: {}
          readOnly: true
          description: Stages, milestones, timeline, GPU-hours and cost.
        changed_since: {type: string, readOnly: true, description: How the incident moved on after sign-off.}
        actions:
          type: array
          items: {$ref: '#/components/schemas/CorrectiveAction'}
          readOnly: true
          description: Each with its `exposure`, once it is done.
        later_incidents:
          type: array
          items: {type: integer}
          readOnly: true
          description: The newest 100 with its cause.
      required: [actions, authors, changed_since, cluster, due_on, facts, id, later_incidents, overdue, owner, seen,
        signed_by, state, title]
    ReviewAssignment:
      type: object
      properties:
        owner: {type: string, description: 'Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.'}
        due_on: {type: string, format: date, description: Only a manager can move it.}
      required: [owner]
    ReviewComment:
      type: object
      properties:
        text: {type: string}
        by: {type: string, readOnly: true, nullable: true}
        id: {type: integer, readOnly: true}
        version: {type: integer, readOnly: true}
        decision: {type: string, readOnly: true}
        at: {type: string, format: date-time, readOnly: true}
      required: [at, by, decision, id, text, version]
    ReviewReason:
      type: object
      properties:
        comment: {type: string}
      required: [comment]
    ReviewRequest:
      type: object
      properties:
        incident: {type: integer, maximum: 4611686018427387904, minimum: 1, format: int64}
      required: [incident]
    ReviewRevision:
      type: object
      properties:
        version: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        by: {type: string, readOnly: true, nullable: true}
        at: {type: string, format: date-time}
        content: {}
        signed_copy: {type: string}
      required: [by, content, version]
    ReviewRules:
      type: object
      properties:
        version: {type: integer, maximum: 1073741824, minimum: 0, description: The version that you last read. 409
            if it has changed since.}
        budgets:
          type: object
          additionalProperties: {type: number, format: double, nullable: true}
          description: Hours of open work, by team name. Null takes a budget away.
        severity: {type: string, maxLength: 8}
        gpu_hours: {type: number, format: double, nullable: true}
        repeats: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        repeat_days: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        overrides: {type: boolean}
        due_days: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        cost_per_gpu_hour: {type: number, format: double, nullable: true}
        currency: {type: string, maxLength: 3}
      required: [version]
    ReviewSummary:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        title: {type: string}
        cluster: {type: string, readOnly: true}
        incident: {type: integer, nullable: true}
        plan: {type: integer, nullable: true}
        cause: {type: string, maxLength: 60}
        reasons: {}
        state: {type: string, description: '`draft`, `in_review`, `signed_off` or `withdrawn`.'}
        owner: {type: string, readOnly: true, nullable: true}
        due_on: {type: string, format: date}
        overdue: {type: boolean}
        version: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        created_at: {type: string, format: date-time}
        signed_by: {type: string, readOnly: true, nullable: true}
        signed_at: {type: string, format: date-time, nullable: true}
      required: [cluster, due_on, id, overdue, owner, signed_by, state, title]
    RoleEnum:
      enum: [viewer, responder, approver, manager, admin]
      type: string
      description: '* `viewer` - Viewer

        * `responder` - Responder

        * `approver` - Approver

        * `manager` - Manager

        * `admin` - Admin'
    Route:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        service: {type: string, readOnly: true}
        address: {type: string, readOnly: true}
        resolves: {type: boolean, readOnly: true}
        last_success_at: {type: string, format: date-time, readOnly: true, nullable: true}
        error: {type: string, readOnly: true}
        name: {type: string, maxLength: 100}
        sorts:
          type: array
          items: {type: string}
          description: Of page, ticket, digest, update, heartbeat.
        least_severity: {type: string, description: 'critical, high, medium or low.'}
        team: {type: string, nullable: true}
        cluster: {type: string, nullable: true}
        level: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        person: {type: string, description: 'Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.',
          nullable: true}
        enabled: {type: boolean}
        url: {type: string, writeOnly: true, description: An Apprise URL. It is never shown again.}
        version: {type: integer, maximum: 1000000000, minimum: 0, description: 'In a change: refuse it if this is
            out of date.'}
      required: [address, error, id, last_success_at, name, resolves, service, sorts, url]
    RuleTally:
      type: object
      properties:
        rule: {type: string}
        before: {type: integer}
        after: {type: integer}
      required: [after, before, rule]
    Ruling:
      type: object
      properties:
        cause: {type: string}
        ruling:
          allOf:
          - {$ref: '#/components/schemas/RulingEnum'}
          description: '`open` takes back a ruling out.


            * `in` - in

            * `out` - out

            * `open` - open'
        reason: {type: string, default: ''}
      required: [cause, ruling]
    RulingEnum:
      enum: [in, out, open]
      type: string
      description: '* `in` - in

        * `out` - out

        * `open` - open'
    Runbook:
      type: object
      properties:
        url: {type: string, description: Empty removes the link.}
      required: [url]
    Search:
      type: object
      properties:
        groups:
          type: array
          items: {$ref: '#/components/schemas/SearchGroup'}
        destination: {type: string, nullable: true, description: The page of the one exact match}
      required: [destination, groups]
    SearchGroup:
      type: object
      properties:
        name: {type: string}
        total: {type: integer}
        pages: {type: integer}
        hits:
          type: array
          items: {$ref: '#/components/schemas/SearchHit'}
      required: [hits, name, pages, total]
    SearchHit:
      type: object
      properties:
        title: {type: string}
        url: {type: string, description: The path of its page}
        facts:
          type: array
          items: {type: string}
        state: {type: string}
        at: {type: string, format: date-time, nullable: true}
        exact: {type: boolean}
        links:
          type: array
          items: {$ref: '#/components/schemas/SearchLink'}
      required: [at, exact, facts, links, state, title, url]
    SearchLink:
      type: object
      properties:
        text: {type: string}
        url: {type: string}
      required: [text, url]
    Settlement:
      type: object
      properties:
        reason: {type: string}
        succeeded: {type: boolean}
      required: [reason, succeeded]
    SeveritySetting:
      type: object
      properties:
        severity:
          allOf:
          - {$ref: '#/components/schemas/SeveritySettingEnum'}
          description: '`auto` follows the impact again.


            * `auto` - auto

            * `critical` - critical

            * `high` - high

            * `medium` - medium

            * `low` - low'
        reason: {type: string, default: ''}
        seen: {type: string, description: 'The severity that you last saw: 409 if it has changed.'}
      required: [severity]
    SeveritySettingEnum:
      enum: [auto, critical, high, medium, low]
      type: string
      description: '* `auto` - auto

        * `critical` - critical

        * `high` - high

        * `medium` - medium

        * `low` - low'
    SignOff:
      type: object
      properties:
        seen: {type: string, description: The `seen` of the review as you read it.}
        comment: {type: string, default: ''}
      required: [seen]
    Silence:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        maintenance: {type: boolean}
        reason: {type: string}
        owner: {type: string, description: 'Required. 150 characters or fewer. Letters, digits and @/./+/-/_ only.',
          nullable: true}
        starts_at: {type: string, format: date-time, description: 'Default: now.'}
        ends_at: {type: string, format: date-time}
        phase: {type: string, readOnly: true, description: 'scheduled, active or ended.'}
        ended_by: {type: string, readOnly: true, nullable: true}
        cluster: {type: string, nullable: true}
        incident: {type: integer, nullable: true}
        nodes:
          type: array
          items: {type: string}
        pool: {type: string}
        rack: {type: string}
        cause: {type: string, maxLength: 60}
        team: {type: string, nullable: true}
      required: [ended_by, ends_at, id, phase, reason]
    Slo:
      type: object
      properties:
        service: {type: string, description: 'The service class, or the class of jobs.'}
        policy: {type: string, description: What has been agreed for when the budget is spent.}
        target: {type: number, format: double, description: 'A share, such as 0.999.'}
        threshold_seconds: {type: number, format: double, nullable: true}
        period_days: {type: integer}
        fewest_events: {type: integer}
        namespaces:
          type: array
          items: {type: string}
        match: {type: string, description: 'Inference: label matchers.'}
        least_gpus: {type: integer, description: 'Training: the smallest job that counts.'}
        exclusions: {type: string, description: 'Label matchers, or patterns of job names.'}
        good_query: {type: string, description: PromQL with `$window`.}
        total_query: {type: string}
        cluster: {type: string}
        indicator: {$ref: '#/components/schemas/IndicatorEnum'}
        id: {type: integer}
        version: {type: integer}
        promise: {type: string}
        agreed_by: {type: string, nullable: true}
        agreed_at: {type: string, format: date-time}
        standing:
          title: Standing
          description: Over the period. Null is unknown.
          type: object
          properties:
            at: {default: null, type: string, nullable: true}
            problem: {type: string, default: ''}
            good: {type: number, default: 0}
            total: {type: number, default: 0}
            ratio: {default: null, type: number, nullable: true}
            budget_spent: {default: null, type: number, nullable: true}
            coverage: {type: number, default: 0}
            windows:
              type: array
              items:
                title: Window
                description: One rule's pair. A burn of 1 spends the budget exactly by the period's end.
                type: object
                properties:
                  rule: {type: string}
                  pages: {type: boolean}
                  long_seconds: {type: integer}
                  short_seconds: {type: integer}
                  threshold: {type: number}
                  long_burn: {type: number, nullable: true}
                  short_burn: {type: number, nullable: true}
                  state: {title: State, description: 'One of: calm, firing, low_traffic, no_data.', type: string}
                  firing: {type: boolean}
                required: [rule, pages, long_seconds, short_seconds, threshold, long_burn, short_burn, state, firing]
              default: []
            missed_by:
              type: array
              items:
                title: Miss
                description: A job, and its bad events.
                type: object
                properties:
                  id: {type: integer}
                  name: {type: string}
                  bad: {type: integer}
                required: [id, name, bad]
              default: []
      required: [agreed_at, agreed_by, cluster, id, indicator, policy, promise, service, standing, version]
    Slot:
      type: object
      properties:
        cluster: {type: string}
        node: {type: string}
        index: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64, nullable: true}
        pci: {type: string, maxLength: 20}
        started_at: {type: string, format: date-time}
        ended_at: {type: string, format: date-time, nullable: true}
      required: [cluster, node, started_at]
    Source:
      type: object
      properties:
        cluster: {type: string}
        resource: {type: string, maxLength: 40}
        state: {$ref: '#/components/schemas/SourceStateEnum'}
        last_success_at: {type: string, format: date-time, nullable: true}
        last_error_at: {type: string, format: date-time, nullable: true}
        last_error: {type: string}
      required: [cluster, resource, state]
    SourceStateEnum:
      enum: [waiting, ok, failing, silent, forbidden, absent]
      type: string
      description: '* `waiting` - Not read yet

        * `ok` - Working

        * `failing` - Failing

        * `silent` - Not being read

        * `forbidden` - Forbidden

        * `absent` - Not served'
    Spread:
      type: object
      properties:
        extent: {$ref: '#/components/schemas/ExtentEnum'}
        name: {type: string, description: Of the rack or NVLink domain.}
        nodes: {type: integer}
        origin: {type: string, description: 'A node''s name, or the shared part in words.'}
      required: [extent, name, nodes, origin]
    Standing:
      type: object
      properties:
        cluster: {type: string}
        node: {type: string}
        removed_at: {type: string, format: date-time, nullable: true}
        state: {$ref: '#/components/schemas/HealthEnum'}
        reason: {type: string}
        owner: {type: string}
        completion: {type: string}
        due_at: {type: string, format: date-time, nullable: true}
        overdue: {type: boolean}
        started_at: {type: string, format: date-time}
        incident: {type: integer, nullable: true}
      required: [cluster, incident, node, overdue, owner, reason, removed_at, started_at, state]
    Step:
      type: object
      properties:
        text: {type: string}
        command: {type: string, description: May be empty.}
      required: [command, text]
    Steps:
      type: object
      properties:
        steps:
          type: array
          items: {type: integer, maximum: 1000000000000000000, minimum: 1, format: int64}
          description: Action ids.
          maxItems: 20
      required: [steps]
    StepsEnding:
      type: object
      properties:
        steps:
          type: array
          items: {type: integer, maximum: 1000000000000000000, minimum: 1, format: int64}
          description: Action ids.
          maxItems: 20
        reason: {type: string}
      required: [reason, steps]
    Study:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        name: {type: string}
        slo: {type: integer, nullable: true}
        budget_ms: {type: number, format: double}
        by: {type: string}
        at: {type: string, format: date-time}
        result:
          title: Study
          type: object
          properties:
            requests: {type: integer}
            slow: {type: integer}
            without_token: {type: integer}
            summary: {type: string}
            stage: {default: null, title: Stage, description: 'One of: buffering, connect, gateway, input, network,
                pool, prefill, queue, render, unattributed.', type: string, nullable: true}
            slow_ms: {default: null, type: number, nullable: true}
            fast_ms: {default: null, type: number, nullable: true}
            slow_ms_without: {default: null, type: number, nullable: true}
            rescued: {type: integer, default: 0}
            shares:
              type: array
              items:
                title: Share
                description: Means, in milliseconds. None where no such request showed the stage.
                type: object
                properties:
                  stage: {title: Stage, description: 'One of: buffering, connect, gateway, input, network, pool,
                      prefill, queue, render, unattributed.', type: string}
                  slow_ms: {type: number, nullable: true}
                  fast_ms: {type: number, nullable: true}
                required: [stage, slow_ms, fast_ms]
              default: []
            slowest:
              type: array
              items:
                title: Slow
                type: object
                properties:
                  id: {type: string}
                  total_ms: {type: number}
                  stages_ms:
                    type: object
                    additionalProperties: {type: number}
                required: [id, total_ms, stages_ms]
              default: []
          required: [requests, slow, without_token, summary]
      required: [budget_ms, by, id, name, result]
    Suspect:
      type: object
      properties:
        device: {type: string}
        at: {type: string, format: date-time, description: The readings are from the minutes before this.}
        peer_count: {type: integer}
        same_job: {type: boolean, description: Whether the peers ran the suspect's own job.}
        readings:
          type: array
          items: {$ref: '#/components/schemas/ComparedReading'}
        neighbours:
          type: array
          items: {$ref: '#/components/schemas/Neighbour'}
      required: [at, device, neighbours, peer_count, readings, same_job]
    Swap:
      type: object
      properties:
        changed: {$ref: '#/components/schemas/SwapChangeEnum'}
        outcome: {$ref: '#/components/schemas/SwapOutcomeEnum'}
        note: {type: string, default: ''}
      required: [changed, outcome]
    SwapChangeEnum:
      enum: [machine, data]
      type: string
      description: '* `machine` - The rank ran on another machine, with the same data

        * `data` - The rank kept its machine, and swapped its data with another rank'
    SwapOutcomeEnum:
      enum: [machine, work, neither]
      type: string
      description: '* `machine` - The slowness stayed with the machine

        * `work` - The slowness went with the data

        * `neither` - It has gone, or it is unclear'
    Sweep:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        like: {type: string}
        at_a_time: {type: integer, maximum: 9223372036854775807, minimum: -9223372036854775808, format: int64}
        reason: {type: string}
        requested_by: {type: string, readOnly: true, nullable: true}
        created_at: {type: string, format: date-time}
        plans:
          type: array
          items: {type: integer}
      required: [at_a_time, cluster, id, like, plans, reason, requested_by]
    SweepRequest:
      type: object
      properties:
        reason: {type: string}
        cluster: {type: string}
        node: {type: string}
        nodes: {type: integer, description: The most to test. Default 16.}
        at_a_time: {type: integer, description: Default 2.}
        level: {type: integer, description: Default 3.}
      required: [cluster, node, reason]
    Taken:
      type: object
      properties:
        new_events: {type: integer, description: 'Lines that report a fault, and were not sent before.'}
      required: [new_events]
    Taking:
      type: object
      properties:
        seen: {type: string, description: 'The owner that you last saw: 409 if it has changed.'}
    Tally:
      type: object
      properties:
        reason: {type: string}
        nodes: {type: integer}
      required: [nodes, reason]
    Team:
      type: object
      properties:
        name: {type: string}
        members:
          type: array
          items: {type: string}
        owns:
          type: array
          items: {$ref: '#/components/schemas/Ownership'}
      required: [members, name, owns]
    TelemetryEnum:
      enum: [fresh, stale, missing]
      type: string
      description: '* `fresh` - Fresh

        * `stale` - Stale

        * `missing` - Missing'
    Threshold:
      type: object
      properties:
        name: {type: string}
        topic: {type: string}
        title: {type: string}
        help: {type: string}
        unit: {type: string}
        value: {type: integer}
        default: {type: integer}
        least: {type: integer}
        most: {type: integer}
      required: [default, help, least, most, name, title, topic, unit, value]
    ThresholdList:
      type: object
      properties:
        results:
          type: array
          items: {$ref: '#/components/schemas/Threshold'}
        next: {type: string, nullable: true}
      required: [next, results]
    Timeline:
      type: object
      properties:
        earliest_evidence: {type: string, format: date-time}
        detection: {type: string, format: date-time}
        customer_report: {type: string, format: date-time, nullable: true}
        count: {type: integer}
        results:
          type: array
          items: {$ref: '#/components/schemas/Moment'}
        next: {type: string, format: uri, nullable: true}
      required: [count, customer_report, detection, earliest_evidence, next, results]
    Token:
      type: object
      properties:
        id: {type: integer}
        name: {type: string}
        prefix: {type: string, description: The secret's first characters.}
        user: {type: string, nullable: true, description: Null for an ingest or progress token.}
        cluster: {type: string, nullable: true, description: Null for a user's token.}
        namespace: {type: string, description: 'Empty, except for a progress token.'}
        created_at: {type: string, format: date-time}
        last_used_at: {type: string, format: date-time, nullable: true}
        revoked_at: {type: string, format: date-time, nullable: true}
      required: [cluster, created_at, id, last_used_at, name, namespace, prefix, revoked_at, user]
    Trial:
      type: object
      properties:
        id: {type: integer}
        hours: {type: integer}
        changes:
          type: object
          additionalProperties: {type: integer}
        state: {type: string, description: '`running`, `done` or `failed`.'}
        percent: {type: integer}
        outcome:
          allOf:
          - {$ref: '#/components/schemas/TrialOutcome'}
          nullable: true
          readOnly: true
      required: [changes, hours, id, outcome, percent, state]
    TrialOutcome:
      type: object
      properties:
        start: {type: string, format: date-time}
        end: {type: string, format: date-time}
        coverage: {$ref: '#/components/schemas/ReplayCoverage'}
        before: {type: integer, description: 'Firings of the touched rules, with the present values.'}
        after: {type: integer}
        rules:
          type: array
          items: {$ref: '#/components/schemas/RuleTally'}
        gained_count: {type: integer}
        lost_count: {type: integer}
        gained:
          type: array
          items: {$ref: '#/components/schemas/Firing'}
          description: At most 100.
        lost:
          type: array
          items: {$ref: '#/components/schemas/Firing'}
          description: At most 100.
        confirmed_lost:
          type: array
          items: {type: integer}
          description: Incident ids.
      required: [after, before, confirmed_lost, coverage, end, gained, gained_count, lost, lost_count, rules, start]
    Unread:
      type: object
      properties:
        source: {type: string}
        reason: {type: string}
        line: {type: integer, nullable: true}
        text: {type: string}
      required: [line, reason, source, text]
    Update:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        audience: {type: string, maxLength: 120}
        subject: {type: string}
        body: {type: string}
        by: {type: string}
        at: {type: string, format: date-time}
        sent_at: {type: string, format: date-time, nullable: true}
        next_due_at: {type: string, format: date-time, nullable: true}
      required: [body, by, id, subject]
    UpdateDraft:
      type: object
      properties:
        audience: {type: string, description: Empty for everyone.}
        subject: {type: string}
        body: {type: string}
        version: {type: integer, maximum: 1000000000, minimum: 0, description: 'The one that you edited: 409 if
            it has moved on.'}
        minutes: {type: integer, nullable: true, description: Until the next update. Null for the last.}
      required: [audience, body, minutes, subject, version]
    Upload:
      type: object
      properties:
        file: {type: string, format: uri}
      required: [file]
    UseEnum:
      enum: [evidence, known, not_understood, old, no_node, own]
      type: string
      description: '* `evidence` - Evidence

        * `known` - Already known

        * `not_understood` - Not understood

        * `old` - Old news

        * `no_node` - No known node

        * `own` - About gpufleet'
    User:
      type: object
      properties:
        name: {type: string}
        roles:
          type: array
          items: {$ref: '#/components/schemas/RoleEnum'}
        teams:
          type: array
          items: {type: string}
        enabled: {type: boolean}
        access: {type: string, description: '`password`, `single sign-on`, `tokens only` or `disabled`.'}
        last_signed_in_at: {type: string, format: date-time, nullable: true}
      required: [access, enabled, last_signed_in_at, name, roles, teams]
    Validation:
      type: object
      properties:
        id: {type: integer, readOnly: true}
        cluster: {type: string}
        node: {type: string}
        status: {type: string, description: '`pass`, `fail`, or `skip` for no verdict.'}
        summary: {type: string}
        suite: {type: string}
        checks: {}
        started_at: {type: string, format: date-time}
        action: {type: integer, nullable: true}
        by: {type: string, nullable: true}
      required: [by, checks, cluster, id, node, started_at, status, summary]
    Verdict:
      type: object
      properties:
        cause: {type: string, maxLength: 60}
        diagnosed: {type: string, maxLength: 60}
        node_at_fault: {type: boolean, nullable: true}
        note: {type: string}
        by: {type: string}
        at: {type: string, format: date-time}
      required: [at, by, cause, diagnosed]
    VerdictEnum:
      enum: [pass, warn, block]
      type: string
      description: '* `pass` - pass

        * `warn` - warn

        * `block` - block'
    Verification:
      type: object
      properties:
        evidence: {type: string, description: From the action's own test.}
        passed: {type: boolean, default: true, description: False opens the action again.}
        version: {type: integer, maximum: 1073741824, minimum: 0, description: The version that you last read. 409
            if it has changed since.}
      required: [evidence]
    WantedTrial:
      type: object
      properties:
        values:
          type: object
          additionalProperties: {type: integer, nullable: true}
          description: By name. Null stands for the default.
        hours: {type: integer, maximum: 720, minimum: 1, default: 24}
      required: [values]
    Error:
      type: object
      required: [detail]
      properties:
        detail: {type: string}
        errors: {description: 'For bad input, what is wrong with each field.'}
  securitySchemes:
    cookieAuth: {type: apiKey, in: cookie, name: gpufleet_session}
    ingestToken: {type: http, scheme: bearer, description: 'An ingest token, or a responder''s token.'}
    progressToken: {type: http, scheme: bearer, description: 'A progress token, or one that may ingest.'}
    token: {type: http, scheme: bearer}
