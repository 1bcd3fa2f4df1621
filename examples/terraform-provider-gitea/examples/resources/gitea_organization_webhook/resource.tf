resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_organization_webhook" "example" {
  organization = gitea_organization.example.username
  config = {
    content_type = "json"
    url          = "https://example.com/webhook"
  }
  type                 = "gitea"
  authorization_header = "example-authorization-header"
  branch_filter        = "example-branch-filter"
}
