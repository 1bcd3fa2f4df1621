resource "gitea_system_webhook" "example" {
  config = {
    content_type = "json"
    url          = "https://example.com/webhook"
  }
  type                 = "gitea"
  authorization_header = "example-authorization-header"
  branch_filter        = "example-branch-filter"
}
