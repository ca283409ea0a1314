"""A proxy task with no access log, as Consul's proxies are unless someone configures one."""

import signal

import envoy_config
import proxy

if __name__ == "__main__":
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    envoy_config.ACCESS_LOG.clear()
    proxy.main()
