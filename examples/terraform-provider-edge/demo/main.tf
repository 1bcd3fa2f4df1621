terraform {
  required_providers {
    edge = { source = "example.com/plumb/edge" }
  }
}

locals {
  rules = [
    { names = ["checkout", "billing"] },
  ]
}

# While Terraform validates, count.index is unknown, and so are order and all of applications.
resource "edge_policy" "logs" {
  count = 1

  name         = "payment logs"
  priority     = "high"
  order        = count.index + 1
  severities   = ["warning", "error", "critical"]
  applications = local.rules[count.index]
}

# The service returns these in another order. The next plan is empty all the same.
resource "edge_collection" "flags" {
  objects = [
    { field_1 = false, field_2 = "beta" },
    { field_1 = true, field_2 = "stable" },
    { field_1 = false, field_2 = "beta" },
  ]
}

# What is left out takes its default: the rest of compression, each header's enabled, all of http_methods.
resource "edge_site" "www" {
  name = "www.example.com"

  delivery {
    compression = { level = 6 }

    static_header {
      http = "X-Frame-Options: DENY"
    }
    static_header {
      client_request = "X-Policy: ${edge_policy.logs[0].id}"
    }
  }
}

output "compression" {
  value = edge_site.www.delivery.compression
}
