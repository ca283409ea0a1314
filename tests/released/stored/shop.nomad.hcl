variable "mode" {
  default = "host"
}

job "shop" {
  group "shop" {
    network {
      mode = var.mode
    }

    service {
      name = "shop"
      port = "8080"

      connect {
        sidecar_service {}
      }
    }

    task "app" {
      driver = "docker"

      config {
        image = "example/shop:1"
      }
    }
  }
}
