schema: 1
# Scenarios run side by side on a small machine.
deadline: 30
suppress:
  - cause: envoy-version-out-of-range
    reason: The lab pairs Envoy 1.40 with Consul 1.8.
  - cause: envoy-disconnected
    reason: The lab's proxies read their config from files, in place of xDS.
