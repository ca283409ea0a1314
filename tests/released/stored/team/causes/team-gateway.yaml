schema: 1
title: A gateway is described
for_each: gateway
confirmed_when: gateway.links | any
finding: >-
  {{ gateway.name }} ({{ gateway.entry.kind }}) has {{ gateway.instances | length }} instance, and links
  {{ gateway.links | map(attribute='name') }}.
  {% for listener in gateway.listeners %}It speaks {{ listener.protocol }} on {{ listener.port }}.{% endfor %}
tests:
  - {name: the ingress, target: edge, expect: confirmed, says: [links web, speaks http on 8000]}
