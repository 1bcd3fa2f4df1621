variable "domain" {
  default = "example.com"
}

resource "edge_policy" "logs" {
  name     = "site logs"
  priority = "low"
}

resource "edge_site" "www" {
  name = "www.${var.domain}"

  delivery {
    compression = { level = 6 }

    static_header {
      http = "X-Policy: ${edge_policy.logs.id}"
    }
  }
}
