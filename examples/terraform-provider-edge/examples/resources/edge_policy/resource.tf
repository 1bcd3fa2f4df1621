resource "edge_policy" "logs" {
  name       = "payment logs"
  priority   = "high"
  severities = ["warning", "error"]

  applications = {
    names = ["checkout", "billing"]
  }
}
