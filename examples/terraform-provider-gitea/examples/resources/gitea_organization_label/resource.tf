resource "gitea_organization" "example" {
  username    = "example-organization"
  description = "example-description"
}

resource "gitea_organization_label" "example" {
  organization = gitea_organization.example.username
  color        = "#00AABB"
  name         = "example-label"
  description  = "example-description"
}
