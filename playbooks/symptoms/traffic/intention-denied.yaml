schema: 1
title: An intention denied the request
explanation: >-
  The destination's sidecar identified the caller and refused it. Either an intention denies this pair, none allows it
  under a default of deny, or the request matched none of an L7 intention's permissions.
depth: 34
wins_over: [upstream-connection-termination]
patterns:
  - '\brbac_access_denied'
  - '\benforced denied\b'
  - 'authz call denied|connection denied by (an )?intention'
  - 'matched L[47] intention: [^"]{0,80}action: deny'
rules:
  - pattern: '\bRBAC:? access denied'
  - pattern: 'rbac\.denied: [1-9]|\brbac denied|denied by (an )?intention|intention (denied|denies)'
    asked_only: true
phrases:
  - "RBAC: access denied"
by_hand:
  - "List the destination's intentions: consul intention match <service>"
  - "From Consul 1.9, read their L7 permissions too: consul config read -kind service-intentions -name <service>"
tests:
  matches:
    - "RBAC: access denied"
    - "[debug][rbac] enforced denied, matched policy none"
    - '"GET /admin HTTP/1.1" 403 - rbac_access_denied_matched_policy[consul-intentions-layer7]'
  ignores:
    - "[debug][rbac] enforced allowed, matched policy consul-intentions-layer4"
    - 'pods is forbidden: User "dev" cannot list resource "pods": RBAC: clusterrole.rbac.authorization.k8s.io "view" not found'
    - Access denied
